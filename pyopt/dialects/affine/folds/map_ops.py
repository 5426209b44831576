"""affine.apply, affine.min and affine.max."""

from __future__ import annotations

from pyopt.dialects.affine.folds.composition import (
    constant_results,
    dims_and_symbols,
    inputs_of,
    is_same,
    scope_of,
    shifted,
    tidied,
    with_results,
)
from pyopt.dialects.affine.folds.flattening import ONE, linear_terms
from pyopt.dialects.affine.folds.ranges import normalized
from pyopt.dialects.affine.ops import APPLY, MAX, MIN
from pyopt.dialects.affine.validity import Scope
from pyopt.dialects.affine.views import MapOp
from pyopt.dialects.rewriting import Folded, Rewriter, Rules
from pyopt.ir.affine_expr import AffineExpr, Dim, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Value
from pyopt.ir.interfaces import AppliedMap
from pyopt.ir.types import INDEX

RULES = Rules()

_MOST_MERGED_RESULTS = 32
"""Along a chain of minima each would otherwise list the results of all before it."""


def _named_operand(op: MapOp, expr: AffineExpr) -> Value | None:
    match expr:
        case Dim(position):
            return op.operands[position]
        case Symbol(position):
            return op.operands[op.map.dim_count + position]
    return None


def _reapply(op: MapOp, applied: AppliedMap, rewriter: Rewriter) -> bool:
    if is_same(applied, op.applied):
        return False
    return rewriter.replace_with_new(op, op.definition, map=applied.map, mapOperands=applied.operands)


def _has_varying_symbol(applied: AppliedMap, scope: Scope) -> bool:
    """Whether a symbol's operand is valid only as a dimension. A minimum accepts that, but affine.apply does not."""
    return any(scope.is_dim(symbol) and not scope.is_symbol(symbol) for symbol in dims_and_symbols(applied)[1])


@RULES.folder(APPLY, MIN, MAX)
def operand_or_constant(op: MapOp) -> Folded:
    if len(op.map.results) == 1 and (operand := _named_operand(op, op.map.results[0])):
        return operand
    numbers = [number for number in constant_results(op.applied) if number is not None]
    if not numbers or len(numbers) < len(op.map.results):
        return None
    return IntegerAttr(max(numbers) if op.definition is MAX else min(numbers), INDEX)


@RULES.pattern(MIN, MAX)
def single_result(op: MapOp, rewriter: Rewriter) -> bool:
    if len(op.map.results) != 1:
        return False
    applied = tidied(op.applied, scope := scope_of(op, rewriter))
    if _has_varying_symbol(applied, scope):
        return False
    return rewriter.replace_with_new(op, APPLY, map=applied.map, mapOperands=applied.operands)


@RULES.pattern(MIN, MAX)
def repeated_results(op: MapOp, rewriter: Rewriter) -> bool:
    return _reapply(op, with_results(op.applied, list(dict.fromkeys(op.map.results))), rewriter)


@RULES.pattern(MIN, MAX)
def merge_nested_extrema(op: MapOp, rewriter: Rewriter) -> bool:
    results: list[AffineExpr] = []
    inner_ops: list[MapOp] = []
    for result in op.map.results:
        operand = _named_operand(op, result)
        if operand and isinstance(inner := operand.op, MapOp) and inner.definition is op.definition:
            inner_ops.append(inner)
        else:
            results.append(result)
    if not inner_ops or len(results) + sum(len(inner.map.results) for inner in inner_ops) > _MOST_MERGED_RESULTS:
        return False
    dims, symbols = dims_and_symbols(op.applied)
    for inner in inner_ops:
        results += shifted(inner.map, len(dims), len(symbols))
        more_dims, more_symbols = dims_and_symbols(inner.applied)
        dims, symbols = dims + more_dims, symbols + more_symbols
    return _reapply(op, AppliedMap(AffineMap(len(dims), len(symbols), results), dims + symbols), rewriter)


@RULES.pattern(APPLY, MIN, MAX)
def normalize_map(op: MapOp, rewriter: Rewriter) -> bool:
    applied = normalized(op.applied, scope := scope_of(op, rewriter))
    # Another fold may have put an induction variable where only a symbol can stand, as in `s0 * s0`.
    if op.definition is APPLY and _has_varying_symbol(applied, scope):
        return rewriter.replace_with_new(op, MIN, map=applied.map, mapOperands=applied.operands)
    return _reapply(op, applied, rewriter)


@RULES.pattern(MIN, MAX)
def order_results(op: MapOp, rewriter: Rewriter) -> bool:
    """By their coefficients, so that equal minima are written alike."""
    inputs = [*inputs_of(op.map), ONE]
    rows = {}
    for result in op.map.results:
        if (terms := linear_terms(result)) is None:
            return False
        rows[result] = [terms.get(term, 0) for term in inputs]
    return _reapply(op, with_results(op.applied, sorted(op.map.results, key=rows.__getitem__)), rewriter)
