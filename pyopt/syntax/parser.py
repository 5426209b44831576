"""MLIR text to IR. This module puts the lexer, the parser's tables and the readers together for one input."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.ir.core import Block, Operation, Region
from pyopt.ir.diagnostics import DiagnosticError, counted
from pyopt.ir.dialect import Registry
from pyopt.ir.elements import Resource
from pyopt.ir.interning import Interned
from pyopt.ir.limits import room_to_recurse
from pyopt.ir.locations import FileLoc, Location, Source
from pyopt.syntax.aliases import Aliases
from pyopt.syntax.attribute_reader import AttributeReader
from pyopt.syntax.elements_reader import ElementsReader
from pyopt.syntax.error_messages import not_text
from pyopt.syntax.lexer import Lexer
from pyopt.syntax.op_reader import OpReader
from pyopt.syntax.op_starts import OpStarts
from pyopt.syntax.resources import ExternalResources, Resources
from pyopt.syntax.rows import rows_for
from pyopt.syntax.scope import Scope
from pyopt.syntax.tokens import without_comments
from pyopt.syntax.type_reader import TypeReader

_MODULE = "builtin.module"


class Parsed(NamedTuple):
    root: Operation
    external_resources: ExternalResources
    """Resources that pyopt does not interpret, for the printer to put back."""


def parse(
    source: Source,
    registry: Registry,
    start: int = 0,
    end: int | None = None,
    *,
    implicit_module: bool = True,
    allow_unknown_ops: bool = False,
) -> Parsed:
    """Read `source.text[start:end]`, or raise DiagnosticError. The result is not verified yet."""
    lexer, scope, ops, aliases, resources = _readers(source, end, registry, {}, allow_unknown_ops)
    scope.open_region(start)
    top_level = scope.current_block()
    try:
        with room_to_recurse():
            lexer.parse("file", start)
    except DiagnosticError as error:
        raise not_text(source, error.diagnostic.location.offset, lexer.end) or error from None
    scope.check_all_defined()
    scope.close_region()
    aliases.check_total_growth(start)
    for location, alias in ops.awaited_locations:
        location.written = aliases.aliased_location(alias)
    file = Location(source, start, FileLoc(source.name, 0, 0))
    return Parsed(root_of(top_level, registry, file, implicit_module), resources.external)


def parse_alone(
    text: str, is_type: bool, registry: Registry, resources: dict[str, Resource], allow_unknown: bool = False
) -> Interned:
    """One type or attribute, or a DiagnosticError at a place in `text`. It finds its resources by name."""
    source = Source("<string>", text)
    lexer, *_ = _readers(source, None, registry, resources, allow_unknown)
    with room_to_recurse():
        value, end = lexer.whole("$TYPE" if is_type else "$ATTRIBUTE", 0)
    if without_comments(text[end:]).strip():
        raise DiagnosticError(Location(source, end), f"expected only one {'type' if is_type else 'attribute'}")
    assert isinstance(value, Interned)
    return value


def _readers(
    source: Source, end: int | None, registry: Registry, named: dict[str, Resource], allow_unknown: bool
) -> tuple[Lexer, Scope, OpReader, Aliases, Resources]:
    rows, scope, end = rows_for(registry), Scope(source), len(source.text) if end is None else end
    starts = OpStarts(source, end, registry, rows, allow_unknown)
    lexer = Lexer(source, end, rows, starts)
    ops = OpReader(lexer, registry, scope, starts)
    aliases, resources = Aliases(lexer, registry, allow_unknown), Resources(lexer, registry, named)
    lexer.readers = [ops, aliases, resources, TypeReader(), AttributeReader(lexer), ElementsReader()]
    return lexer, scope, ops, aliases, resources


def root_of(top_level: Block, registry: Registry, file: Location, implicit_module: bool) -> Operation:
    only = top_level.first if top_level.first is top_level.last else None
    if only is not None and (only.name == _MODULE or not implicit_module):
        only.detach()
        return only
    if not implicit_module:
        found = counted(len(list(top_level)), "op")
        raise DiagnosticError(file, f"without an implicit module the input must be one op, but it has {found}")
    module = registry.find(_MODULE)
    assert module is not None
    return module.view(module, [], (), location=file, regions=[Region([top_level])])
