"""Which of the subsets of one tensor may have an element in common."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from pyopt.analysis.boxes import Box, Range
from pyopt.analysis.facts import Facts, System
from pyopt.analysis.feasibility import Linear, at_least, at_most, equal
from pyopt.analysis.footprints import footprint
from pyopt.analysis.index_expr import bounds
from pyopt.analysis.subsets import SubsetOp


class Subsets:
    def __init__(self, subset_ops: Sequence[SubsetOp], facts: Facts) -> None:
        self._facts = facts
        self._all = subset_ops
        self.boxes: dict[SubsetOp, Box] = {
            each: found.box for each in subset_ops if (found := footprint(each.op, facts)) is not None
        }
        """Without the ops whose extent is not known."""
        self._starts = self._best_axis()
        self._sorted = sorted(self._starts, key=self._starts.__getitem__)

    def overlapping(self, subset: SubsetOp, at_most_count: int) -> list[SubsetOp]:
        """The first few other ops that may touch an element of `subset`, whose box is the same in all iterations."""
        found = []
        for other in self._near(subset):
            if other.op is not subset.op and not self._are_apart(subset, other):
                found.append(other)
                if len(found) == at_most_count:
                    break
        return found

    def _best_axis(self) -> dict[SubsetOp, float]:
        """Where each box starts in the dimension that spreads them most, in units of the longest of them.

        An unrolled loop has thousands of subsets, which must not all be compared with each other.
        """
        best: dict[SubsetOp, float] = {}
        for ranges in zip(*self.boxes.values(), strict=True) if len(self.boxes) == len(self._all) else ():
            shifts = [each.offset - ranges[0].offset for each in ranges]
            lengths = [(each.size - 1) * each.stride for each in ranges]
            numbers = [number for number in shifts + lengths if isinstance(number, int)]
            if len(numbers) == 2 * len(ranges) and min(numbers[len(ranges) :]) >= 0:
                longest = max(numbers[len(ranges) :]) + 1
                starts = [shift // longest for shift in numbers[: len(ranges)]]
                if len(set(starts)) > len(set(best.values())):
                    best = dict(zip(self._all, starts, strict=True))
        return best

    def _near(self, subset: SubsetOp) -> Sequence[SubsetOp]:
        if not self._starts:
            return self._all
        start, key = self._starts[subset], self._starts.__getitem__
        return self._sorted[
            bisect_left(self._sorted, start - 1, key=key) : bisect_right(self._sorted, start + 1, key=key)
        ]

    def _are_apart(self, subset: SubsetOp, other: SubsetOp) -> bool:
        if other not in self.boxes or self.boxes[subset] == self.boxes[other]:
            return False
        pairs = list(zip(self.boxes[subset], self.boxes[other], strict=True))
        if any(_ends_before(first, second) or _ends_before(second, first) for first, second in pairs):
            return True
        system = System(self._facts)
        system.assume(self._facts.known(other.op.parent))
        for dim, pair in enumerate(pairs):
            positions = []
            for side, (offset, size, stride) in enumerate(pair):
                count = Linear.of((dim, side))
                system.require([at_least(count, 0), at_most(count, system.linear(size - 1))])
                if isinstance(stride, int):
                    positions.append(system.linear(offset) + count * stride)
            system.require([equal(*positions)] if len(positions) == 2 else [])
        return system.is_contradictory()


def _ends_before(first: Range, second: Range) -> bool:
    if not (isinstance(first.stride, int) and isinstance(second.stride, int) and min(first.stride, second.stride) > 0):
        return False
    return bounds(second.offset - first.offset - (first.size - 1) * first.stride)[0] > 0
