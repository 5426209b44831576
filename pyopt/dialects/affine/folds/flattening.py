"""The normal form of an affine expression: a sum of dimensions, symbols, quotients and a constant, in that order.

The form is visible in printed maps, so it is the one that mlir-opt prints, and not the simplest possible.
"""

from __future__ import annotations

import functools
import math

from pyopt.ir.affine_expr import ADD, CEILDIV, FLOORDIV, MOD, MUL, OPERATORS, AffineExpr, Binary, Constant, Dim, Symbol

Terms = dict[AffineExpr, int]
"""The coefficient of each term. The constant is that of ONE."""

ONE = Constant(1)


class _NotFlat(Exception):
    """A divisor is not positive, or a coefficient overflows 64 bits."""


@functools.cache
def simplified(expr: AffineExpr, input_count: int) -> AffineExpr:
    """`input_count` is the greater of its map's dimension and symbol counts, which orders semi-affine terms."""
    flattener = _Flattener()
    try:
        terms = flattener.flatten(expr if is_pure(expr) else _without_divisible_parts(expr))
    except _NotFlat:
        return expr
    plain = flattener.rebuild(terms)
    return plain if is_pure(expr) or plain is expr else flattener.rebuild_semi_affine(terms, input_count)


def linear_terms(expr: AffineExpr) -> Terms | None:
    """None unless it is a sum of multiples of dimensions and symbols, and a constant."""
    flattener = _Flattener()
    try:
        terms = flattener.flatten(expr)
    except _NotFlat:
        return None
    return None if flattener.opaque else terms


def is_pure(expr: AffineExpr) -> bool:
    """Whether it multiplies and divides by constants only."""
    parts = [part for part in expr.walk() if isinstance(part, Binary) and part.kind != ADD]
    return all(isinstance(part.rhs, Constant) for part in parts)


def _checked(terms: Terms) -> Terms:
    if any(not -(2**63) <= factor < 2**63 for factor in terms.values()):
        raise _NotFlat
    return {term: factor for term, factor in terms.items() if factor}


def _sum(first: Terms, second: Terms) -> Terms:
    return _checked(first | {term: first.get(term, 0) + factor for term, factor in second.items()})


class _Flattener:
    def __init__(self) -> None:
        self.opaque: dict[AffineExpr, int] = {}
        """The quotients and semi-affine products met so far, numbered."""

    def flatten(self, expr: AffineExpr) -> Terms:
        if not isinstance(expr, Binary):
            return _checked({ONE: expr.value}) if isinstance(expr, Constant) else {expr: 1}
        lhs, rhs = self.flatten(expr.lhs), self.flatten(expr.rhs)
        if expr.kind == ADD:
            return _sum(lhs, rhs)
        if not isinstance(expr.rhs, Constant):
            return self._as_term(OPERATORS[expr.kind](self.rebuild(lhs), self.rebuild(rhs)))
        number = expr.rhs.value
        if expr.kind == MUL:
            return _checked({term: factor * number for term, factor in lhs.items()})
        if number <= 0:
            raise _NotFlat
        common = math.gcd(number, *lhs.values())
        dividend = {term: factor // common for term, factor in lhs.items()}
        if common == number:
            return {} if expr.kind == MOD else dividend
        divide = OPERATORS[CEILDIV if expr.kind == CEILDIV else FLOORDIV]
        quotient = self._as_term(divide(self.rebuild(dividend), Constant(number // common)))
        if expr.kind != MOD:
            return quotient
        return _sum(lhs, {term: -number * factor for term, factor in quotient.items()})

    def _as_term(self, expr: AffineExpr) -> Terms:
        if not isinstance(expr, Binary):
            return self.flatten(expr)
        self.opaque.setdefault(expr, len(self.opaque))
        return {expr: 1}

    def _place(self, term: AffineExpr) -> tuple[int, int]:
        match term:
            case Dim(position):
                return 0, position
            case Symbol(position):
                return 1, position
        return (3, 0) if term is ONE else (2, self.opaque[term])

    def rebuild(self, terms: Terms) -> AffineExpr:
        return _sum_in_order(terms, sorted(terms, key=self._place))

    def rebuild_semi_affine(self, terms: Terms, input_count: int) -> AffineExpr:
        """Simple terms stand by the position of their first input: those of a dimension, then those of a symbol."""
        ordinary = sorted(terms, key=self._place)
        places: dict[AffineExpr, tuple[int, int]] = {}
        for term in sorted(ordinary, key=lambda term: not isinstance(term, Binary)):
            match term:
                case Binary(_, Dim(position), Dim(other) | Symbol(other)):
                    places[term] = position, other
                case Dim(position) | Binary(_, Dim(position), Constant()):
                    places[term] = position, -1 - len(places)
                case Symbol(position) | Binary(_, Symbol(position), Dim() | Symbol() | Constant()):
                    places[term] = position, input_count + len(places)
        simple = sorted(places, key=places.__getitem__)
        return _sum_in_order(terms, simple + [term for term in ordinary if term not in places])


def _sum_in_order(terms: Terms, order: list[AffineExpr]) -> AffineExpr:
    total: AffineExpr = Constant(0)
    for term in order:
        total += term * terms[term]
    return total


def _without_divisible_parts(expr: AffineExpr) -> AffineExpr:
    """Carry out each division by a symbol that is a factor of its dividend."""
    if not isinstance(expr, Binary):
        return expr
    lhs, rhs = _without_divisible_parts(expr.lhs), _without_divisible_parts(expr.rhs)
    if expr.kind not in (ADD, MUL) and isinstance(rhs, Symbol) and (quotient := _exact_quotient(lhs, rhs)):
        return Constant(0) if expr.kind == MOD else quotient
    return OPERATORS[expr.kind](lhs, rhs)


def _exact_quotient(expr: AffineExpr, divisor: Symbol) -> AffineExpr | None:
    if not isinstance(expr, Binary):
        return ONE if expr is divisor else expr if expr is Constant(0) else None
    left, right = _exact_quotient(expr.lhs, divisor), _exact_quotient(expr.rhs, divisor)
    if expr.kind == MUL:
        return left * expr.rhs if left else expr.lhs * right if right else None
    return OPERATORS[expr.kind](left, right) if left and right and expr.kind in (ADD, MOD) else None
