"""--fuse-loops: merges each loop into an earlier one of its block with the same range, and then the loops in those."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from pyopt.analysis.backward_slice import BlockEffects, SearchBudget
from pyopt.analysis.progress import Progress
from pyopt.dialects.scf.views import Forall
from pyopt.ir.core import Block, Operation
from pyopt.ir.dominance import defines_before_use
from pyopt.ir.elements import byte_size
from pyopt.ir.traits import Trait
from pyopt.transforms.fusion.loops import TiledLoop, size_ties_around
from pyopt.transforms.fusion.merging.planning import Plan, plan_merge
from pyopt.transforms.fusion.merging.rewriting import apply_merge
from pyopt.transforms.fusion.uses import origin_of
from pyopt.transforms.remarks import Refusal, Remarks
from pyopt.transforms.scheduling.context import Context


class Options(NamedTuple):
    siblings: bool = True
    noalias_args: bool = False


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    merger = _Merger(
        Context(remarks, noalias_args=options.noalias_args), options, SearchBudget(sum(1 for _ in root.walk()))
    )
    pending = [root]
    while pending:
        owner = pending.pop()
        for block in [block for region in owner.regions for block in region.blocks]:
            merger.merge_in(block)
            pending += [op for op in reversed(block) if op.regions and not op.has(Trait.OPAQUE)]
    if not merger.has_candidates:
        remarks.missed("fused", root, Refusal("no-two-loops", "no block holds two scf.for or scf.forall to merge"))
    return merger.has_merged


class _Merger:
    def __init__(self, context: Context, options: Options, budget: SearchBudget) -> None:
        self.context = context
        self.options = options
        self.budget = budget
        self.has_candidates = self.has_merged = False

    def merge_in(self, block: Block) -> None:
        loops = [op for op in block if isinstance(op, TiledLoop)]
        if len(loops) < 2 or not defines_before_use(block):
            return
        self.has_candidates = True
        effects = BlockEffects(block, self.context.aliasing, self.context.analysis(Progress))
        latest = {self._range_of(loops[0]): loops[0]}
        previous = loops[0]
        for loop in loops[1:]:
            key = self._range_of(loop)
            plan = self._best_plan(loop, latest.get(key), previous, effects)
            if isinstance(plan, Refusal):
                self.context.remarks.missed("fused", loop, plan)
                latest[key] = previous = loop
            else:
                self._apply(plan)

    def _range_of(self, loop: TiledLoop) -> Hashable:
        """Loops that can be merged have equal ones."""
        ties = size_ties_around(loop, self.context)
        ends = [ties.simplify(end, loop) for each in self.context.values.ranges(loop) or () for end in each]
        return loop.definition, loop.mapping if isinstance(loop, Forall) else None, *ends

    def _best_plan(
        self, loop: TiledLoop, sibling: TiledLoop | None, previous: TiledLoop, effects: BlockEffects
    ) -> Plan | Refusal:
        """Try the last loop that feeds it, and then the last with its range. The first refusal says the most."""
        assert loop.parent is not None
        makers = [origin_of(value, loop.parent).result.op for op in loop.walk() for value in op.operands]
        feeders = [op for op in makers if isinstance(op, TiledLoop) and op.parent is loop.parent]
        candidates = [max(feeders, key=lambda op: op.position)] if feeders else []
        if self.options.siblings and (sibling or not candidates):
            candidates.append(sibling or previous)
        refusals = []
        for candidate in dict.fromkeys(candidates):
            plan = plan_merge(self.context, candidate, loop, effects, self.budget)
            if not isinstance(plan, Refusal):
                return plan
            refusals.append(plan)
        unfed = Refusal("no-producer-loop", "it reads no result of an earlier loop", remedy="use siblings=true")
        return refusals[0] if refusals else unfed

    def _apply(self, plan: Plan) -> None:
        remarks, (first, second, *_) = self.context.remarks, plan.pairing
        gone = [each.result.name or "a tensor" for each in plan.passed if each.disappears]
        outcome = f"; only a tile of {', '.join(gone)} exists now" if gone else ""
        remarks.applied(
            "fused", second, lambda: f"'{second.name}' into the {first.name} at line {first.location.line}{outcome}"
        )
        removed = apply_merge(plan, self.context)
        if not any(isinstance(op, TiledLoop) for op in first.ancestors()):
            remarks.tallies["bytes of intermediate tensors removed"] += sum(map(byte_size, removed))
        self.has_merged = True
