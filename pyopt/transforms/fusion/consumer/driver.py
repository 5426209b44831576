"""--fuse-consumer: offers each tiled loop all the users of its results, from the outside in."""

from __future__ import annotations

from pyopt.analysis.backward_slice import BlockEffects, SearchBudget
from pyopt.analysis.loop_writes import Insertion
from pyopt.analysis.progress import Progress
from pyopt.ir.core import Block, Operation
from pyopt.ir.dominance import defines_before_use
from pyopt.ir.elements import byte_size
from pyopt.ir.interfaces import LoopLike
from pyopt.ir.traits import Trait
from pyopt.ir.types import TensorType
from pyopt.transforms.fusion.consumer import refusals
from pyopt.transforms.fusion.consumer.options import Options
from pyopt.transforms.fusion.consumer.plan import ConsumerStep, Plan
from pyopt.transforms.fusion.consumer.planning import Request, plan_fusion
from pyopt.transforms.fusion.consumer.rewriting import apply_plan
from pyopt.transforms.fusion.loops import TiledLoop, as_tiled_loop, tiling_loops
from pyopt.transforms.fusion.report import Report
from pyopt.transforms.fusion.uses import uses_of
from pyopt.transforms.remarks import Remarks
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling import as_tilable


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    context, report = Context(remarks), Report(remarks)
    _fuse_until_done(root, options, context, report)
    if remarks.enabled:
        _explain_stopped_chains(context, report)
    report.publish(root, "no op uses a tensor that a loop makes tile by tile")
    return report.has_changes


def _fuse_until_done(scope: Operation, options: Options, context: Context, report: Report) -> None:
    """Fusing one consumer can clear the way for one that was refused, so sweep again while that may have happened."""
    budget = SearchBudget(sum(1 for _ in scope.walk()))
    sweep = _Sweep(options, context, report, budget, is_first=True)
    sweep.inside(scope, 0)
    while sweep.has_postponed or (sweep.has_fused and sweep.has_refused):
        context.invalidate()
        sweep = _Sweep(options, context, report, budget, is_first=False)
        sweep.inside(scope, 0)


class _Sweep:
    """One visit to every loop of a function."""

    def __init__(
        self, options: Options, context: Context, report: Report, budget: SearchBudget, is_first: bool
    ) -> None:
        self.budget = budget
        self.options = options
        self.context = context
        self.report = report
        self.is_first = is_first
        self.has_fused = self.has_refused = self.has_postponed = False

    def inside(self, op: Operation, depth: int) -> None:
        """`depth` counts the tiling loops directly around the regions of `op`."""
        for region in op.regions:
            for block in region.blocks:
                if nested := [op for op in block if op.regions]:
                    self._in_block(block, nested, depth)

    def _in_block(self, block: Block, nested: list[Operation], depth: int) -> None:
        loops = [loop for op in nested if (loop := as_tiled_loop(op))]
        if loops and defines_before_use(block):
            effects = BlockEffects(block, self.context.aliasing, self.context.analysis(Progress))
            request = Request(self.options, effects, depth, self.is_first, self.budget)
            for loop in loops:
                self._fuse_into(loop, request)
        if self.is_first and self.context.remarks.enabled and defines_before_use(block):
            self._explain_other_loops(nested)
        for op in nested:
            if op.parent is not block:
                continue  # It has been fused, and is visited with its loop.
            if op.has(Trait.ISOLATED):
                _fuse_until_done(op, self.options, self.context, self.report)
            else:
                is_in_nest = self.options.max_depth is not None and op in tiling_loops(op, self.context.values)
                self.inside(op, depth + 1 if is_in_nest else 0)

    def _fuse_into(self, loop: TiledLoop, request: Request) -> None:
        plan = plan_fusion(loop, self.context, request)
        # What leaves an inner loop is only a tile of a tensor that was counted when it left the outer one.
        is_outermost = not any(map(self.report.is_fused, plan.steps))
        self._record(plan)
        self.has_refused |= plan.refuses_consumer
        self.has_postponed |= plan.postpones
        if plan.steps:
            self.has_fused = True
            removed = apply_plan(plan, self.context)
            if is_outermost:
                self.context.remarks.tallies["bytes of intermediate tensors removed"] += sum(map(byte_size, removed))

    def _explain_other_loops(self, ops: list[Operation]) -> None:
        for loop in [op for op in ops if isinstance(op, LoopLike) and not isinstance(op, TiledLoop)]:
            for user, of in uses_of(loop, self.context.values).reads:
                if isinstance(of.value.type, TensorType) and as_tilable(user, self.context.values):
                    self.report.refused(user, refusals.not_a_tiled_loop(loop), key=loop)

    def _record(self, plan: Plan) -> None:
        for op, step in plan.steps.items():
            self.report.withdraw_refusals(op)
            if isinstance(step, ConsumerStep):
                self.report.fused(op, op, plan.loop)
        for op, refusal in plan.refused.items() if self.context.remarks.enabled else ():
            if self._is_worth_a_remark(op, plan.loop):
                self.report.refused(op, refusal, key=plan.loop)

    def _is_worth_a_remark(self, op: Operation, loop: Operation) -> bool:
        """Handing a result on to the loop around is part of the nest, and returning a fused op's result is no miss."""
        if op in self.context.made and not self.report.is_fused(op):
            return False  # The user has never seen it.
        if not isinstance(op, Insertion) and not op.has(Trait.TERMINATOR):
            return True
        around = loop.parent_op
        if isinstance(around, LoopLike) and op.ancestor_in(around.body) in (op, around.body.last):
            return False
        return isinstance(op, Insertion) or (self.is_first and any(value.op is loop for value in op.operands))


def _explain_stopped_chains(context: Context, report: Report) -> None:
    """An op that follows one which stopped above an inner loop was never offered to that loop. Say why it stops too."""
    for op in report.fused_ops:
        for value in op.operands if not report.is_refused(op) else ():
            while value.op in context.made and not report.is_fused(value.op) and value.op.operands:
                value = value.op.operands[0]
            producer = value.op
            if producer and producer.parent is op.parent and report.is_fused(producer) and report.is_refused(producer):
                report.refused(op, refusals.follows_refused(producer), key=producer)
                break
