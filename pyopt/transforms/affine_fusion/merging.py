"""Carries out a `Merge`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects.affine import build as affine_build
from pyopt.dialects.affine import ops as affine
from pyopt.dialects.affine.folds.accesses import normalize_subscripts
from pyopt.dialects.affine.folds.composition import dims_and_symbols, shifted, with_results
from pyopt.dialects.affine.folds.control_flow import normalize_bounds, normalize_condition
from pyopt.dialects.affine.views import For, If, Subscripted
from pyopt.dialects.rewriting import Rewriter
from pyopt.ir.affine_expr import Dim
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import AppliedMap
from pyopt.transforms.affine_fusion.planning import Merge, has_total_bounds


class _Guard(NamedTuple):
    """Holds where the merged loop's variable is at least `bound`, or else where it is below it."""

    bound: AppliedMap
    is_lower: bool


def merge_loops(merge: Merge, rewriter: Rewriter) -> None:
    """The first loop takes the place of the second, and the second's body."""
    loop, second = merge.first, merge.second
    rewriter.move_before(loop, second)
    for op in reversed(merge.postponed):
        rewriter.move_after(op, second)

    # The loop that starts later, or ends sooner, keeps that bound as a guard.
    guards: dict[For, list[_Guard]] = {loop: [], second: []}
    for side, excess, own, other in (
        ("lower", -merge.later_start, loop.lower_bound, second.lower_bound),
        ("upper", merge.later_end, loop.upper_bound, second.upper_bound),
    ):
        other = with_results(other, [result + merge.shift for result in other.map.results])
        if excess > 0:
            guards[loop].append(_Guard(own, side == "lower"))
            loop.set_property(f"{side}BoundMap", other.map)
            loop.set_operand_group(f"{side}BoundOperands", other.operands)
        elif excess < 0:
            guards[second].append(_Guard(other, side == "lower"))
    rewriter.redefine(loop.induction_variable)
    for guarded, tests in guards.items():
        if tests:
            _guard_body(guarded, tests, loop, rewriter)
    _append_body(loop, second, merge.shift, rewriter)


def _guard_body(loop: For, guards: Sequence[_Guard], merged: For, rewriter: Rewriter) -> None:
    """The branch goes as deep as it can, so that the inner loops stay in plain view and can merge in their turn."""
    ops = [op for op in loop.body if op is not loop.body.terminator]
    if not loop.results and all(isinstance(op, For) and not op.results and has_total_bounds(op) for op in ops):
        for inner in ops:
            assert isinstance(inner, For)
            _guard_body(inner, guards, merged, rewriter)
        return
    end = loop.body.terminator
    branch = _branch(end, guards, merged, rewriter)
    if loop.results and branch.else_block is not None:
        affine_build.yield_op(rewriter.at_end(branch.then_block, end.location), end.operands)
        affine_build.yield_op(rewriter.at_end(branch.else_block, end.location), loop.iter_args)
        end.set_operands(branch.results)
    for op in ops:
        rewriter.move_before(op, branch.then_block.terminator)


def _branch(end: Operation, guards: Sequence[_Guard], merged: For, rewriter: Rewriter) -> If:
    dims, constraints = [merged.induction_variable], []
    symbols: list[Value] = []
    for bound, is_lower in guards:
        own_dims, own_symbols = dims_and_symbols(bound)
        for limit in shifted(bound.map, len(dims), len(symbols)):
            constraints.append((Dim(0) - limit if is_lower else limit - 1 - Dim(0), False))
        dims += own_dims
        symbols += own_symbols
    condition = IntegerSet(len(dims), len(symbols), constraints)
    return affine_build.if_op(rewriter.before(end), condition, dims + symbols, [each.type for each in end.operands])


def _append_body(loop: For, second: For, shift: int, rewriter: Rewriter) -> None:
    end, variable = loop.body.terminator, loop.induction_variable
    if shift and second.induction_variable.uses:
        variable = affine_build.apply(rewriter.before(end), AffineMap(1, 0, [Dim(0) - shift]), [variable])
    carried = [loop.add_carried(init) for init in second.inits]
    yielded = rewriter.inline(second.body, end, [variable, *(iter_arg for iter_arg, _ in carried)])
    end.set_operands(end.operands[: len(end.operands) - len(yielded)] + yielded)
    rewriter.hand_over(second, loop)
    rewriter.replace(second, [result for _, result in carried])
    if variable.op is not None and variable.op.definition is affine.APPLY:
        for user in variable.users:
            if isinstance(user, Subscripted):
                normalize_subscripts(user, rewriter)
            elif isinstance(user, For):
                normalize_bounds(user, rewriter)
            elif isinstance(user, If):
                normalize_condition(user, rewriter)
