"""Messages about the input. This module holds them as data; the command line renders them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from pyopt.ir.locations import Location

Severity = Literal["error", "warning", "remark", "note"]


class Note(NamedTuple):
    location: Location
    message: str


class Diagnostic(NamedTuple):
    severity: Severity
    location: Location
    message: str
    notes: tuple[Note, ...] = ()

    def __str__(self) -> str:
        notes = "".join(f"\n{note.location}: note: {note.message}" for note in self.notes)
        return f"{self.location}: {self.severity}: {self.message}{notes}"


class DiagnosticError(Exception):
    """The input cannot be read, is not valid, or cannot be run."""

    def __init__(self, location: Location, message: str, *notes: Note) -> None:
        self.diagnostic = Diagnostic("error", location, message, notes)
        super().__init__(self.diagnostic)


class Invalid(Exception):
    """Raised by an op's checks and syntax. Whoever called them adds the op's name and location.

    The message continues "'dialect.op' op ...". `at` moves the error to another place, such as a terminator.
    """

    def __init__(self, message: str, *notes: Note, at: Location | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.notes = notes
        self.at = at

    def about(self, op_name: str, location: Location) -> DiagnosticError:
        return DiagnosticError(self.at or location, f"'{op_name}' op {self.message}", *self.notes)


def counted(count: int, noun: str) -> str:
    """`1 operand`, `2 operands`."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A clause that suggests the nearest of `known`, or nothing if none is near."""
    import difflib  # Only errors need it.

    nearest = difflib.get_close_matches(word[:200], list(known), n=1, cutoff=0.7)
    return f"; did you mean '{nearest[0]}'?" if nearest else ""
