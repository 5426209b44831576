"""A diagnostic as text: its place, its message, and the line with a caret.

Whatever came from the input is made harmless and short first.
"""

from __future__ import annotations

import click

from pyopt.ir.diagnostics import Diagnostic, Severity
from pyopt.ir.locations import Location

MAX_DIAGNOSTIC_BYTES = 3000

_MESSAGE_BYTES = 1000
_NOTE_BYTES = 500
_PLACE_BYTES = 400
_WINDOW_BYTES = 100
"""How much of a long line is shown on each side of the caret."""
_CUT = "..."
_COLOURS = {"error": "red", "warning": "magenta", "remark": "blue", "note": "cyan"}


def render(diagnostic: Diagnostic, colour: bool = False) -> str:
    text = _render_one(diagnostic.severity, diagnostic.location, diagnostic.message, _MESSAGE_BYTES, colour)
    for note in diagnostic.notes:
        longer = text + _render_one("note", note.location, note.message, _NOTE_BYTES, colour)
        if len(longer.encode()) > MAX_DIAGNOSTIC_BYTES:
            break
        text = longer
    return text


def headline(place: str, severity: Severity, message: str, colour: bool, room: int = _MESSAGE_BYTES) -> str:
    place, label, message = f"{shortened(place, _PLACE_BYTES)}:", f"{severity}:", shortened(message, room)
    if colour:
        place, message = click.style(place, bold=True), click.style(message, bold=True)
        label = click.style(label, fg=_COLOURS[severity], bold=True)
    return f"{place} {label} {message}\n"


def printable(text: str) -> str:
    """With an escape in place of each control character, invisible character, or byte that is not UTF-8."""
    return text if text.isprintable() else "".join([_shown(character) for character in text])


def shortened(text: str, room: int = _MESSAGE_BYTES) -> str:
    """Printable, and cut in the middle to about `room` bytes: a message names its cause first and a remedy last."""
    whole = "".join(_fitting(text, room))
    if len(text) <= room and whole == printable(text):
        return whole
    return "".join([*_fitting(text, room // 2), _CUT, *reversed(_fitting(text[-room:][::-1], room // 2))])


def _render_one(severity: Severity, location: Location, message: str, room: int, colour: bool) -> str:
    text = headline(str(location), severity, message, colour, room)
    if location.source is None:
        return text
    before, after = _window(location.source.text, location.offset)
    caret = click.style("^", fg="green", bold=True) if colour else "^"
    return f"{text}{before}{after}\n{' ' * _width(before)}{caret}\n"


def _window(text: str, offset: int) -> tuple[str, str]:
    """What to show of the line before `offset`, and from it on."""
    left = text[max(offset - _WINDOW_BYTES - 1, 0) : offset].rpartition("\n")[2]
    right = text[offset : offset + 2 * _WINDOW_BYTES + 2].partition("\n")[0].removesuffix("\r")
    if not right:
        left = left.removesuffix("\r")
    before = _fitting(left[::-1], _WINDOW_BYTES)[::-1]
    after = _fitting(right, 2 * _WINDOW_BYTES - len(before))
    return _CUT * (len(before) < len(left)) + "".join(before), "".join(after) + _CUT * (len(after) < len(right))


def _fitting(text: str, room: int) -> list[str]:
    """How to show each of the first characters of `text`, for as many as fit in `room` bytes."""
    shown: list[str] = []
    for character in text[:room]:
        piece = _shown(character)
        room -= len(piece.encode())
        if room < 0:
            break
        shown.append(piece)
    return shown


def _shown(character: str) -> str:
    if character.isprintable():
        return character
    if character == "\t":
        return "    "
    code = ord(character)
    # Decoding with surrogateescape put a bad byte into the low half of a lone surrogate.
    return f"\\x{code & 0xFF:02X}" if code < 0x80 or 0xDC80 <= code <= 0xDCFF else f"\\u{code:04X}"


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
