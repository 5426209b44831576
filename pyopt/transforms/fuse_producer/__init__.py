"""--fuse-producer: computes a slice of a Linalg op's result inside the loop that extracts it.

    %e = exp %a                                  for %i iter_args(%o = %c) {
    %z = fill 0 outs(%c)                           %e = exp (extract_slice %a[%i])
    for %i iter_args(%o = %z) {            =>      %z = fill 0 outs(extract_slice %o[%i])
      ... extract_slice %e[%i] ...                 ... %e ...
      ... extract_slice %o[%i] ...                 ... %z ...
    }                                            }

A block is read backwards, so an op is planned when all its users have found their places. Then come the blocks inside
it, where a tile may be a producer for inner loops. `planning` decides for one op, reading only: `sliced` for the slices
of its results, and `carried` for the loops that start from one. `rewriting` makes the copies.
"""

from __future__ import annotations

from pyopt.analysis.index_values import IndexValues
from pyopt.analysis.size_ties import SizeTies
from pyopt.ir.core import Block, Operation
from pyopt.ir.dominance import defines_before_use
from pyopt.ir.traits import Trait
from pyopt.transforms.fuse_producer.options import Options as Options
from pyopt.transforms.fuse_producer.planning import Surroundings, plan_fusion
from pyopt.transforms.fuse_producer.post_ops import PostOps
from pyopt.transforms.fuse_producer.report import Report
from pyopt.transforms.fuse_producer.rewriting import apply_plan
from pyopt.transforms.remarks import Remarks
from pyopt.transforms.tiling import as_tilable
from pyopt.transforms.tiling.editor import Editor


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    fuser = _Fuser(options, Report(remarks))
    fuser.inside(root, None)
    fuser.editor.erase_unused()
    fuser.report.publish()
    return fuser.report.has_changes


class _Fuser:
    def __init__(self, options: Options, report: Report) -> None:
        self.options = options
        self.report = report
        self.values = IndexValues()
        self.made: set[Operation] = set()
        self.editor = Editor(self.values, self.made)

    def inside(self, op: Operation, around: SizeTies | None) -> None:
        for region in op.regions:
            for block in region.blocks:
                if nested := [op for op in block if op.regions and as_tilable(op, self.values) is None]:
                    ties = SizeTies(block, self.values, None if op.has(Trait.ISOLATED) else around)
                    self._in_block(block, ties)
                    for owner in nested:
                        self.inside(owner, ties)

    def _in_block(self, block: Block, ties: SizeTies) -> None:
        producers = [tilable for op in block if (tilable := as_tilable(op, self.values))]
        if not producers or not defines_before_use(block):
            return
        around = Surroundings(self.options, ties, PostOps(block, self.values, ties), self.made)
        for producer in reversed(producers):
            plan = plan_fusion(producer, around)
            self.report.record(plan, apply_plan(plan, self.editor))
