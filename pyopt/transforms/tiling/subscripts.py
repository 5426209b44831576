"""Which slice of an operand a tile of the loops reads through a subscript that runs backwards, divides or wraps.

An indexing map has no symbols, so the subscript must come apart into the start of the slice, which moves with the
tile, and a subscript into the slice, which is the same for all tiles. In tiles of 6, `i floordiv 3` is
`2 * tile + i floordiv 3`. In tiles of 4 there is no such form.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd
from typing import NamedTuple

from pyopt.analysis.boxes import Range
from pyopt.analysis.index_expr import Expr, bounds, floordiv, is_nonnegative, maximum, mod, terms_of
from pyopt.ir.affine_expr import ADD, CEILDIV, FLOORDIV, MOD, MUL, AffineExpr, Binary, Constant, Dim


class SlicedSubscript(NamedTuple):
    span: Range
    subscript: AffineExpr
    """Into that slice, in terms of loops that count from the start of the tile."""


class _Parts(NamedTuple):
    """The subscript is `start + local`, where `local` lies between `low` and `high`."""

    start: Expr
    local: AffineExpr
    low: Expr
    high: Expr
    is_tight: bool = True
    """Whether `local` reaches both of its bounds."""

    def shifted(self, number: int) -> _Parts:
        """The same subscript, with `number` moved from `start` to `local`."""
        return _Parts(self.start - number, self.local + number, self.low + number, self.high + number, self.is_tight)


def slice_for(subscript: AffineExpr, loops: Sequence[Range], extent: Expr) -> SlicedSubscript | None:
    """`loops` has the range of each loop in the tile, and `extent` is the size of the subscripted dimension."""
    parts = _taken_apart(subscript, loops)
    if parts is None:
        return None
    uses = [each.position for each in subscript.walk() if isinstance(each, Dim)]
    is_exact = parts.is_tight and len(uses) == len(set(uses)) and all(loops[loop].is_never_empty for loop in uses)
    if not isinstance(parts.low, int):
        return _backwards(parts, loops) if is_exact else None
    span = Range(parts.start + parts.low, parts.high - parts.low + 1)
    if not is_exact:
        # The slice may then be wider than what is read, and must still lie in the operand.
        if not is_nonnegative(span.offset):
            return None
        span = Range(span.offset, maximum(span.size, 0)).cut_off_at(extent)
    return SlicedSubscript(span, parts.local - parts.low)


def _backwards(parts: _Parts, loops: Sequence[Range]) -> SlicedSubscript | None:
    """A tile of varying size cannot count down from its end, but its slice can have a negative stride."""
    [loop, *others] = parts.local.dims()
    if others or any(isinstance(each, Binary) and each.kind not in (ADD, MUL) for each in parts.local.walk()):
        return None
    first, second = (parts.local.evaluate([position] * len(loops)) for position in (0, 1))
    return SlicedSubscript(Range(parts.start + first, loops[loop].size, second - first), Dim(loop))


def _taken_apart(subscript: AffineExpr, loops: Sequence[Range]) -> _Parts | None:
    match subscript:
        case Constant(value):
            return _Parts(0, subscript, value, value)
        case Dim(position) if loops[position].stride == 1:
            return _Parts(loops[position].offset, subscript, 0, loops[position].size - 1)
        case Binary(kind, lhs, rhs) if kind == ADD:
            a, b = _taken_apart(lhs, loops), _taken_apart(rhs, loops)
            if a is None or b is None:
                return None
            is_tight = a.is_tight and b.is_tight
            return _Parts(a.start + b.start, a.local + b.local, a.low + b.low, a.high + b.high, is_tight)
        case Binary(kind, lhs, Constant(number)) if (inner := _taken_apart(lhs, loops)) is not None:
            if kind == MUL:
                low, high = (inner.low, inner.high) if number >= 0 else (inner.high, inner.low)
                return _Parts(inner.start * number, inner.local * number, low * number, high * number, inner.is_tight)
            if number > 0 and kind == CEILDIV:
                return _divided(FLOORDIV, inner._replace(start=inner.start + number - 1), number)
            return _divided(kind, inner, number) if number > 0 else None
    return None


def _divided(kind: str, dividend: _Parts, divisor: int) -> _Parts | None:
    # All tiles start at the same distance from a multiple of `grid`.
    grid = gcd(divisor, *[factor for product, factor in terms_of(dividend.start).items() if product])
    start, local, low, high, is_tight = dividend.shifted(terms_of(dividend.start).get((), 0) % grid)
    least, most = bounds(low)[0], bounds(high)[1]
    if most - least < grid and least // grid == most // grid:
        # No tile crosses a multiple of the divisor.
        first = int(least)
        if kind == MOD:
            return _Parts(mod(start + first, divisor) - first, local, low, high, is_tight)
        return _Parts(floordiv(start + first, divisor), Constant(0), 0, 0)
    if grid != divisor:
        return None
    if kind == MOD:
        return _Parts(0, local % divisor, 0, divisor - 1, is_tight=False)
    low, high = floordiv(low, divisor), floordiv(high, divisor)
    return _Parts(floordiv(start, divisor), local // divisor, low, high, is_tight)


def only_loop(subscript: AffineExpr) -> int | None:
    """The loop `i`, if the subscript is `i` or `c - i`."""
    match subscript:
        case Dim(position) | Binary("+", Binary("*", Dim(position), Constant(-1)), Constant()):
            return position
    return None
