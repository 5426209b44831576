"""The scheduling primitives `fuse_consumer` and `fuse_consumers`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pyopt.analysis.backward_slice import BlockEffects
from pyopt.analysis.progress import Progress
from pyopt.ir.core import Operation
from pyopt.ir.dominance import defines_before_use
from pyopt.transforms.fusion.consumer import refusals
from pyopt.transforms.fusion.consumer.options import Options
from pyopt.transforms.fusion.consumer.plan import Plan
from pyopt.transforms.fusion.consumer.planning import Request, plan_fusion
from pyopt.transforms.fusion.consumer.rewriting import apply_plan
from pyopt.transforms.fusion.loops import Fused, TiledLoop, as_tiled_loop
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling.reshapes import as_reshape


def fuse_consumer(context: Context, op: Operation, loop: Operation, *, depth: int | None = None) -> Fused | Refusal:
    """Move `op`, which uses a result of `loop`, into that loop, and on into inner loops as far as that is legal.

    `depth` limits the number of loops that it enters. The op itself is moved, so a handle to it stays valid.
    """
    return fuse_consumers(context, [op], loop, depth=depth)


def fuse_consumers(
    context: Context, ops: Sequence[Operation], loop: Operation, *, depth: int | None = None
) -> Fused | Refusal:
    """The same for several ops, which may use each other. Either all of them enter `loop`, or none does."""
    tiled = as_tiled_loop(loop)
    if tiled is None:
        return refusals.not_a_tiled_loop(loop)
    assert loop.parent is not None
    for op in ops:
        if op.parent is not loop.parent:
            return refusals.in_other_block(op, loop)
        if not loop.is_before(op) or not defines_before_use(loop.parent):
            return refusals.not_a_consumer(loop)
    options = Options(max_depth=depth)
    plan = _plan(context, ops, tiled, options, 0)
    for op in ops:
        if op not in plan.steps:
            return plan.refused.get(op) or refusals.not_a_consumer(loop)
    _enter(context, ops, plan, options, 1)
    return Fused(list(ops), loop)


def _plan(context: Context, ops: Sequence[Operation], loop: TiledLoop, options: Options, depth: int) -> Plan:
    last = max(ops, key=lambda op: op.position, default=loop)
    effects = BlockEffects(_ops_from(loop, last), context.aliasing, context.analysis(Progress))
    return plan_fusion(loop, context, Request(options, effects, depth, only=set(ops)))


def _enter(context: Context, ops: Sequence[Operation], plan: Plan, options: Options, depth: int) -> None:
    """Apply the plan, and offer the ops to the loops inside the one that they have entered."""
    apply_plan(plan, context)
    body = plan.loop.body
    for inner in dict.fromkeys([loop for op in ops for loop in _loops_feeding(op) if loop.parent is body]):
        waiting = [op for op in ops if op.parent is body and inner.is_before(op)]
        deeper = _plan(context, waiting, inner, options, depth)
        if deeper.steps:
            _enter(context, [op for op in waiting if op in deeper.steps], deeper, options, depth + 1)


def _loops_feeding(op: Operation) -> Iterator[TiledLoop]:
    for value in op.operands:
        while reshape := as_reshape(value.op):
            value = reshape.operands[0]
        if loop := as_tiled_loop(value.op):
            yield loop


def _ops_from(first: Operation, last: Operation) -> Iterator[Operation]:
    op: Operation | None = first
    while op is not None and not last.is_before(op):
        yield op
        op = op.next
