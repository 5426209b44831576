"""--fuse-consumer: computes the users of a tiled loop's results inside the loop, tile by tile.

    %r = for %i iter_args(%o = %e) {              %s = for %i iter_args(%o = %e) {
      %tile = matmul ...                            %tile = matmul ...
      yield insert_slice %tile into %o[%i]    =>    %sum = add %tile, extract_slice %b[%i]
    }                                               yield insert_slice %sum into %o[%i]
    %s = add %r, %b                               }

It works one loop at a time, from the outside in. `planning` decides for all of a loop's consumers, reading only, and
`rewriting` moves them. A consumer that has entered a loop may then follow an inner loop, and is planned again there.
"""

from __future__ import annotations

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.backward_slice import BlockEffects
from pyopt.analysis.index_values import IndexValues
from pyopt.analysis.size_ties import SizeTies
from pyopt.ir.core import Block, Operation
from pyopt.ir.dominance import defines_before_use
from pyopt.ir.traits import Trait
from pyopt.transforms.fuse_consumer.options import Options as Options
from pyopt.transforms.fuse_consumer.planning import Surroundings, plan_fusion
from pyopt.transforms.fuse_consumer.report import Report
from pyopt.transforms.fuse_consumer.rewriting import apply_plan
from pyopt.transforms.fuse_consumer.tiled_loop import as_tiled_loop, tiling_loops
from pyopt.transforms.remarks import Remarks


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    report = Report(remarks)
    _fuse_until_done(root, options, report)
    report.publish()
    return report.has_changes


def _fuse_until_done(scope: Operation, options: Options, report: Report) -> None:
    """Fusing one consumer can clear the way for one that was refused, so sweep again while that may have happened."""
    sweep = _Sweep(options, report, is_first=True)
    sweep.inside(scope, None, 0)
    while sweep.has_postponed or (sweep.has_fused and sweep.has_refused):
        sweep = _Sweep(options, report, is_first=False)
        sweep.inside(scope, None, 0)


class _Sweep:
    """One visit to every loop of a function."""

    def __init__(self, options: Options, report: Report, is_first: bool) -> None:
        self.options = options
        self.report = report
        self.is_first = is_first
        self.values = IndexValues()
        self.has_fused = self.has_refused = self.has_postponed = False

    def inside(self, op: Operation, ties: SizeTies | None, depth: int) -> None:
        """`depth` counts the tiling loops directly around the regions of `op`."""
        for region in op.regions:
            for block in region.blocks:
                if nested := [op for op in block if op.regions]:
                    self._in_block(block, nested, SizeTies(block, self.values, ties), depth)

    def _in_block(self, block: Block, nested: list[Operation], ties: SizeTies, depth: int) -> None:
        loops = [loop for op in nested if (loop := as_tiled_loop(op))]
        if loops and defines_before_use(block):
            effects = BlockEffects(block, Aliasing())
            around = Surroundings(self.options, self.values, ties, effects, depth, self.is_first, self.report.made)
            for loop in loops:
                plan = plan_fusion(loop, around)
                self.report.record(plan, self.is_first)
                self.has_refused |= plan.refuses_consumer
                self.has_postponed |= plan.postpones
                if plan.steps:
                    self.report.removed(plan, apply_plan(plan, around))
                    self.has_fused = True
        for op in nested:
            if op.parent is not block:
                continue  # It has been fused, and is visited with its loop.
            if op.has(Trait.ISOLATED):
                _fuse_until_done(op, self.options, self.report)
            else:
                is_in_nest = self.options.max_depth is not None and op in tiling_loops(op, self.values)
                self.inside(op, ties, depth + 1 if is_in_nest else 0)
