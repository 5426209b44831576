"""Reading the input, and writing the output so that a file is only ever replaced by a complete one."""

from __future__ import annotations

import contextlib
import errno
import os
import re
import stat
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from pyopt.ir.locations import Source, source_of

MAX_INPUT_BYTES = 1 << 30
STANDARD_STREAM = "-"

_BLOCK = 1 << 20
_STDIN, _STDOUT = 0, 1
_OPEN_STREAM = r"/dev/std(out|err)|(/dev|/proc/\w+)/fd/\d+"


Piece = str | bytes | bytearray | memoryview


class FileError(Exception):
    """The message names the file and the cause."""


def read_source(path: str) -> Source:
    is_stdin = path == STANDARD_STREAM
    name = "<stdin>" if is_stdin else path
    with failing_as(f"cannot read '{name}'"), open(_STDIN if is_stdin else path, "rb", closefd=not is_stdin) as file:
        data = _read_within_limit(file)
    return source_of(name, data)


def _read_within_limit(file: BinaryIO) -> bytes | bytearray:
    status = os.fstat(file.fileno())
    size = status.st_size
    if stat.S_ISREG(status.st_mode) and size <= MAX_INPUT_BYTES:
        return file.read()
    # A pipe has no size to ask for, and may never end.
    data = bytearray()
    while max(size, len(data)) <= MAX_INPUT_BYTES:
        block = file.read(_BLOCK)
        data += block
        if len(block) < _BLOCK:
            return data
    raise OSError(errno.EFBIG, f"it is larger than the limit of {MAX_INPUT_BYTES >> 30} GiB")


class Output:
    """Standard output is written as it comes. A file is not touched until `commit`."""

    def __init__(self, path: str = STANDARD_STREAM) -> None:
        self._path = path
        self._pieces: list[Piece] = []

    def write(self, pieces: Iterable[Piece]) -> None:
        if self._path == STANDARD_STREAM:
            with failing_as("cannot write to standard output"), open(_STDOUT, "wb", closefd=False) as stream:
                _write(stream, pieces)
        else:
            self._pieces += pieces

    def commit(self) -> None:
        if self._path == STANDARD_STREAM:
            return
        with failing_as(f"cannot write '{self._path}'"):
            if _can_be_replaced(self._path):
                _replace(os.path.realpath(self._path), self._pieces)
            else:
                with open(self._path, "ab") as stream:
                    _write(stream, self._pieces)


def _can_be_replaced(path: str) -> bool:
    """Not so a device or a FIFO, nor /dev/stdout and its like, which stand for a stream that is open already."""
    if re.fullmatch(_OPEN_STREAM, os.path.abspath(path)) or not os.path.basename(path):
        return False
    try:
        return stat.S_ISREG(os.stat(path).st_mode)
    except FileNotFoundError:
        return True


def _replace(path: str, pieces: Iterable[Piece]) -> None:
    existed = os.path.exists(path)
    if existed and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    # Opened like any new file, so that it gets the usual permissions, which tempfile's would not.
    draft = os.path.join(os.path.dirname(path), f".pyopt-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if existed:
                os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode))
            _write(file, pieces)
        os.replace(draft, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(draft)


def _write(stream: BinaryIO, pieces: Iterable[Piece]) -> None:
    """Block by block, so that no encoded copy of the weights is made."""
    for piece in pieces:
        for start in range(0, len(piece), _BLOCK):
            block = piece[start : start + _BLOCK]
            stream.write(block.encode("utf-8", "surrogateescape") if isinstance(block, str) else block)


@contextlib.contextmanager
def failing_as(action: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = "it is a folder" if isinstance(error, IsADirectoryError) else error.strerror
        raise FileError(f"{action}: {cause}") from error
