"""Turns an scf.forall into a nest of scf.for.

%r = scf.forall (%i, %j) in (4, 8) shared_outs(%o = %c) {       %r = for %i = 0 to 4 iter_args(%p = %c) {
  ...                                                      =>     yield for %j = 0 to 8 iter_args(%o = %p) {
  in_parallel { parallel_insert_slice %t into %o[...] }             ...  yield insert_slice %t into %o[...]
}                                                               } }
"""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from pyopt.analysis.boxes import same_tile
from pyopt.dialects.arith.build import as_value
from pyopt.dialects.scf import build
from pyopt.dialects.scf.views import For, Forall
from pyopt.dialects.tensor import build as tensor_build
from pyopt.dialects.tensor.ops import PARALLEL_INSERT_SLICE
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Slice
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context


class Sequential(NamedTuple):
    loops: list[For]
    """Outermost first."""


def forall_to_for(context: Context, loop: Operation) -> Sequential | Refusal:
    if not isinstance(loop, Forall) or not loop.rank:
        return Refusal("not-a-loop", f"it is '{loop.name}', not an scf.forall with induction variables")
    insertions = [op for op in loop.in_parallel if isinstance(op, Slice) and op.definition is PARALLEL_INSERT_SLICE]
    for op in loop.in_parallel:
        if op not in insertions:
            return Refusal("unknown-insertion", f"its results are put together by '{op.name}'", op)

    rewriter, nest, carried = context.rewriter, [], loop.inits
    builder = rewriter.before(loop)
    ranges = zip(loop.lower_bounds, loop.upper_bounds, loop.steps, strict=True)
    for lower, upper, step in [[as_value(builder, index) for index in indices] for indices in ranges]:
        nest.append(build.for_loop(builder, lower, upper, step, carried))
        builder, carried = rewriter.before(nest[-1].body.terminator), nest[-1].iter_args
    for outer, inner in pairwise(nest):
        rewriter.set_operands(outer.body.terminator, inner.results)
    innermost = nest[-1]
    own_tiles = {op for op in _slices_of_outputs(loop) if _is_written_back(context, op, insertions)}
    for op in list(loop.body)[:-1]:
        op.detach()
        builder.insert(op)
    for op in insertions:
        at = loop.iter_args.index(op.operands[1])
        whole = innermost.yielded[at]
        innermost.set_yielded(
            at, tensor_build.insert_slice(builder, op.operands[0], whole, op.offsets, op.sizes, op.strides)
        )
    for variable, new in zip(loop.induction_variables, nest, strict=True):
        rewriter.replace_uses(variable, new.induction_variables[0])
    for shared, init, iter_arg in zip(loop.iter_args, loop.inits, innermost.iter_args, strict=True):
        rewriter.replace_uses(shared, iter_arg, own_tiles.__contains__)
        rewriter.replace_uses(shared, init)  # No iteration sees what the others write.
    _replace(context, loop, nest[0].results)
    return Sequential(nest)


def _slices_of_outputs(loop: Forall) -> list[ExtractSlice]:
    return [user for shared in loop.iter_args for user in shared.uses if isinstance(user, ExtractSlice)]


def _is_written_back(context: Context, read: ExtractSlice, insertions: list[Slice]) -> bool:
    """Whether the iteration that reads this tile also writes it, so that no other one may."""
    box = context.values.box(read)
    return any(op.operands[1] is read.source and same_tile(context.values.box(op), box) for op in insertions)


def _replace(context: Context, loop: Forall, results: list[Value]) -> None:
    for variable in loop.induction_variables:
        context.rewriter.redefine(variable)
    context.rewriter.replace(loop, results)
    context.finish_edit()
