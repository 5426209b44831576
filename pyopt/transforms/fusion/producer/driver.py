"""--fuse-producer: offers each op to all the loops that use its results.

A block is read backwards, so an op is planned when all its users have found their places. Then come the blocks inside
it, where a tile may be a producer for inner loops.
"""

from __future__ import annotations

from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.core import Block, Operation
from pyopt.ir.dominance import defines_before_use
from pyopt.ir.interfaces import LoopLike
from pyopt.transforms.fusion.producer import refusals
from pyopt.transforms.fusion.producer.options import Options
from pyopt.transforms.fusion.producer.planning import Request, plan_fusion
from pyopt.transforms.fusion.producer.post_ops import PostOps
from pyopt.transforms.fusion.producer.rewriting import apply_plan
from pyopt.transforms.fusion.report import Report
from pyopt.transforms.fusion.uses import ops_between, uses_of
from pyopt.transforms.remarks import Remarks
from pyopt.transforms.scheduling.context import Context, is_plumbing
from pyopt.transforms.tiling import as_tilable
from pyopt.transforms.tiling.reshapes import as_reshape


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    report = Report(remarks)
    _fuse_inside(root, options, Context(remarks), report)
    report.publish(root, "no loop takes a slice of a tensor that a Linalg op makes, or starts from one")
    return report.has_changes


def _fuse_inside(op: Operation, options: Options, context: Context, report: Report) -> None:
    for region in op.regions:
        for block in region.blocks:
            if nested := [op for op in block if op.regions and as_tilable(op, context.values) is None]:
                _fuse_from(block, options, context, report)
                if context.remarks.enabled:
                    _explain_untilable(block, context, report)
                for owner in nested:
                    _fuse_inside(owner, options, context, report)


def _fuse_from(block: Block, options: Options, context: Context, report: Report) -> None:
    ops = [op for op in block if as_tilable(op, context.values)]
    if not ops or not defines_before_use(block):
        return
    post_ops = PostOps(block, context)
    request = Request(options.recompute, post_ops=None if options.post_ops else post_ops)
    for op in reversed(ops):
        producer = as_tilable(op, context.values)
        assert producer is not None
        plan = plan_fusion(producer, context, request)
        for refusal in plan.refused:
            report.refused(op, refusal, key=(refusal.code, refusal.blocker))
        for made, copy in zip(apply_plan(plan, context), plan.copies, strict=True):
            report.fused(op, made, copy.loop)


def _explain_untilable(block: Block, context: Context, report: Report) -> None:
    """A loop may also take slices of what an op of another kind makes. Those of another loop are for --fuse-loops."""
    for op in block if defines_before_use(block) else ():
        if not (is_plumbing(op) or as_reshape(op) or isinstance(op, LoopLike) or as_tilable(op, context.values)):
            reads = uses_of(op, context.values).reads
            slices = [user for user, of in reads if isinstance(user, ExtractSlice) and user.source is of.value]
            if any(isinstance(around, LoopLike) for read in slices for around in ops_between(op, read) or ()):
                report.refused(op, refusals.not_tilable(op), key=None)
