"""How an op that may trap or write can leave loops and branches that might not have run it.

In order of preference: it was sure to run anyway; it is proved harmless where it lands; or a guard makes it run only
if the loops do.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from pyopt.analysis.footprints import cannot_trap
from pyopt.ir.interfaces import AffineLoop, LoopLike
from pyopt.ir.limits import MAX_NESTING
from pyopt.transforms import guards
from pyopt.transforms.affine_symbols import may_serve_as_symbol
from pyopt.transforms.licm import refusals
from pyopt.transforms.licm.frames import Frame, Levels, first_depth_above, narrowed
from pyopt.transforms.licm.nest import Entry, Nest
from pyopt.transforms.licm.policy import Policy
from pyopt.transforms.remarks import Refusal


class Route(NamedTuple):
    loop: Frame
    """The outermost loop that the op leaves."""
    needs_guard: bool = False
    """Whether it goes into a guard around that loop."""
    tested: Sequence[guards.Guardable] = ()
    """The loops further in that may be empty, innermost first. The op gets a test of its own for each."""
    is_speculated: bool = False


class Safety:
    def __init__(self, nest: Nest, levels: Levels, policy: Policy) -> None:
        self._nest = nest
        self._levels = levels
        self._policy = policy
        self._has_made_up_integers = False
        """Whether an integer op is under a test of its own, so that its result need not be in its usual range."""

    def route(self, entries: Sequence[Entry], frame: Frame, loops: list[Frame]) -> Route | Refusal:
        """The best way out of `loops` for an op that stands in `frame`. `entries` are it and the ops inside it."""
        sure = self._route_if_sure_to_run(entries[0], frame, loops, guarded=False)
        if isinstance(sure, Route) and sure.loop is loops[0]:
            return sure
        harmless, hazard = narrowed(loops, lambda loop: self._hazard(entries, loop))
        routes = [sure] if isinstance(sure, Route) else []
        routes += [Route(harmless[0], is_speculated=True)] if harmless else []
        if self._policy.guards and harmless is not loops:
            sure = self._route_if_sure_to_run(entries[0], frame, loops, guarded=True)
            routes += [sure] if isinstance(sure, Route) else []
        if not routes:
            assert hazard is not None and isinstance(sure, Refusal)
            return refusals.not_sure_to_run(hazard, sure)
        best = min(routes, key=lambda route: route.loop.depth)
        self._has_made_up_integers |= bool(best.tested) and not entries[0].touches_memory
        return best

    # Running where it would not have

    def _hazard(self, entries: Sequence[Entry], loop: Frame) -> str | None:
        """What could go wrong if the op always ran just before `loop`."""
        whole, nest = entries[0].op, self._nest
        for entry in entries:
            op = entry.op
            if entry.writes:
                return refusals.writes(whole, entry.writes[0])
            if op.definition.may_trap(op):
                known = [] if entry.is_speculated else nest.facts.known_after_move(op.parent, whole, loop.op.parent)
                if self._has_made_up_integers or not cannot_trap(op, known, nest.facts):
                    return refusals.may_trap(whole, op)
            for read in entry.reads:
                if nest.surroundings.earlier_free(read):
                    return refusals.may_be_freed(whole, read)
        return None

    # Running only where it would have

    def _route_if_sure_to_run(self, entry: Entry, frame: Frame, loops: list[Frame], guarded: bool) -> Route | Refusal:
        """Walk outward over the frames that may be skipped, for as long as guards can stand in for them."""
        if interruption := self._nest.interruption_before(entry):
            passed = bisect_left(loops, interruption.position, key=lambda loop: self._nest.entry_of[loop.op].position)
            if passed == len(loops):
                return refusals.after_interruption(interruption.op)
            loops = loops[passed:]
        tested: list[Frame] = []
        doubt = self._doubtful(frame)
        while doubt.depth >= loops[0].depth:
            refusal = self._objection_to_guard(doubt, guarded)
            outermost = doubt.depth + 1 if refusal else doubt.depth
            if refusal is None and self._can_be_tested(entry, doubt):
                assert isinstance(doubt.op, guards.Guardable)
                outermost = min(outermost, first_depth_above(self._levels.of(guards.bound_operands(doubt.op))))
                tested.append(doubt)
            loops = loops[bisect_left(loops, outermost, key=attrgetter("depth")) :]
            if refusal is not None and not loops:
                return refusal
            doubt = self._doubtful(doubt.parent)
        target = loops[0]
        inner = [each.op for each in tested if each.depth > target.depth and isinstance(each.op, guards.Guardable)]
        return Route(target, self._doubtful(target) is target, inner)

    def _doubtful(self, frame: Frame) -> Frame:
        if frame.doubtful is None:
            frame.doubtful = self._doubtful(frame.parent) if self._always_runs(frame) else frame
        return frame.doubtful

    def _always_runs(self, frame: Frame) -> bool:
        if not frame.is_loop:
            return False
        if isinstance(frame.op, guards.Guardable):
            return self._nest.facts.always_runs(frame.op)
        assert isinstance(frame.op, LoopLike)
        return frame.block is frame.op.body  # The region that holds the condition of a while loop.

    def _objection_to_guard(self, frame: Frame, guarded: bool) -> Refusal | None:
        if not frame.is_loop:
            return refusals.under_branch(frame.op)
        if not guards.can_wrap(frame.op) or self._nest.nesting + frame.depth >= MAX_NESTING - 2:
            return refusals.no_guard_fits(frame.op)
        if not guarded:
            return refusals.guards_are_off(frame.op, self._policy)
        return refusals.never_runs(frame.op) if self._nest.facts.never_runs(frame.op) else None

    def _can_be_tested(self, entry: Entry, loop: Frame) -> bool:
        """Whether the op can go under a test of `loop`'s bounds that stands further out than `loop` does."""
        results = entry.op.results
        if not all(guards.has_placeholder(result.type) for result in results):
            return False
        # An index that is computed without reading memory may be an affine symbol, which a branch's result is not.
        if not entry.touches_memory and may_serve_as_symbol(results):
            return False
        return not (isinstance(loop.op, AffineLoop) and loop.op.definition.may_trap(loop.op))
