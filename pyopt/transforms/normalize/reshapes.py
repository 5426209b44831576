"""--propagate-reshapes: splits the loops of a linalg.generic so that no reshape parts it from an op it could fuse with.

    %c = matmul ... : tensor<32x8xf32>                     %c = generic ... : tensor<2x16x8xf32>
    %e = expand_shape %c : tensor<2x16x8xf32>        =>    %r = tanh ins(%c)
    %r = tanh ins(%e)

Loops are only ever split, so the pass ends. A reshape that hinders no fusion costs nothing at run time, and stays.
--tile-and-fuse merges the loops of each group again where it can.
"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.linalg.views import Generic, LinalgOp
from pyopt.dialects.shaped.reshapes import Reassociation, Regrouping
from pyopt.ir.affine_expr import Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Operation, Value
from pyopt.transforms import NoOptions
from pyopt.transforms.normalize.generics import generics_in
from pyopt.transforms.normalize.reshaping import (
    before_reshapes,
    can_compute,
    can_split,
    common_groups,
    fold_reshape,
    split_loops,
)
from pyopt.transforms.remarks import Refusal, Remarks
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.structured import on_tensors, only_moves, read_operands, reads_each_once
from pyopt.transforms.unused import erase_unused


def run(root: Operation, options: NoOptions, remarks: Remarks) -> bool:
    context, changed = Context(remarks), False
    for first in generics_in(root):
        pending = [first]
        while pending:
            op = pending[-1]
            split = next(filter(None, (_align(context, op, at) for at, _ in read_operands(op))), None)
            if split is None:
                pending.pop()
            else:
                changed = True
                pending += [] if split is op else [split]
    if changed:
        erase_unused(root)
    return changed


def _align(context: Context, consumer: Generic, at: int) -> Generic | None:
    """Make one input of the consumer agree with its producer. Gives whichever of the two was split for that."""
    operand, indexing = consumer.operands[at], consumer.indexing_maps[at]
    source = before_reshapes(operand)
    producer = source.op
    if source is operand or not on_tensors(producer) or not isinstance(producer, Generic):
        return None
    groups = common_groups(context.values.shape(source), context.values.shape(operand))
    if groups is None or producer.parent is not consumer.parent:
        return None
    merged, split = groups
    is_passed_on = _has_one_path(source, operand)
    if any(len(group) > 1 for group in merged):
        op, indexing_there, finer, groups_there = consumer, indexing, source, merged
        is_passed_on &= len(operand.uses) == 1
        if any(len(group) > 1 for group in split):
            return None
    else:
        op, finer, groups_there = producer, operand, split
        indexing_there = producer.indexing_maps[producer.input_count + source.index]
    loops = _loops_along(indexing_there, groups_there)
    is_foldable = only_moves(producer) and (op is consumer or is_passed_on)
    if not loops or not (
        is_foldable or (is_passed_on and _could_fuse(consumer, at, merged if op is consumer else None))
    ):
        return None
    if not can_split(op, list(loops)):
        reason = "a loop that the reshape splits is part of a compound subscript, or writes a part of a larger tensor"
        context.remarks.missed("reshaped", op, Refusal("cannot-split-loop", reason, operand.op, "the reshape"))
        return None
    tiles = context.tiles_before(op)
    if op is producer and not all(can_compute(tiles, size) for size in context.values.shape(finer)):
        return None
    context.remarks.applied("reshaped", op, "to have the loops of the op across the reshape")
    sizes = tiles.sizes_of(finer)
    split_loops(context, op, {loop: [sizes[dim] for dim in group] for loop, group in loops.items()})
    if op is producer and isinstance(reshape := consumer.operands[at].op, Regrouping):
        fold_reshape(context, reshape)
    return op


def _has_one_path(source: Value, reshaped: Value) -> bool:
    """Whether `source` has no users but through `reshaped`."""
    while reshaped is not source and reshaped.op is not None:
        reshaped = reshaped.op.operands[0]
        if len(reshaped.uses) > 1:
            return False
    return True


def _loops_along(indexing: AffineMap, groups: Reassociation) -> dict[int, Sequence[int]] | None:
    """For each loop that is to be split, the dimensions of the finer shape that it covers."""
    if len(groups) != len(indexing.results):
        return None
    wanted = [(subscript, group) for subscript, group in zip(indexing.results, groups, strict=True) if len(group) > 1]
    loops = {subscript.position: group for subscript, group in wanted if isinstance(subscript, Dim)}
    return loops if len(loops) == len(wanted) else None


def _could_fuse(consumer: LinalgOp, at: int, merged: Reassociation | None) -> bool:
    """An op that reads its input many times shares only loops over whole matrices with its producer."""
    if reads_each_once(consumer, at):
        return not only_moves(consumer)
    subscripts = consumer.indexing_maps[at].results
    split = [subscripts[dim] for dim, group in enumerate(merged or ()) if len(group) > 1]
    return bool(split) and all(loop in indexing.results for loop in split for indexing in consumer.indexing_maps)
