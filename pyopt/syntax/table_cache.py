"""Keeps the LALR tables between runs, in the user's own cache folder.

A cache that is missing, stale, corrupt, read-only or open to other users costs only the time to build the table.
"""

from __future__ import annotations

import contextlib
import marshal
import os
import stat
import sys
import zlib
from importlib.util import find_spec

from pyopt.ir.dialect import Registry
from pyopt.syntax.grammar import PACKAGE_FOLDER, DerivedRules, grammar_folder
from pyopt.syntax.table import Table, build_table


def load_table(registry: Registry, dialect: str | None = None) -> Table:
    """The table of one dialect, or that of the core dialects."""
    plugin = DerivedRules([added for added in registry.added if added.name == dialect])
    # One file for each installation and table. It is replaced when their sources change.
    owner = repr((PACKAGE_FOLDER, sys.version, dialect or registry.core, plugin.text, plugin.terminals, plugin.starts))
    path = os.path.join(cache_folder(), f"grammar-{zlib.crc32(owner.encode()):08x}")
    lark = find_spec("lark")
    assert lark is not None and lark.origin is not None
    version = repr((owner, os.stat(lark.origin).st_mtime_ns, _source_stamps()))
    table = _read(path, version)
    if table is None:
        table = build_table(registry, dialect)
        with contextlib.suppress(OSError):
            _write(path, version, table)
    return table


def cache_folder() -> str:
    """The XDG rules say to ignore a relative path, which would leave a cache in every folder that pyopt is run in."""
    chosen = os.environ.get("XDG_CACHE_HOME", "")
    return os.path.join(chosen if os.path.isabs(chosen) else os.path.expanduser("~/.cache"), "pyopt")


def _source_stamps() -> list[tuple[str, int, int]]:
    stamps = []
    pending = [grammar_folder(), *(os.path.join(PACKAGE_FOLDER, name) for name in ("syntax", "dialects"))]
    while pending:
        for entry in os.scandir(pending.pop()):
            if entry.name.endswith((".py", ".lark")):
                status = entry.stat()
                stamps.append((entry.name, status.st_mtime_ns, status.st_size))
            elif entry.name != "__pycache__" and entry.is_dir():
                pending.append(entry.path)
    return sorted(stamps)


def _is_private(status: os.stat_result) -> bool:
    """Whether only this user can write to it. Windows keeps a user's folder private by other means."""
    return os.name == "nt" or (status.st_uid == os.geteuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH))


def _read(path: str, version: str) -> Table | None:
    try:
        if not _is_private(os.stat(os.path.dirname(path))):
            return None
        with open(path, "rb") as file:
            if not _is_private(os.fstat(file.fileno())):
                return None
            checksum, payload = file.read(4), file.read()
    except OSError:
        return None
    return Table(*marshal.loads(payload)) if checksum == _checksum(version, payload) else None


def _checksum(version: str, payload: bytes) -> bytes:
    """Covers the version too, so that a stale file fails just as a corrupt one does."""
    return zlib.crc32(payload, zlib.crc32(version.encode())).to_bytes(4, "little")


def _write(path: str, version: str, table: Table) -> None:
    import tempfile

    folder, payload = os.path.dirname(path), marshal.dumps(tuple(table))
    os.makedirs(folder, mode=0o700, exist_ok=True)
    if not _is_private(os.stat(folder)):
        return
    descriptor, temporary = tempfile.mkstemp(dir=folder)
    try:
        with open(descriptor, "wb") as file:
            file.write(_checksum(version, payload) + payload)
        os.replace(temporary, path)  # Runs that start at once each see a whole file, or none.
    except BaseException:
        os.unlink(temporary)
        raise
