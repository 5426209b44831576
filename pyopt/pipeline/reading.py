"""From text or bytecode to verified IR, for the command line and the Python API."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.ir.attributes import Attribute
from pyopt.ir.diagnostics import Diagnostic, DiagnosticError
from pyopt.ir.dialect import Registry
from pyopt.ir.limits import room_to_recurse
from pyopt.ir.locations import Bytecode, Source
from pyopt.ir.verifier import verify
from pyopt.syntax.parser import Parsed, parse, parse_alone


def read_verified(
    source: Source,
    registry: Registry,
    start: int = 0,
    end: int | None = None,
    *,
    warn: Callable[[Diagnostic], None] | None = None,
    **options: bool,
) -> Parsed:
    """Read and verify `source.text[start:end]`, or raise DiagnosticError. The options are those of `parse`.

    pyopt once kept every dialect outside the core as opaque text, and what it printed then must still open. Such a file
    may be from another version of MLIR, and so not fit today's definitions. It is then read without them, with a
    warning. That cannot hide a mistake in a file that uses their custom syntax, which the second attempt cannot read.
    """

    def attempt(dialects: Registry) -> Parsed:
        if isinstance(source, Bytecode):
            from pyopt.bytecode.reader import read_bytecode  # Most runs never need it.

            parsed = read_bytecode(source, dialects, **options)
        else:
            parsed = parse(source, dialects, start, end, **options)
        with room_to_recurse():
            verify(parsed.root)
        return parsed

    try:
        return attempt(registry)
    except DiagnosticError as error:
        fault = error
    named = [name for name in registry.on_demand if _is_named(name, source.text, start, end)]
    if not named:
        raise fault
    try:
        parsed = attempt(registry.without_on_demand)
    except DiagnosticError:
        raise fault from None
    if warn is not None:
        message = f"{fault.diagnostic.message}; so all of {' and '.join(named)} is kept as it is, unchecked"
        warn(fault.diagnostic._replace(severity="warning", message=message))
    return parsed


def read_attribute(text: str, registry: Registry) -> Attribute:
    """One attribute by itself. Raises DiagnosticError at a place in `text`."""
    found = parse_alone(text, False, registry, {})
    assert isinstance(found, Attribute)
    return found


def _is_named(dialect: str, text: str, start: int, end: int | None) -> bool:
    return any(text.find(spelling, start, end) >= 0 for spelling in (f"{dialect}.", f"#{dialect}<", f"!{dialect}<"))
