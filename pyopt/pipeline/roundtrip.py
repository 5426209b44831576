"""`--verify-roundtrip`: what is printed must read back as the same IR."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import DiagnosticError, Note
from pyopt.ir.locations import Location, Source
from pyopt.syntax.printer import PrintOptions, print_text

# Locations are not compared: custom form has no place for those of what it implies.
_GENERIC = PrintOptions(generic=True)


def verify_roundtrip(root: Operation, read: Callable[[Source], Operation]) -> None:
    """`read` parses and verifies a text as the input was."""
    expected = print_text(root, _GENERIC)
    for form, text in (("generic", expected), ("custom", print_text(root))):
        try:
            copy = read(Source(f"<{form} form>", text))
        except DiagnosticError as error:
            cause = Note(error.diagnostic.location, error.diagnostic.message)
            raise DiagnosticError(root.location, f"the {form} form of this IR cannot be read back", cause) from None
        found = print_text(copy, _GENERIC)
        if found != expected:
            at = next((at for at, pair in enumerate(zip(expected, found, strict=False)) if pair[0] != pair[1]), 0)
            was = Note(Location(Source("<before>", expected), at), "it was")
            became = Note(Location(Source("<after>", found), at), "and it became")
            raise DiagnosticError(root.location, f"the {form} form of this IR reads back differently", was, became)
