"""Decides whether two affine loops of one block can become one. It changes nothing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.dependence import Access, Dependence, Distance
from pyopt.analysis.facts import Facts, Interval
from pyopt.analysis.index_expr import Expr
from pyopt.dialects.affine.folds.flattening import is_pure
from pyopt.dialects.affine.views import For
from pyopt.ir.core import Operation
from pyopt.ir.limits import MAX_NESTING
from pyopt.transforms.affine_fusion.behaviour import MAX_ACCESSES, Behaviour
from pyopt.transforms.overlap import name_of, overlap_remedy
from pyopt.transforms.remarks import Refusal

MAX_SHIFT: Final = 8
"""By how many iterations the second loop may be delayed. Twice as many may always run with only one body."""
MAX_OPS: Final = 1000
"""Loops stop merging at this size, which keeps the time for a long row of them linear."""


class Limits(NamedTuple):
    idle_share: float
    """The share of the merged loop's iterations in which one of the two bodies may have nothing to do."""
    may_shift: bool = True
    offers_version: bool = True


class Merge(NamedTuple):
    first: For
    second: For
    shift: int
    """Iteration `j` of the second loop runs in iteration `j + shift` of the merged one."""
    later_start: int
    """How much later than the first loop the shifted second one starts. It may be negative."""
    later_end: int
    postponed: list[Operation]
    """The ops between the two that need the first loop, and so go after the merged one."""


def plan_merge(
    first: Behaviour, between: Sequence[Behaviour], second: Behaviour, aliasing: Aliasing, limits: Limits
) -> Merge | Refusal:
    if refusal := _unfit(first, second):
        return refusal
    postponed = _postponed(first, between, second, aliasing)
    if isinstance(postponed, Refusal):
        return postponed
    assert isinstance(first.op, For) and isinstance(second.op, For)
    facts = Facts()
    offsets = _offsets(first.op, second.op, facts)
    if isinstance(offsets, Refusal):
        return offsets
    shifts = _shifts(first.op.step, offsets, limits)
    test = _DependenceTest(first, second, aliasing, facts)
    if reversed_pair := test.reversed_by(shifts[-1]):
        return _dependence_refusal(*reversed_pair, test.dependence, limits)
    shift = next((shift for shift in shifts[:-1] if not test.reversed_by(shift)), shifts[-1])
    merge = Merge(first.op, second.op, shift, offsets.start + shift, offsets.end + shift, postponed)
    return _too_uneven(merge, offsets, limits) or merge


def _unfit(first: Behaviour, second: Behaviour) -> Refusal | None:
    if first.is_too_large or second.is_too_large or first.size + second.size > MAX_OPS:
        return Refusal("too-large", f"one has over {MAX_ACCESSES} accesses, or the two have over {MAX_OPS} ops")
    if max(first.nesting, second.nesting) >= MAX_NESTING - 3:
        return Refusal("too-large", "their regions are nested too deeply for one more branch")
    if ordered := first.ordered or second.ordered:
        reason = f"{ordered.name} may stop the program or show from outside, so nothing may change places with it"
        return Refusal("ordered-effect", reason, ordered)
    if first.op in second.producers:
        return Refusal("uses-result", "it uses a result of the earlier loop", first.op, "this loop must end first")
    return None


def _postponed(
    first: Behaviour, between: Sequence[Behaviour], second: Behaviour, aliasing: Aliasing
) -> list[Operation] | Refusal:
    waiting = [first]
    for each in between:
        if any(earlier.must_precede(each, aliasing) for earlier in waiting):
            if each.must_precede(second, aliasing):
                reason = f"{each.op.name} must run after the loop at line {first.op.location.line} and before this one"
                return Refusal("op-in-between", reason, each.op)
            waiting.append(each)
    return [each.op for each in waiting[1:]]


class _Offsets(NamedTuple):
    """How the bounds of the second loop lie to those of the first."""

    start: int
    end: int
    width: int | None
    """That of the shorter loop, if it is a constant."""


