"""MLIR text to IR. This module puts the lexer, the parser's tables and the readers together for one input."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.ir.core import Block, Operation, Region
from pyopt.ir.diagnostics import DiagnosticError, counted
from pyopt.ir.dialect import Registry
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
    rows, scope, end = rows_for(registry), Scope(source), len(source.text) if end is None else end
    starts = OpStarts(source, end, registry, rows, allow_unknown_ops)
    lexer = Lexer(source, end, rows, starts)
    ops = OpReader(lexer, registry, scope, starts)
    aliases, resources = Aliases(lexer, registry, allow_unknown_ops), Resources(lexer, registry)
    lexer.readers = [ops, aliases, resources, TypeReader(), AttributeReader(lexer), ElementsReader()]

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
    return Parsed(_root(top_level, registry, file, implicit_module), resources.external)


def _root(top_level: Block, registry: Registry, file: Location, implicit_module: bool) -> Operation:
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
