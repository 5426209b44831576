"""What MLIR's tokens look like, and the values of those that take work to read."""

from __future__ import annotations

import functools
import re
from typing import Final, NamedTuple

from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.floats import FLOAT_FORMATS
from pyopt.ir.limits import MAX_INTEGER_DIGITS
from pyopt.ir.locations import Location, Source

SPACE: Final = r"[ \t\r\n]*+(?://[^\r\n]*+[ \t\r\n]*+)*+"
SUFFIX: Final = r"(?:\d++|[A-Za-z_$.-][\w$.-]*+)"
"""What follows `%`, `^`, `#` or `!`."""
VALUE: Final = rf"%{SUFFIX}(?:#\d++)?"
WORD: Final = r"[A-Za-z_][\w$.]*+"
RESULT: Final = rf"%{SUFFIX}{SPACE}(?::{SPACE}\d++{SPACE})?"
RESULTS: Final = rf"{RESULT}(?:,{SPACE}{RESULT})*+={SPACE}(?=[A-Za-z_\"])"
"""All that stands before the name of an op that has results."""
NUMBER: Final = r"-?(?:0x[0-9a-fA-F]++|\d++(?:\.\d*+(?:[eE][-+]?\d++)?)?)"


@functools.cache
def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.ASCII)


class HexInteger(int):
    """An integer that was written with 0x. For a float type it is the bit pattern."""

    __slots__ = ()


class HexString(NamedTuple):
    """`"0x..."`, without the quotes and the 0x."""

    digits: str


def without_comments(text: str) -> str:
    """For the inside of a token that has no strings."""
    return re.sub(r"//[^\r\n]*", "", text) if "/" in text else text


def next_character(source: Source, at: int, end: int) -> tuple[str, int]:
    """The first character from `at` that is not space or comment, and the offset after it."""
    found = pattern(rf"{SPACE}(.?)").match(source.text, at, end)
    assert found is not None
    return found[1], found.end()


def starts_dictionary(source: Source, brace: int, end: int) -> bool:
    """Whether `{key =` or `{key,` stands there, as no region begins."""
    return pattern(rf'{{{SPACE}(?:{WORD}|"[^"\n]*+"){SPACE}[=,]').match(source.text, brace, end) is not None


def is_scalar_type(word: str) -> bool:
    """`index`, `none`, a float's name, or `i`, `si` or `ui` and a width."""
    width = word.removeprefix("i") if word.startswith("i") else word[2:] if word.startswith(("si", "ui")) else ""
    return width.isdigit() or word in FLOAT_FORMATS or word in ("index", "none")


def read_number(text: str, source: Source, offset: int) -> int | float:
    if "." in text:
        return float(text)
    if len(text) > MAX_INTEGER_DIGITS:
        raise DiagnosticError(Location(source, offset), f"an integer may have {MAX_INTEGER_DIGITS} digits at most")
    return HexInteger(text, 16) if "x" in text else int(text)


_ESCAPED: Final = {b'"': b'"', b"\\": b"\\", b"n": b"\n", b"t": b"\t"}


def string_end(source: Source, opening: int, end: int) -> int:
    """The offset of the quote that closes the string at `opening`. Searches with `find`, which is fast on weights."""
    text = source.text
    closing = text.find('"', opening + 1, end)
    if text.find("\\", opening, closing) >= 0:
        found = re.compile(r'(?:[^"\\]++|\\.)*+"').match(text, opening + 1, end)
        closing = found.end() - 1 if found else -1
    if closing < 0 or text.find("\n", opening, closing) >= 0:
        raise DiagnosticError(Location(source, opening), "this string has no closing quote on its line")
    return closing


def read_string(source: Source, opening: int, closing: int) -> str:
    body = source.text[opening + 1 : closing]
    if "\\" not in body:
        return body

    def unescape(found: re.Match[bytes]) -> bytes:
        if len(found[1]) == 2:
            return bytes([int(found[1], 16)])
        if found[1] not in _ESCAPED:
            message = r"this string has an unknown escape; the escapes are \n, \t, \", \\ and two hexadecimal digits"
            raise DiagnosticError(Location(source, opening), message)
        return _ESCAPED[found[1]]

    raw = re.sub(rb"\\([0-9a-fA-F]{2}|.)", unescape, body.encode("utf-8", "surrogateescape"))
    return raw.decode("utf-8", "surrogateescape")


_CLOSERS: Final = {"<": ">", "[": "]", "(": ")", "{": "}"}
_IN_BODY: Final = pattern(r'->|[][<>(){}"\x00\x01]')


def body_end(source: Source, opening: int, end: int) -> int:
    """The offset after the `>` that closes the body of a dialect's type or attribute."""
    text, at = source.text, opening
    wanted: list[str] = []
    while found := _IN_BODY.search(text, at, end):
        mark, at = found[0], found.end()
        if mark in _CLOSERS:
            wanted.append(_CLOSERS[mark])
        elif mark == '"':
            at = string_end(source, at - 1, end) + 1
        elif mark == wanted[-1]:
            wanted.pop()
            if not wanted:
                return at
        elif mark != "->" and not text.startswith(">=", at - 1):
            message = f"the brackets from here on do not match: expected '{wanted[-1]}', but found {mark!r}"
            raise DiagnosticError(Location(source, opening), message)
    raise DiagnosticError(Location(source, opening), "the input ends before this '<' is closed")