def _offsets(first: For, second: For, facts: Facts) -> _Offsets | Refusal:
    if first.step != second.step or first.step <= 0:
        return Refusal(
            "different-steps", f"its step is {second.step}, and not {first.step}", first, "this is the other"
        )
    ours, theirs = (_interval(loop, facts) for loop in (first, second))
    start = ours and theirs and _distance(ours.lowers, theirs.lowers)
    end = ours and theirs and _distance(ours.uppers, theirs.uppers)
    if not (ours and theirs and isinstance(start, int) and isinstance(end, int)):
        reason = "its bounds are not those of the earlier loop, give or take a constant"
        return Refusal("different-bounds", reason, first, "this is the earlier loop")
    widths = [width for width in ours.widths + theirs.widths if isinstance(width, int)]
    return _Offsets(start, end, min(widths, default=None))


def _interval(loop: For, facts: Facts) -> Interval | None:
    intervals = facts.intervals(loop) if has_total_bounds(loop) else None
    return intervals[0] if intervals else None


def has_total_bounds(loop: For) -> bool:
    """Whether its bounds divide by constants only, and so can be computed anywhere."""
    return all(is_pure(result) for bound in (loop.lower_bound, loop.upper_bound) for result in bound.map.results)


def _distance(ours: Sequence[Expr], theirs: Sequence[Expr]) -> Expr | None:
    """The one difference between the terms of two minima, or of two maxima."""
    differences = {other - own for own, other in zip(ours, theirs, strict=False)}
    return differences.pop() if len(differences) == 1 and len(ours) == len(theirs) else None


def _shifts(step: int, offsets: _Offsets, limits: Limits) -> range:
    """The shifts to try, in order. A greater one only ever breaks fewer dependences."""
    if not limits.may_shift:
        return range(-offsets.start, 1 - offsets.start)
    # The first is the smallest that puts one loop within the other, and leaves both on the same steps.
    least, most = sorted((-offsets.start, -offsets.end))
    start = min(max(0, least), most)
    start += -(start + offsets.start) % step
    # Delayed for long enough, any loop could be merged, with no iteration in common.
    count = MAX_SHIFT if offsets.width is None else min(MAX_SHIFT, max(offsets.width, 0) // step // 2)
    return range(start, start + count * step + 1, step)


class _DependenceTest:
    def __init__(self, first: Behaviour, second: Behaviour, aliasing: Aliasing, facts: Facts) -> None:
        loops = first.op, second.op
        self.dependence = Dependence(aliasing, facts, lambda value: any(map(value.is_defined_inside, loops)))
        self._pairs = list(first.conflicts_with(second, aliasing))
        self._leaves = {access: self.dependence.leaf(access) for pair in self._pairs for access in pair}
        bodies = [loop.regions[0].entry for loop in loops]
        self._at_first, self._at_second = (facts.values_in(body).of(body.arguments[0]) for body in bodies)

    def reversed_by(self, shift: int) -> tuple[Access, Access] | None:
        """Two accesses that may touch one element, and that would run in the wrong order."""
        sooner = [Distance(self._at_first, self._at_second, most=-shift - 1)]
        for earlier, later in self._pairs:
            base = self.dependence.base(earlier)
            if base is None or base is not self.dependence.base(later):
                return earlier, later
            if self.dependence.may_meet(self._leaves[earlier], self._leaves[later], sooner):
                return earlier, later
        return None


def _dependence_refusal(earlier: Access, later: Access, dependence: Dependence, limits: Limits) -> Refusal:
    use = f"{later.op.name} at line {later.op.location.line} uses {name_of(later.buffer)}"
    if earlier.buffer is not None and dependence.base(earlier) is dependence.base(later):
        reason = f"{use} where a later iteration of the earlier loop does, and one of the two writes"
        return Refusal("dependence", reason, earlier.op, "this op must come first")
    reason = f"{use}, which may overlap {name_of(earlier.buffer)} of the earlier loop"
    remedy = overlap_remedy(later, earlier, dependence.aliasing, limits.offers_version)
    return Refusal("may-overlap", reason, earlier.op, "this op must come first", remedy)


def _too_uneven(merge: Merge, offsets: _Offsets, limits: Limits) -> Refusal | None:
    idle = -(-(abs(merge.later_start) + abs(merge.later_end)) // merge.first.step)
    if idle and not limits.may_shift:
        return Refusal("uneven", "the two differ in length", merge.first, "this is the other", "try shift=true")
    total = idle + max(offsets.width or 0, 0) // merge.first.step
    if idle <= 2 * MAX_SHIFT or idle <= limits.idle_share * total:
        return None
    reason = f"one of the two bodies would have nothing to do in {idle} iterations"
    return Refusal("uneven", reason, merge.first, "this is the other loop", "the option maximal allows that")
