"""--fuse-producer: offers each op to all the loops that use its results.

A block is read backwards, so an op is planned when all its users have found their places. Then come the blocks inside
it, where a tile may be a producer for inner loops.
"""

from __future__ import annotations

from pyopt.ir.core import Block, Operation
from pyopt.ir.dominance import defines_before_use
from pyopt.transforms.fusion.producer.options import Options
from pyopt.transforms.fusion.producer.planning import Request, plan_fusion
from pyopt.transforms.fusion.producer.post_ops import PostOps
from pyopt.transforms.fusion.producer.rewriting import apply_plan
from pyopt.transforms.fusion.report import Report
from pyopt.transforms.remarks import Remarks
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling import as_tilable


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    report = Report(remarks)
    _fuse_inside(root, options, Context(remarks), report)
    report.publish()
    return report.has_changes


def _fuse_inside(op: Operation, options: Options, context: Context, report: Report) -> None:
    for region in op.regions:
        for block in region.blocks:
            if nested := [op for op in block if op.regions and as_tilable(op, context.values) is None]:
                _fuse_from(block, options, context, report)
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
        for copy, sites in zip(apply_plan(plan, context), plan.copies, strict=True):
            report.fused(op, copy, sites[0].loop)
