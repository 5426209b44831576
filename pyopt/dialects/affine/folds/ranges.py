"""Simplifies a map by what is evident about its operands: the constant bounds and steps of affine loops."""

from __future__ import annotations

import math
from collections.abc import Hashable

from pyopt.dialects.affine.folds.composition import composed, is_same, tidied, with_results
from pyopt.dialects.affine.folds.flattening import ONE, linear_terms
from pyopt.dialects.affine.ops import APPLY
from pyopt.dialects.affine.validity import Scope
from pyopt.dialects.affine.views import For
from pyopt.dialects.rewriting import producer
from pyopt.ir.affine_expr import (
    ADD,
    FLOORDIV,
    MOD,
    MUL,
    OPERATORS,
    AffineExpr,
    Binary,
    Constant,
    Dim,
    Symbol,
    known_divisor,
)
from pyopt.ir.core import Value
from pyopt.ir.interfaces import AppliedMap, constant_of

Range = tuple[int | None, int | None]
"""The lowest and the highest value, where they are known."""


_normal_forms: set[Hashable] = set()
"""The maps that are known to need no change, each with all that mattered about its operands."""


def normalized(applied: AppliedMap, scope: Scope) -> AppliedMap:
    situation = _situation(applied, scope)
    if situation in _normal_forms:
        return applied
    whole = tidied(composed(applied, scope), scope)
    operands = _Operands(whole)
    whole = with_results(whole, [operands.simplify(result) for result in whole.map.results])
    if situation is not None and is_same(whole, applied):
        _normal_forms.add(situation)
    return whole


def _situation(applied: AppliedMap, scope: Scope) -> Hashable:
    """None where the operands give something to compose, fold or merge."""
    facts = []
    for operand in applied.operands:
        if producer(operand, APPLY) or constant_of(operand):
            return None
        loop = _loop_of(operand)
        facts.append((scope.is_symbol(operand), scope.is_dim(operand), loop and loop.properties))
    return (applied.map, *facts) if len(set(applied.operands)) == len(facts) else None


def without_dominated(applied: AppliedMap, is_max: bool) -> AppliedMap:
    """Drop the results of a minimum or maximum that another is sure to beat."""
    operands = _Operands(applied)
    ranges = {result: operands.range_of(result) for result in applied.map.results}
    # Negated, a minimum is a maximum.
    worst_and_best = {expr: found if is_max else _negated(found) for expr, found in ranges.items()}
    kept = list(ranges)
    for result in reversed(ranges):
        best = worst_and_best[result][1]
        rivals = [worst_and_best[other][0] for other in kept if other is not result]
        if best is not None and any(worst is not None and worst >= best for worst in rivals):
            kept.remove(result)
    fixed = {result: Constant(low) for result, (low, high) in ranges.items() if low is not None and low == high}
    return with_results(applied, [fixed.get(result, result) for result in kept])


def _negated(bounds: Range) -> Range:
    low, high = bounds
    return None if high is None else -high, None if low is None else -low


def _loop_of(value: Value) -> For | None:
    loop = value.argument_of.parent_op if value.argument_of is not None and value.index == 0 else None
    return loop if isinstance(loop, For) and loop.step > 0 else None


class _Operands:
    def __init__(self, applied: AppliedMap) -> None:
        self._applied = applied

    def _loop(self, expr: AffineExpr) -> For | None:
        match expr:
            case Dim(position):
                return _loop_of(self._applied.operands[position])
            case Symbol(position):
                return _loop_of(self._applied.operands[self._applied.map.dim_count + position])
        return None

    def range_of(self, expr: AffineExpr) -> Range:
        match expr:
            case Binary("mod", lhs, Constant(modulus)) if modulus > 0:
                low, high = self.range_of(lhs)
                if low is not None and high is not None and low // modulus == high // modulus:
                    return low % modulus, high % modulus
                return 0, modulus - 1
            case Binary("floordiv" | "ceildiv" as kind, lhs, Constant(divisor)) if divisor > 0:
                spare = 0 if kind == FLOORDIV else divisor - 1
                low, high = [None if end is None else (end + spare) // divisor for end in self.range_of(lhs)]
                return low, high
        terms = linear_terms(expr)
        if terms is None:
            return None, None
        low = high = terms.pop(ONE, 0)
        for term, factor in terms.items():
            least, most = self._range_of_input(term) if factor > 0 else _negated(self._range_of_input(term))
            low = None if low is None or least is None else low + least * abs(factor)
            high = None if high is None or most is None else high + most * abs(factor)
        return low, high

    def _range_of_input(self, expr: AffineExpr) -> Range:
        loop = self._loop(expr)
        if loop is None:
            return None, None
        first, end = loop.lower_bound.map.single_constant(), loop.upper_bound.map.single_constant()
        if first is None or end is None:
            return first, None if end is None else end - 1
        return first, max(end - 1 - (end - 1 - first) % loop.step, first)

    def _divisor(self, expr: AffineExpr) -> int:
        loop = self._loop(expr)
        if loop is None:
            return known_divisor(expr)
        return math.gcd(loop.step, *map(known_divisor, loop.lower_bound.map.results))

    def simplify(self, expr: AffineExpr) -> AffineExpr:
        if not isinstance(expr, Binary):
            return expr
        expr = OPERATORS[expr.kind](self.simplify(expr.lhs), self.simplify(expr.rhs))
        match expr:
            case Binary(kind, lhs, Constant(divisor)) if kind not in (ADD, MUL) and divisor > 0:
                return self._simplified_division(expr, kind, lhs, divisor)
        return expr

    def _simplified_division(self, expr: AffineExpr, kind: str, lhs: AffineExpr, divisor: int) -> AffineExpr:
        if kind == MOD:
            if self._is_below(lhs, divisor):
                return lhs
            if self._divisor(lhs) % divisor == 0:
                return Constant(0)
        else:
            low, high = self.range_of(expr)
            if low is not None and low == high:
                return Constant(low)
        if isinstance(lhs, Binary) and lhs.kind == ADD:
            for multiple, rest in ((lhs.lhs, lhs.rhs), (lhs.rhs, lhs.lhs)):
                unit = self._divisor(multiple)
                if unit and not isinstance(rest, Binary) and self._is_below(rest, unit):
                    if kind == FLOORDIV and divisor % unit == 0:
                        return multiple // divisor
                    if kind == MOD and unit % divisor == 0:
                        return rest % divisor
        return expr

    def _is_below(self, expr: AffineExpr, limit: int) -> bool:
        """Whether it lies in [0, limit)."""
        low, high = self.range_of(expr)
        return low is not None and high is not None and low >= 0 and high < limit
