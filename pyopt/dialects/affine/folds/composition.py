"""Brings a map and its operands into normal form: affine.apply composed in, constants folded, each operand once."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Final

from pyopt.dialects.affine import ops as affine
from pyopt.dialects.affine.folds.flattening import simplified
from pyopt.dialects.affine.validity import Scope, Validity
from pyopt.dialects.affine.views import MapOp
from pyopt.dialects.rewriting import Rewriter
from pyopt.ir.affine_expr import ADD, MUL, OPERATORS, AffineExpr, Binary, Constant, Dim, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import AppliedMap, constant_integer

LARGEST_COMPOSED: Final = 100
"""Nodes in one expression. Along a chain of ops they could double at each step, so composing stops here."""


def scope_of(op: Operation, rewriter: Rewriter) -> Scope:
    return rewriter.analysis(Validity).scope_of(op.parent)


def dims_and_symbols(applied: AppliedMap) -> tuple[list[Value], list[Value]]:
    return list(applied.operands[: applied.map.dim_count]), list(applied.operands[applied.map.dim_count :])


def inputs_of(map_: AffineMap) -> list[AffineExpr]:
    return [*map(Dim, range(map_.dim_count)), *map(Symbol, range(map_.symbol_count))]


def with_results(applied: AppliedMap, results: Sequence[AffineExpr]) -> AppliedMap:
    return AppliedMap(AffineMap(applied.map.dim_count, applied.map.symbol_count, results), applied.operands)


def is_same(first: AppliedMap, second: AppliedMap) -> bool:
    return first.map is second.map and list(first.operands) == list(second.operands)


def shifted(map_: AffineMap, dim_count: int, symbol_count: int) -> list[AffineExpr]:
    """Its results, as they read when its inputs follow that many others."""
    dims = [Dim(dim_count + position) for position in range(map_.dim_count)]
    symbols = [Symbol(symbol_count + position) for position in range(map_.symbol_count)]
    return [result.replace(dims, symbols) for result in map_.results]


def composed(applied: AppliedMap, scope: Scope) -> AppliedMap:
    """Put the expression of each operand that is an affine.apply in its place, and simplify."""
    dims, symbols = dims_and_symbols(applied)
    results = list(applied.map.results)
    done: set[AffineExpr] = set()
    while (found := _next_apply(dims, symbols, done)) and len(done) < LARGEST_COMPOSED:
        place, op = found
        done.add(place)
        if _size(op.map.results[0]) > LARGEST_COMPOSED:
            continue
        inner = tidied(op.applied, scope)
        [replacement] = shifted(inner.map, len(dims), len(symbols))
        substituted = [_substitute(result, place, replacement) for result in results]
        if all(new is old or _is_acceptable(new) for new, old in zip(substituted, results, strict=True)):
            more_dims, more_symbols = dims_and_symbols(inner)
            results, dims, symbols = substituted, dims + more_dims, symbols + more_symbols
    whole = tidied(AppliedMap(AffineMap(len(dims), len(symbols), results), dims + symbols), scope)
    input_count = max(whole.map.dim_count, whole.map.symbol_count)
    return with_results(whole, [simplified(result, input_count) for result in whole.map.results])


def _next_apply(dims: list[Value], symbols: list[Value], done: set[AffineExpr]) -> tuple[AffineExpr, MapOp] | None:
    kinds: list[tuple[Callable[[int], AffineExpr], list[Value]]] = [(Dim, dims), (Symbol, symbols)]
    for kind, values in kinds:
        for position, value in enumerate(values):
            if isinstance(op := value.op, MapOp) and op.definition is affine.APPLY and kind(position) not in done:
                return kind(position), op
    return None


def _substitute(expr: AffineExpr, old: AffineExpr, new: AffineExpr) -> AffineExpr:
    if not isinstance(expr, Binary):
        return new if expr is old else expr
    lhs, rhs = _substitute(expr.lhs, old, new), _substitute(expr.rhs, old, new)
    return expr if lhs is expr.lhs and rhs is expr.rhs else OPERATORS[expr.kind](lhs, rhs)


@functools.cache
def _size(expr: AffineExpr) -> int:
    return 1 + _size(expr.lhs) + _size(expr.rhs) if isinstance(expr, Binary) else 1


def _is_acceptable(expr: AffineExpr) -> bool:
    return _size(expr) <= LARGEST_COMPOSED and _is_affine(expr)


def _is_affine(expr: AffineExpr) -> bool:
    """Whether it can be written: no dimension multiplies another, or divides anything."""
    return all(
        part.kind == ADD or part.rhs.is_symbolic or (part.kind == MUL and part.lhs.is_symbolic)
        for part in expr.walk()
        if isinstance(part, Binary)
    )


def tidied(applied: AppliedMap, scope: Scope) -> AppliedMap:
    """Make symbols of the operands that may be, fold constant ones, and drop those that repeat or are unused."""
    if not applied.operands:
        return applied
    count = applied.map.dim_count
    inputs = list(enumerate(applied.operands))
    promoted = [(at, value) for at, value in inputs[:count] if scope.is_symbol(value)]
    demoted = [(at, value) for at, value in inputs[count:] if not scope.is_symbol(value) and scope.is_dim(value)]
    dims, symbols = [item for item in inputs[:count] if not scope.is_symbol(item[1])], inputs[count:] + promoted
    if demoted:
        found = _renumbered(applied.map, dims + demoted, [item for item in symbols if item not in demoted])
        if all(map(_is_affine, found.map.results)):
            return found
    return _renumbered(applied.map, dims, symbols)


def _renumbered(map_: AffineMap, dims: list[tuple[int, Value]], symbols: list[tuple[int, Value]]) -> AppliedMap:
    """Each operand comes with its position among the inputs of `map_`."""
    used = _used_inputs(map_)
    replacements: list[AffineExpr] = [Constant(0)] * map_.input_count
    new_dims: dict[Value, AffineExpr] = {}
    new_symbols: dict[Value, AffineExpr] = {}
    for at, value in dims:
        if at in used:
            replacements[at] = new_dims.setdefault(value, Dim(len(new_dims)))
    for at, value in symbols:
        if (number := constant_integer(value)) is not None:
            replacements[at] = Constant(number)
        elif at in used:
            replacements[at] = new_symbols.setdefault(value, Symbol(len(new_symbols)))
    new_map = _replaced(map_, tuple(replacements), len(new_dims), len(new_symbols))
    return AppliedMap(new_map, [*new_dims, *new_symbols])


@functools.cache
def _used_inputs(map_: AffineMap) -> set[int]:
    used = {position for result in map_.results for position in result.dims()}
    return used | {map_.dim_count + position for result in map_.results for position in result.symbols()}


@functools.cache
def _replaced(map_: AffineMap, inputs: tuple[AffineExpr, ...], dim_count: int, symbol_count: int) -> AffineMap:
    dims, symbols = inputs[: map_.dim_count], inputs[map_.dim_count :]
    return AffineMap(dim_count, symbol_count, [result.replace(dims, symbols) for result in map_.results])


def constant_results(applied: AppliedMap) -> list[int | None]:
    """For each result, its value if the constant operands settle it."""
    map_ = applied.map
    numbers = [constant_integer(operand) for operand in applied.operands]
    if numbers.count(None) < len(numbers):
        known = [old if n is None else Constant(n) for old, n in zip(inputs_of(map_), numbers, strict=True)]
        map_ = _replaced(map_, tuple(known), map_.dim_count, map_.symbol_count)
    return [result.value if isinstance(result, Constant) else None for result in map_.results]
