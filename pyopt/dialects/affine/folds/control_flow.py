"""The bounds of affine loops, and the conditions of affine.if."""

from __future__ import annotations

from pyopt.dialects.affine import ops as affine
from pyopt.dialects.affine.folds.composition import composed, constant_results, is_same, scope_of, tidied
from pyopt.dialects.affine.folds.ranges import normalized, without_dominated
from pyopt.dialects.affine.views import For, If, Parallel
from pyopt.dialects.rewriting import Folded, Rewriter, Rules, holds_only_terminator, producer
from pyopt.dialects.scf.folds.branches import drop_empty_else
from pyopt.ir.affine_expr import Constant
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.core import Value
from pyopt.ir.interfaces import AppliedMap

RULES = Rules()


@RULES.pattern(affine.FOR)
def normalize_bounds(op: For, rewriter: Rewriter) -> bool:
    changed = False
    for side, old in (("lower", op.lower_bound), ("upper", op.upper_bound)):
        if old.map.single_constant() is not None and not old.operands:
            continue
        numbers = [number for number in constant_results(old) if number is not None]
        if numbers and len(numbers) == len(old.map.results):
            new = AppliedMap(AffineMap(0, 0, [max(numbers) if side == "lower" else min(numbers)]), [])
        else:
            new = without_dominated(normalized(old, scope_of(op, rewriter)), is_max=side == "lower")
        if not is_same(old, new):
            op.set_property(f"{side}BoundMap", new.map)
            op.set_operand_group(f"{side}BoundOperands", new.operands)
            rewriter.release(old.operands)
            changed = rewriter.changed(op)
    return changed


def _trip_count(op: For) -> int | None:
    first, end = op.lower_bound.map.single_constant(), op.upper_bound.map.single_constant()
    return None if first is None or end is None or op.step <= 0 else max(-((first - end) // op.step), 0)


@RULES.folder(affine.FOR)
def results_without_running(op: For) -> Folded:
    """Where the loop never runs, or its body only hands values on."""
    if not op.results:
        return None
    trips, inits, body = _trip_count(op), op.inits, op.body
    if trips == 0 or (holds_only_terminator(body) and op.yielded == op.iter_args):
        return inits
    if trips is None or not holds_only_terminator(body) or op.induction_variable in op.yielded:
        return None
    results: list[Value] = []
    for iter_arg, value in zip(op.iter_args, op.yielded, strict=True):
        if value.argument_of is body and value is not iter_arg and trips > 1:
            return None
        results.append(inits[value.index - 1] if value.argument_of is body else value)
    return results


@RULES.pattern(affine.PARALLEL)
def normalize_parallel_bounds(op: Parallel, rewriter: Rewriter) -> bool:
    scope, old = scope_of(op, rewriter), [op.all_bounds("lower"), op.all_bounds("upper")]
    lower, upper = [tidied(composed(bounds, scope), scope) for bounds in old]
    if is_same(lower, old[0]) and is_same(upper, old[1]):
        return False
    op.set_property("lowerBoundsMap", lower.map)
    op.set_property("upperBoundsMap", upper.map)
    op.set_operands([*lower.operands, *upper.operands])
    return rewriter.changed(op)


@RULES.pattern(affine.IF)
def normalize_condition(op: If, rewriter: Rewriter) -> bool:
    condition, scope = op.condition, scope_of(op, rewriter)
    exprs, kinds = zip(*condition.constraints, strict=True)
    old = AppliedMap(AffineMap(condition.dim_count, condition.symbol_count, exprs), list(op.operands))
    new = tidied(composed(old, scope) if any(producer(value, affine.APPLY) for value in old.operands) else old, scope)
    if is_same(old, new):
        return False
    constraints = zip(new.map.results, kinds, strict=True)
    op.set_property("condition", IntegerSet(new.map.dim_count, new.map.symbol_count, constraints))
    op.set_operands(new.operands)
    rewriter.release(old.operands)
    return rewriter.changed(op)


RULES.pattern(affine.IF)(drop_empty_else)


@RULES.pattern(affine.IF)
def trivial_condition(op: If, rewriter: Rewriter) -> bool:
    """Only `0 == 0` and `1 == 0`, the ways in which MLIR writes the full and the empty set."""
    match op.condition.constraints:
        case [(Constant(0 | 1 as number), True)]:
            block = op.else_block if number else op.then_block
            return rewriter.replace(op, rewriter.inline(block, op) if block else [])
    return False
