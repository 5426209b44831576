"""The format compiler: one string gives an op's grammar rule, its builder and its printer.

A format is the text that follows the op's name, exactly as it is printed, spaces included. In it:

    $name                        an operand or group of operands, a property, a region or a successor
    { ... }                      an optional group, printed if the first $name or @directive in it is present
    @type(name)                  the types of a group; "operands" and "results" stand for all of them
    @signature(operands, results)    (i32, i32) -> i32
    @arrow  @arrow(parenthesised)    ` -> i32` or ` -> (i32)` for the results, if there are any
    @mixed(sizes, static_sizes)  [%n, 4]; @mixed_tuple is the same in parentheses
    @attrs  @keyword_attrs       ` {a = 1}` or ` attributes {a = 1}`, if anything is left to say
    @body(name)                  a region whose entry arguments an earlier piece has named
    @either(flag, no, yes)       a boolean property, as one of two words
    @other(a, b)                 a Directive of the op's own dialect

Anything else is literal. `@attrs(a, +b)` also leaves `a` out, and shows `b` even at its default.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.format_text import FormatItem, literal_symbols, parse_format
from pyopt.syntax.common_directives import (
    COMMON_DIRECTIVES,
    Attributes,
    Operands,
    PropertyValue,
    RegionBody,
    Successor,
    Types,
)
from pyopt.syntax.directive import Directive

if TYPE_CHECKING:
    from pyopt.syntax.printer import Printer

Piece = str | Directive


class Run:
    """Pieces that follow one another. Its grammar symbols give one value for each piece that is not literal."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        self.directives = [piece for piece in pieces if isinstance(piece, Directive)]
        self._literals = [piece if isinstance(piece, str) else "" for piece in pieces]
        self._writers = [(place, piece.write) for place, piece in enumerate(pieces) if isinstance(piece, Directive)]

    def symbols(self) -> list[str | OptionalGroup]:
        found: list[str | OptionalGroup] = []
        for piece in self.pieces:
            if isinstance(piece, str):
                found += literal_symbols(piece)
            elif isinstance(piece, OptionalGroup):
                found.append(piece)
            elif piece.rule:
                found.append(piece.rule)
        return found

    def write(self, op: Operation, printer: Printer) -> str:
        texts = self._literals.copy()
        for place, write in self._writers:
            texts[place] = write(op, printer)
        return "".join(texts)


class OptionalGroup(Directive):
    rule = "(made for each group)"

    def __init__(self, definition: OpDef, pieces: Sequence[Piece]) -> None:
        super().__init__(definition)
        self.run = Run(pieces)
        self.holds_region = any(directive.holds_region for directive in self.run.directives)
        # A list that may be empty needs a bracket after it, or the grammar could not tell an empty one from no group.
        for piece, following in zip(pieces, [*pieces[1:], ""], strict=True):
            is_closed = isinstance(following, str) and following.startswith((")", "]"))
            if isinstance(piece, Operands | Types) and not is_closed:
                piece.require_one()

    def spelled_properties(self) -> Sequence[str]:
        return [name for directive in self.run.directives for name in directive.spelled_properties()]

    def write(self, op: Operation, printer: Printer) -> str:
        return self.run.write(op, printer) if self.run.directives[0].is_present(op) else ""

    def is_present(self, op: Operation) -> bool:
        return self.run.directives[0].is_present(op)


class Format:
    """`head` is read before the op's first region, so that the block arguments it names exist in time."""

    def __init__(self, definition: OpDef) -> None:
        assert definition.syntax is not None
        pieces = [_piece(definition, item) for item in parse_format(definition.syntax)]
        self.whole = Run(pieces)
        spelled = [name for directive in self.whole.directives for name in directive.spelled_properties()]
        for directive in all_directives(self.whole):
            if isinstance(directive, Attributes):
                directive.omit(spelled)
        holds_region = [isinstance(piece, Directive) and piece.holds_region for piece in pieces]
        split = holds_region.index(True) if any(holds_region) else len(pieces)
        self.head, self.tail = Run(pieces[:split]), Run(pieces[split:])


@functools.cache
def format_of(definition: OpDef) -> Format:
    return Format(definition)


def all_directives(run: Run) -> Iterator[Directive]:
    for directive in run.directives:
        yield directive
        if isinstance(directive, OptionalGroup):
            yield from all_directives(directive.run)


def _piece(definition: OpDef, item: FormatItem) -> Piece:
    if isinstance(item, str):
        return item
    if isinstance(item, list):
        return OptionalGroup(definition, [_piece(definition, inner) for inner in item])
    if item.directive:
        return _directive(definition, item.directive)(definition, *item.names)
    return _field(definition, item.names[0])


def _field(definition: OpDef, name: str) -> Directive:
    if name in definition.operands:
        return Operands(definition, name)
    if name in definition.properties:
        return PropertyValue(definition, name)
    if name in definition.regions:
        return RegionBody(definition, name)
    if name in definition.successors:
        return Successor(definition, name)
    raise ValueError(f"the format of {definition.name} names ${name}, which the op does not have")


def _directive(definition: OpDef, name: str) -> type[Directive]:
    own = definition.dialect.directives if definition.dialect else {}
    found = own.get(name) or COMMON_DIRECTIVES.get(name)
    if found is None:
        raise ValueError(f"the format of {definition.name} calls @{name}, which is not a directive")
    return found
