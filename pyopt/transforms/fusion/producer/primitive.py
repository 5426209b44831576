"""The scheduling primitive `fuse_producer`."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.ir.dominance import defines_before_use
from pyopt.transforms.fusion.loops import Fused
from pyopt.transforms.fusion.producer import refusals
from pyopt.transforms.fusion.producer.planning import Request, plan_fusion
from pyopt.transforms.fusion.producer.rewriting import apply_plan
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling import as_tilable


def fuse_producer(
    context: Context, op: Operation, loop: Operation, *, recompute: bool = False, yield_shared: bool = False
) -> Fused | Refusal:
    """Compute inside `loop` the slices that it takes of the results of `op`, and the tiles of an init that `op` makes.

    A copy of the op stands where the slice is taken, or in a loop further out if it would repeat work there. Slices
    of the same tile share one copy. To go on into a loop that slices that tile again, fuse the copy into that loop.
    `recompute` allows an element to be computed more than once. The op is erased if nothing else reads it.
    Where it can, the loop yields a result that others read; under `recompute`, it does so only with `yield_shared`.
    """
    producer = as_tilable(op, context.values)
    if producer is None:
        return refusals.not_tilable(op)
    assert op.parent is not None
    if not defines_before_use(op.parent):
        return refusals.not_a_producer(loop)
    plan = plan_fusion(producer, context, Request(recompute, only=loop, yield_shared=yield_shared))
    if not plan.copies:
        return plan.refused[0] if plan.refused else refusals.not_a_producer(loop)
    return Fused(apply_plan(plan, context), loop)
