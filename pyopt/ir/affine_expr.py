"""Affine expressions.

The operators apply the same local simplifications as MLIR's, no more and no fewer, because the result is visible in
printed maps. Reasoning about index arithmetic belongs to `pyopt.analysis`.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Final, Self

ADD: Final = "+"
MUL: Final = "*"
MOD: Final = "mod"
FLOORDIV: Final = "floordiv"
CEILDIV: Final = "ceildiv"

_expressions: dict[tuple[object, ...], AffineExpr] = {}


class AffineExpr:
    """Interned: compare with `is`. `//` is floordiv and `%` is mod."""

    __slots__ = ("depth", "is_symbolic")
    depth: int
    is_symbolic: bool
    """Whether it is free of dimensions."""

    def __add__(self, other: AffineExpr | int) -> AffineExpr:
        return _add(self, as_expr(other))

    def __radd__(self, other: int) -> AffineExpr:
        return _add(self, Constant(other))

    def __mul__(self, other: AffineExpr | int) -> AffineExpr:
        return _multiply(self, as_expr(other))

    def __rmul__(self, other: int) -> AffineExpr:
        return _multiply(self, Constant(other))

    def __neg__(self) -> AffineExpr:
        return self * -1

    def __sub__(self, other: AffineExpr | int) -> AffineExpr:
        return self + -as_expr(other)

    def __rsub__(self, other: int) -> AffineExpr:
        return -self + other

    def __floordiv__(self, other: AffineExpr | int) -> AffineExpr:
        return _floordiv(self, as_expr(other))

    def __mod__(self, other: AffineExpr | int) -> AffineExpr:
        return _mod(self, as_expr(other))

    def ceildiv(self, other: AffineExpr | int) -> AffineExpr:
        return _ceildiv(self, as_expr(other))

    def walk(self) -> Iterator[AffineExpr]:
        """Every subexpression, left to right, operators first."""
        pending: list[AffineExpr] = [self]
        while pending:
            expr = pending.pop()
            yield expr
            if isinstance(expr, Binary):
                pending += (expr.rhs, expr.lhs)

    def dims(self) -> set[int]:
        return {expr.position for expr in self.walk() if isinstance(expr, Dim)}

    def symbols(self) -> set[int]:
        return {expr.position for expr in self.walk() if isinstance(expr, Symbol)}

    def replace(self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr] = ()) -> AffineExpr:
        """Substitute by position. Positions past the end of a list stay."""
        match self:
            case Dim(position) if position < len(dims):
                return dims[position]
            case Symbol(position) if position < len(symbols):
                return symbols[position]
            case Binary(kind, lhs, rhs):
                left, right = lhs.replace(dims, symbols), rhs.replace(dims, symbols)
                return self if left is lhs and right is rhs else OPERATORS[kind](left, right)
        return self

    def evaluate(self, dims: Sequence[int], symbols: Sequence[int] = ()) -> int:
        """Its value at a point. Raises ZeroDivisionError for a divisor of 0."""
        raise NotImplementedError

    def spell(self, dims: Sequence[str] | None = None, symbols: Sequence[str] | None = None) -> str:
        """Its text, with the given names in place of `d0` and `s0`."""
        return _Speller(dims, symbols).loose(self)

    def __str__(self) -> str:
        return self.spell()

    __repr__ = __str__

    @classmethod
    def _intern(cls, is_symbolic: bool, depth: int, *fields: object) -> Self:
        key = (cls, *fields)
        found = _expressions.get(key)
        if found is None:
            found = object.__new__(cls)
            found.is_symbolic, found.depth = is_symbolic, depth
            for name, field in zip(cls.__slots__, fields, strict=True):
                setattr(found, name, field)
            found = _expressions.setdefault(key, found)
        assert isinstance(found, cls)
        return found


class Dim(AffineExpr):
    __slots__ = __match_args__ = ("position",)
    position: int

    def __new__(cls, position: int) -> Self:
        return cls._intern(False, 0, position)

    def evaluate(self, dims: Sequence[int], symbols: Sequence[int] = ()) -> int:
        return dims[self.position]


class Symbol(AffineExpr):
    __slots__ = __match_args__ = ("position",)
    position: int

    def __new__(cls, position: int) -> Self:
        return cls._intern(True, 0, position)

    def evaluate(self, dims: Sequence[int], symbols: Sequence[int] = ()) -> int:
        return symbols[self.position]


class Constant(AffineExpr):
    __slots__ = __match_args__ = ("value",)
    value: int

    def __new__(cls, value: int) -> Self:
        return cls._intern(True, 0, value)

    def evaluate(self, dims: Sequence[int], symbols: Sequence[int] = ()) -> int:
        return self.value


class Binary(AffineExpr):
    """Made by the operators. Calling the class itself skips their simplifications."""

    __slots__ = __match_args__ = ("kind", "lhs", "rhs")
    kind: str
    lhs: AffineExpr
    rhs: AffineExpr

    def __new__(cls, kind: str, lhs: AffineExpr, rhs: AffineExpr) -> Self:
        return cls._intern(lhs.is_symbolic and rhs.is_symbolic, max(lhs.depth, rhs.depth) + 1, kind, lhs, rhs)

    def evaluate(self, dims: Sequence[int], symbols: Sequence[int] = ()) -> int:
        return _ON_INTEGERS[self.kind](self.lhs.evaluate(dims, symbols), self.rhs.evaluate(dims, symbols))


def as_expr(value: AffineExpr | int) -> AffineExpr:
    return Constant(value) if isinstance(value, int) else value


_ON_INTEGERS: dict[str, Callable[[int, int], int]] = {
    ADD: lambda a, b: a + b,
    MUL: lambda a, b: a * b,
    MOD: lambda a, b: a % b,
    FLOORDIV: lambda a, b: a // b,
    CEILDIV: lambda a, b: -(-a // b),
}


def _fold(kind: str, lhs: Constant, rhs: Constant) -> AffineExpr:
    """The constant result, unless it overflows 64 bits."""
    value = _ON_INTEGERS[kind](lhs.value, rhs.value)
    return Constant(value) if -(2**63) <= value < 2**63 else Binary(kind, lhs, rhs)


def _with_constant(expr: AffineExpr, kind: str) -> tuple[AffineExpr, int] | None:
    """(e, c) if `expr` is `e kind c`."""
    if isinstance(expr, Binary) and expr.kind == kind and isinstance(expr.rhs, Constant):
        return expr.lhs, expr.rhs.value
    return None


def _commuted(kind: str, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    """Two plain dimensions, or two plain symbols, stand in the order of their positions."""
    if isinstance(lhs, Dim | Symbol) and isinstance(rhs, type(lhs)) and rhs.position < lhs.position:
        return Binary(kind, rhs, lhs)
    return Binary(kind, lhs, rhs)


def _add(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    return _simplified_sum(lhs, rhs) or _commuted(ADD, lhs, rhs)


def _simplified_sum(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    if isinstance(lhs, Constant) and isinstance(rhs, Constant):
        return _fold(ADD, lhs, rhs)
    if isinstance(lhs, Constant) or (lhs.is_symbolic and not rhs.is_symbolic):
        return _add(rhs, lhs)
    shifted = _with_constant(lhs, ADD)
    if isinstance(rhs, Constant):
        if rhs.value == 0:
            return lhs
        if shifted:
            return shifted[0] + _wrap(shifted[1] + rhs.value)
    left, left_factor = _with_constant(lhs, MUL) or (lhs, 1)
    right, right_factor = _with_constant(rhs, MUL) or (rhs, 1)
    if left is right:
        return left * _wrap(left_factor + right_factor)
    if shifted:
        return shifted[0] + rhs + shifted[1]
    return _as_remainder(lhs, rhs)


def _as_remainder(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    """`e mod q` if the sum, or its last two terms, are `e - (e floordiv q) * q`."""
    match rhs:
        case Binary("*", Binary("*", Binary("floordiv", dividend, divisor), factor), Constant(-1)):
            if dividend is lhs and divisor is factor:
                return lhs % divisor
        case Binary("*", Binary("floordiv", dividend, divisor), factor):
            if dividend is lhs and divisor is -factor and isinstance(divisor, Constant) and divisor.value > 0:
                return lhs % divisor
            if isinstance(lhs, Binary) and lhs.kind == ADD and (last := _simplified_sum(lhs.rhs, rhs)):
                return lhs.lhs + last
    return None


def _multiply(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if isinstance(lhs, Constant) and isinstance(rhs, Constant):
        return _fold(MUL, lhs, rhs)
    if not lhs.is_symbolic and not rhs.is_symbolic:
        return _commuted(MUL, lhs, rhs)
    if not rhs.is_symbolic or isinstance(lhs, Constant):
        return _multiply(rhs, lhs)
    scaled = _with_constant(lhs, MUL)
    if isinstance(rhs, Constant):
        if rhs.value in (0, 1):
            return lhs if rhs.value else rhs
        if scaled:
            return scaled[0] * _wrap(scaled[1] * rhs.value)
    if scaled:
        return scaled[0] * rhs * scaled[1]
    return _commuted(MUL, lhs, rhs)


def _divide_exactly(kind: str, lhs: AffineExpr, rhs: Constant) -> AffineExpr | None:
    """What floordiv and ceildiv have in common."""
    if isinstance(lhs, Constant):
        return _fold(kind, lhs, rhs)
    if rhs.value == 1:
        return lhs
    scaled = _with_constant(lhs, MUL)
    if scaled and scaled[1] % rhs.value == 0:
        return scaled[0] * _wrap(scaled[1] // rhs.value)
    return None


def _floordiv(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if isinstance(rhs, Constant) and rhs.value:
        if exact := _divide_exactly(FLOORDIV, lhs, rhs):
            return exact
        match lhs:
            case Binary("+", left, right) if not (known_divisor(left) % rhs.value and known_divisor(right) % rhs.value):
                return left // rhs + right // rhs
    return Binary(FLOORDIV, lhs, rhs)


def _ceildiv(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    exact = _divide_exactly(CEILDIV, lhs, rhs) if isinstance(rhs, Constant) and rhs.value else None
    return exact or Binary(CEILDIV, lhs, rhs)


def _mod(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if not isinstance(rhs, Constant) or rhs.value < 1:
        return Binary(MOD, lhs, rhs)
    if isinstance(lhs, Constant):
        return _fold(MOD, lhs, rhs)
    if known_divisor(lhs) % rhs.value == 0:
        return Constant(0)
    match lhs:
        case Binary("+", left, right) if known_divisor(left) % rhs.value == 0:
            return right % rhs
        case Binary("+", left, right) if known_divisor(right) % rhs.value == 0:
            return left % rhs
        case Binary("mod", inner, Constant(modulus)) if modulus >= 1 and modulus % rhs.value == 0:
            return inner % rhs
    return Binary(MOD, lhs, rhs)


@functools.cache
def known_divisor(expr: AffineExpr) -> int:
    """The largest number that evidently divides every value of `expr`."""
    match expr:
        case Constant(value):
            return abs(value)
        case Binary("*", lhs, rhs):
            return known_divisor(lhs) * known_divisor(rhs)
        case Binary("+" | "mod", lhs, rhs):
            return math.gcd(known_divisor(lhs), known_divisor(rhs))
        case Binary(_, lhs, Constant(divisor)) if divisor:
            quotient, rest = divmod(known_divisor(lhs), abs(divisor))
            return 1 if rest else quotient
    return 1


def _wrap(value: int) -> int:
    return (value + 2**63) % 2**64 - 2**63


OPERATORS: dict[str, Callable[[AffineExpr, AffineExpr], AffineExpr]] = {
    ADD: _add,
    MUL: _multiply,
    MOD: _mod,
    FLOORDIV: _floordiv,
    CEILDIV: _ceildiv,
}


class _Speller:
    def __init__(self, dims: Sequence[str] | None, symbols: Sequence[str] | None) -> None:
        self.dims, self.symbols = dims, symbols

    def tight(self, expr: AffineExpr) -> str:
        """The text of an operand of a product or a division."""
        return f"({self.loose(expr)})" if isinstance(expr, Binary) else self.loose(expr)

    def loose(self, expr: AffineExpr) -> str:
        match expr:
            case Dim(position):
                return f"d{position}" if self.dims is None else self.dims[position]
            case Symbol(position):
                return f"s{position}" if self.symbols is None else self.symbols[position]
            case Binary("+", lhs, rhs):
                return f"{self.loose(lhs)} {self._addend(rhs)}"
            case Binary("*", lhs, Constant(-1)):
                return f"-{self.tight(lhs)}"
            case Binary(kind, lhs, rhs):
                return f"{self.tight(lhs)} {kind} {self.tight(rhs)}"
        assert isinstance(expr, Constant)
        return str(expr.value)

    def _addend(self, expr: AffineExpr) -> str:
        match expr:
            case Binary("*", Binary("+", _, _) as negated, Constant(-1)):
                return f"- {self.tight(negated)}"
            case Binary("*", negated, Constant(-1)):
                return f"- {self.loose(negated)}"
            case Binary("*", scaled, Constant(factor)) if factor < -1:
                return f"- {self.tight(scaled)} * {-factor}"
            case Constant(value) if value < 0:
                return f"- {-value}"
        return f"+ {self.loose(expr)}"
