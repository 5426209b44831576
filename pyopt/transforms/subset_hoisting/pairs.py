"""Decides which extractions and insertions on one iter_arg form a pair that may leave the loop. It changes nothing."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.analysis.boxes import same_tile
from pyopt.analysis.facts import Facts
from pyopt.analysis.footprints import Footprint, is_in_bounds
from pyopt.analysis.index_expr import is_nonnegative
from pyopt.analysis.progress import Progress
from pyopt.analysis.subsets import SubsetOp
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import no_effects
from pyopt.ir.interfaces import YieldingLoop
from pyopt.ir.types import ShapedType
from pyopt.transforms import guards
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.subset_hoisting.chain import Chain
from pyopt.transforms.subset_hoisting.overlap import Subsets


class Pair(NamedTuple):
    extraction: SubsetOp
    insertion: SubsetOp
    index_ops: list[Operation]
    """The ops in the body that compute their offsets and sizes, in order. They go along."""
    needs_guard: bool
    fills_another: bool
    """Whether the insertion overwrites all of another tensor, in place of the iter_arg."""


class PairFinder:
    def __init__(self, loop: YieldingLoop, facts: Facts, progress: Progress, may_guard: bool) -> None:
        self.is_guarded = False
        self._loop = loop
        self._facts = facts
        self._progress = progress
        self._may_guard = may_guard
        self._first_stop: Operation | None = None
        self._searched: Operation | None = None

    def find(self, index: int, chain: Chain) -> tuple[list[Pair], dict[Operation, Refusal]]:
        """The pairs on one iter_arg, and why each other op on an invariant subset of it stays."""
        body = self._loop.body
        if self._searched is not None and self._searched.parent is not body:
            self._searched = None  # It has left the loop since.
        in_body = sorted(
            [each for each in chain.subset_ops if each.outer.parent is body], key=lambda each: each.outer.position
        )
        invariant = {each: ops for each in in_body if (ops := self._index_ops(each)) is not None}
        if chain.refusal is not None or not invariant:
            return [], {each.op: chain.refusal for each in invariant if chain.refusal is not None}
        subsets = Subsets(chain.subset_ops, self._facts)
        pairs: list[Pair] = []
        refusals: dict[Operation, Refusal] = {}
        for subset in invariant:
            found = self._pair_up(subset, index, chain, subsets, invariant)
            if isinstance(found, Refusal):
                refusals[subset.op] = found
            elif not subset.inserts:
                pairs.append(found)
        # A pair in the guard cannot go on to the next loop, so those that need none leave first.
        return sorted(pairs, key=lambda pair: pair.needs_guard), refusals

    def _index_ops(self, subset: SubsetOp) -> list[Operation] | None:
        """The harmless ops of the body that say where `subset` lies. None if that changes with the iteration."""
        found: dict[Operation, None] = {}
        pending = [value for value in subset.placement if value.block is self._loop.body]
        while pending:
            op = pending.pop().op
            if op is None or op.regions or op.definition.effects is not no_effects:
                return None
            if op not in found:
                if op.definition.may_trap(op):
                    return None
                found[op] = None
                pending += [value for value in op.operands if value.block is self._loop.body]
        return sorted(found, key=lambda op: op.position)

    def _pair_up(
        self, subset: SubsetOp, index: int, chain: Chain, subsets: Subsets, invariant: dict[SubsetOp, list[Operation]]
    ) -> Pair | Refusal:
        boxes = subsets.boxes
        box = boxes.get(subset)
        if box is None or not all(is_nonnegative(each.stride - 1) for each in box):
            return Refusal("unknown-subset", "its extent is not fixed, or a stride is not known to be positive")
        others = subsets.overlapping(subset, 2)
        partners = [other for other in others if other.inserts != subset.inserts and other in invariant]
        partner = next((other for other in partners if other in boxes and same_tile(box, boxes[other])), None)
        if blocker := next((other for other in others if other is not partner), None):
            reason = f"{blocker.op.name} may {'write' if blocker.inserts else 'read'} some of the same elements"
            return Refusal("subsets-overlap", reason, blocker.op, "this subset is not proved to lie apart")
        if partner is None:
            return Refusal("unpaired", f"the loop never {'extracts' if subset.inserts else 'inserts'} the same subset")
        extraction, insertion = (partner, subset) if subset.inserts else (subset, partner)
        outside = Footprint(self._loop.inits[index], box)
        refusal = _out_of_order(extraction, insertion, chain) or self._round_trip_loss(extraction, insertion, outside)
        needs_guard = refusal or self._needs_guard(extraction, outside)
        if isinstance(needs_guard, Refusal):
            return needs_guard
        index_ops = sorted({*invariant[extraction], *invariant[insertion]}, key=lambda op: op.position)
        return Pair(extraction, insertion, index_ops, needs_guard, insertion == chain.filler)

    def _round_trip_loss(self, extraction: SubsetOp, insertion: SubsetOp, subset: Footprint) -> Refusal | None:
        """Why the next extraction might not give back what was inserted."""
        read, write, type_ = extraction.lanes, insertion.lanes, extraction.part.type
        if extraction.rule.kind != insertion.rule.kind or type_ is not insertion.part.type:
            reason = f"it is taken out as {type_} but put back as {insertion.part.type}"
            return Refusal("different-layout", reason, insertion.op, "it is put back here")
        if read.order != write.order:
            reason = "the read and the write permute it differently"
            return Refusal("different-layout", reason, insertion.op, "the write")
        if not _are_equal_masks(read.mask, write.mask):
            return Refusal("masked-transfer", "the read and the write do not have the same mask")
        if read.mask is not None and (read.order is not None or _shape(read.mask) != _shape(extraction.part)):
            return Refusal("masked-transfer", "the lanes of its mask are not in the order of the vector's")
        # Either op's promise will do, as both run in every iteration.
        promised = all(map(max, read.in_bounds, write.in_bounds))
        if not promised and not self._is_in_bounds(subset):
            reason = "lanes past the end of the tensor are dropped by the write and padded by the read"
            return Refusal("padded-lanes", reason, remedy="if the vector always fits, set in_bounds")
        return None

    def _needs_guard(self, extraction: SubsetOp, subset: Footprint) -> bool | Refusal:
        loop = self._loop
        if self._is_in_bounds(subset):
            return False
        hazard = "the subset is not proved to be in bounds"
        if stop := self._stop_before(extraction.outer):
            reason = f"{hazard}, and it comes after an op that may stop the program or never end"
            return Refusal("after-interruption", reason, stop, "this op must come first")
        if self.is_guarded or self._facts.always_runs(loop):
            return False
        if self._facts.never_runs(loop):
            return Refusal("loop-never-runs", f"{hazard}, and the loop never runs", loop, "its bounds leave it empty")
        if self._may_guard and guards.can_wrap(loop):
            return True
        remedy = "with guard=true it would leave under a test of the bounds"
        reason = f"{hazard}, and the loop may be empty"
        return Refusal("loop-may-be-empty", reason, loop, "this loop is not proved to run", remedy)

    def _is_in_bounds(self, subset: Footprint) -> bool:
        return is_in_bounds(subset, self._facts.known(self._loop.parent), self._facts)

    def _stop_before(self, op: Operation) -> Operation | None:
        """The first op of the body that may stop the program, if it comes before `op`."""
        # The search ends at `op` and goes on from there next time, as walking each inner loop would be quadratic.
        while self._first_stop is None and (self._searched is None or self._searched.is_before(op)):
            self._searched = self._loop.body.first if self._searched is None else self._searched.next
            if self._searched is not None and self._searched is not op and self._progress.may_stop(self._searched):
                self._first_stop = self._searched
        return self._first_stop if self._first_stop is not None and self._first_stop.is_before(op) else None


def _are_equal_masks(first: Value | None, second: Value | None) -> bool:
    if first is None or second is None or first.op is None or second.op is None:
        return first is second
    one, other = first.op, second.op
    is_alike = (one.definition, one.operands, one.properties) == (other.definition, other.operands, other.properties)
    is_plain = one.definition.effects is no_effects and not one.regions and len(one.results) == 1
    return first is second or (is_alike and is_plain and first.type is second.type)


def _shape(value: Value) -> tuple[int, ...]:
    return value.type_as(ShapedType).shape


def _out_of_order(extraction: SubsetOp, insertion: SubsetOp, chain: Chain) -> Refusal | None:
    updated = insertion.outer.result
    if updated not in chain.steps:
        return Refusal("not-yielded", "the updated tensor is not what the loop yields", insertion.op, "the update")
    if chain.steps.get(extraction.whole, len(chain.steps)) >= chain.steps[updated]:
        return Refusal(
            "out-of-order", "the subset is not extracted before it is inserted", insertion.op, "the insertion"
        )
    return None
