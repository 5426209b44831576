"""From an affine expression as written, over names, to one over dimensions and symbols."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from pyopt.ir.affine_expr import ADD, MUL, OPERATORS, AffineExpr, Constant, Dim, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.diagnostics import DiagnosticError, Invalid, did_you_mean
from pyopt.ir.interfaces import AppliedMap
from pyopt.ir.limits import MAX_NESTING
from pyopt.ir.locations import Location, Source
from pyopt.syntax.draft import Name

if TYPE_CHECKING:
    from pyopt.syntax.printer import Printer


class WrittenSymbol(NamedTuple):
    """`symbol(%n)`"""

    name: Name


class WrittenBinary(NamedTuple):
    kind: str
    lhs: Written
    rhs: Written
    offset: int
    depth: int


Written = int | Name | WrittenSymbol | WrittenBinary


def combine(kind: str, lhs: Written, rhs: Written, source: Source, offset: int) -> WrittenBinary:
    left, right = lhs.depth if type(lhs) is WrittenBinary else 0, rhs.depth if type(rhs) is WrittenBinary else 0
    depth = 1 + (left if left > right else right)
    if depth > MAX_NESTING:
        raise DiagnosticError(
            Location(source, offset), f"an affine expression may be nested {MAX_NESTING} deep at most"
        )
    return WrittenBinary(kind, lhs, rhs, offset, depth)


# The same few subscripts are written over and over, and a cache is quicker than simplifying and interning them again.
_remembered = functools.lru_cache(maxsize=1024)
_constant = _remembered(Constant)
_map = _remembered(AffineMap)


@_remembered
def _variable(is_symbol: bool, position: int) -> AffineExpr:
    return Symbol(position) if is_symbol else Dim(position)


@_remembered
def _binary(kind: str, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    return OPERATORS[kind](lhs, rhs)


class Binder:
    """Gives names their positions. SSA values get the next one when first met; other names must be declared."""

    def __init__(self, source: Source, takes_values: bool = True) -> None:
        self.source = source
        self.takes_values = takes_values
        self.dims: list[Name] = []
        self.symbols: list[Name] = []
        self._bound: dict[str, AffineExpr] = {}

    def declare(self, name: Name, is_symbol: bool) -> AffineExpr:
        if name.text in self._bound:
            raise self._error(name.offset, f"'{name.text}' is declared twice")
        names = self.symbols if is_symbol else self.dims
        variable = self._bound[name.text] = _variable(is_symbol, len(names))
        names.append(name)
        return variable

    def map_of(self, results: Iterable[Written]) -> AffineMap:
        """The map with these results. Its operands are then `dims + symbols`."""
        bound = tuple([self.bind(result) for result in results])
        return _map(len(self.dims), len(self.symbols), bound)

    def bind(self, written: Written) -> AffineExpr:
        if isinstance(written, Name):
            name = written
        elif isinstance(written, int):
            if not -(2**63) <= written < 2**63:
                raise Invalid(f"the constant {written} does not fit in an index")
            return _constant(int(written))
        elif isinstance(written, WrittenBinary):
            return self._bind_binary(written)
        else:
            name = written.name
        if known := self._bound.get(name.text):
            return known
        if self.takes_values and name.text[0] == "%":
            return self.declare(name, name is not written)
        wanted = "a %value" if self.takes_values else "a declared dimension or symbol"
        raise self._error(name.offset, f"'{name.text}' is not {wanted}{did_you_mean(name.text, self._bound)}")

    def _bind_binary(self, written: WrittenBinary) -> AffineExpr:
        kind, lhs, rhs = written.kind, self.bind(written.lhs), self.bind(written.rhs)
        if kind == MUL and not (lhs.is_symbolic or rhs.is_symbolic):
            raise self._error(written.offset, "this product is not affine: both of its sides depend on dimensions")
        if kind not in (ADD, MUL) and not rhs.is_symbolic:
            raise self._error(written.offset, f"this {kind} is not affine: its right side depends on a dimension")
        return _binary(kind, lhs, rhs)

    def _error(self, offset: int, message: str) -> DiagnosticError:
        return DiagnosticError(Location(self.source, offset), message)


def spell_applied(applied: AppliedMap, printer: Printer, results: Sequence[AffineExpr] | None = None) -> str:
    """`%i + 1, symbol(%n)`: the map's results, or some of them, over the names of its operands."""
    names = [printer.value(operand) for operand in applied.operands]
    dims, symbols = names[: applied.map.dim_count], [f"symbol({name})" for name in names[applied.map.dim_count :]]
    return ", ".join([result.spell(dims, symbols) for result in (applied.map.results if results is None else results)])
