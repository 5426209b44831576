"""How an op that may trap or write can leave loops and branches that might not have run it.

In order of preference: it was sure to run anyway; it is proved harmless where it lands, which is called speculation;
or a guard makes it run only if the loops do.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.footprints import cannot_trap
from pyopt.analysis.lifetimes import Deallocations
from pyopt.ir.effects import EffectKind
from pyopt.ir.interfaces import AffineLoop, LoopLike, Structured
from pyopt.ir.limits import MAX_NESTING
from pyopt.ir.types import ShapedType
from pyopt.transforms import guards
from pyopt.transforms.affine_symbols import may_serve_as_symbol
from pyopt.transforms.licm import refusals, scratch
from pyopt.transforms.licm.frames import OUTSIDE, Frame, Kind, Place, Places, from_depth, narrowed
from pyopt.transforms.licm.inventory import Entry, Inventory
from pyopt.transforms.licm.policy import Policy
from pyopt.transforms.remarks import Refusal


class Route(NamedTuple):
    """How an op gets out of its loops."""

    loop: Frame
    """The outermost loop that it leaves."""
    needs_guard: bool = False
    """Whether that loop may be empty, so that the op goes into a guard around it."""
    tested: Frame | None = None
    """The innermost of the loops further in that may be empty. The op gets a test of its own that they all run."""
    test_inputs: Place = OUTSIDE
    """The innermost place of the values that this test uses."""
    is_speculated: bool = False


class _Limit(NamedTuple):
    """How far out an op can go and still run only when it would have."""

    depth: int
    """That of the body of the outermost loop that it can leave."""
    refusal: Refusal | None = None
    test_inputs: Place = OUTSIDE


class Safety:
    def __init__(self, inventory: Inventory, places: Places, deallocations: Deallocations, policy: Policy) -> None:
        self._inventory = inventory
        self._places = places
        self._deallocations = deallocations
        self._policy = policy
        self._limits_with_tests: dict[Frame, _Limit] = {}
        self._has_made_up_integers = False
        """Whether an integer op is under a test of its own, so that its result need not be in its usual range."""

    def route(self, entries: Sequence[Entry], frame: Frame, loops: list[Frame]) -> Route | Refusal:
        """The best way out of `loops` for an op that stands in `frame`. `entries` are it and the ops inside it."""
        sure = self.route_if_sure_to_run(entries, frame, loops, may_guard=False)
        if isinstance(sure, Route) and sure.loop is loops[0]:
            return sure
        harmless, hazard = narrowed(loops, lambda loop: self.hazard(entries, loop))
        routes = [sure] if isinstance(sure, Route) else []
        routes += [Route(harmless[0], is_speculated=True)] if harmless else []
        if self._policy.guards and harmless is not loops:
            sure = self.route_if_sure_to_run(entries, frame, loops, may_guard=True)
            routes += [sure] if isinstance(sure, Route) else []
        if not routes:
            assert hazard is not None and isinstance(sure, Refusal)
            return refusals.not_sure_to_run(hazard, sure)
        best = min(routes, key=lambda route: route.loop.depth)
        self._has_made_up_integers |= best.tested is not None and not entries[0].touches_memory
        return best

    # Running where it would not have

    def hazard(self, entries: Sequence[Entry], loop: Frame) -> str | None:
        """What could go wrong if the op always ran just before `loop`."""
        whole, facts = entries[0].op, self._inventory.facts
        if entries[0].pinned_by is EffectKind.ALLOCATE:
            return None if scratch.is_small(whole) else refusals.may_exhaust_memory(whole)
        for entry in entries:
            op = entry.op
            if entry.writes:
                return refusals.writes(whole, entry.writes[0])
            if entry.may_stop:
                return refusals.may_never_end(whole, op)
            if op.definition.may_trap(op):
                known = [] if entry.is_speculated else facts.known_after_move(op.parent, whole, loop.op.parent)
                if self._has_made_up_integers or not cannot_trap(op, known, facts):
                    return refusals.may_trap(whole, op)
            for read in entry.reads:
                if self._deallocations.may_precede(op, read.roots, self._inventory.aliasing):
                    return refusals.may_be_freed(whole, read)
        return None

    # Running only where it would have

    def route_if_sure_to_run(
        self, entries: Sequence[Entry], frame: Frame, loops: list[Frame], may_guard: bool
    ) -> Route | Refusal:
        """The way furthest out on which the op runs only if it would have run where it stands."""
        inventory, start = self._inventory, entries[0].position
        # An op that may never end must also wait for what the program would have printed by then.
        may_stop = any(entry.may_stop for entry in entries)
        if first := inventory.observable_before(start) if may_stop else inventory.stop_before(start):
            loops = loops[bisect_left(loops, first.end, key=lambda loop: inventory.entry_of[loop.op].position) :]
            if not loops:
                return refusals.after_interruption(first.op) if first.may_stop else refusals.after_output(first.op)
        skippable = self._skippable(frame)
        limit = self._limit(skippable, may_guard, may_test=may_guard and _can_have_made_up_results(entries[0]))
        loops = from_depth(loops, limit.depth)
        if not loops:
            return limit.refusal or refusals.no_guard_fits(skippable.op)
        target = loops[0]
        needs_guard = self._skippable(target) is target
        if skippable.depth <= target.depth:
            return Route(target, needs_guard)
        return Route(target, needs_guard, skippable, limit.test_inputs)

    def _limit(self, skippable: Frame, may_guard: bool, may_test: bool) -> _Limit:
        """For an op whose nearest frame that may not run is `skippable`."""
        if not skippable.depth:
            return _Limit(0)
        if refusal := self._objection_to_guard(skippable, may_guard):
            return _Limit(skippable.depth + 1, refusal)
        loop = skippable.op
        assert isinstance(loop, guards.Guardable)
        if not may_test or (isinstance(loop, AffineLoop) and loop.definition.may_trap(loop)):
            return _Limit(skippable.depth)
        if skippable not in self._limits_with_tests:
            # A test of the loop's bounds can stand as far out as those bounds are known.
            bounds = self._places.innermost(guards.bound_operands(loop))
            outer = self._limit(self._skippable(skippable.parent), may_guard, may_test)
            depth = max(outer.depth, bounds.depth + 1)
            self._limits_with_tests[skippable] = _Limit(depth, outer.refusal, max(bounds, outer.test_inputs))
        return self._limits_with_tests[skippable]

    def _skippable(self, frame: Frame) -> Frame:
        if frame.skippable is None:
            frame.skippable = self._skippable(frame.parent) if self._always_runs(frame) else frame
        return frame.skippable

    def _always_runs(self, frame: Frame) -> bool:
        if frame.kind is not Kind.LOOP:
            return frame.kind is Kind.SCOPE
        if isinstance(frame.op, guards.Guardable):
            return self._inventory.facts.always_runs(frame.op)
        if isinstance(frame.op, Structured):
            shaped = [operand.type for operand in frame.op.operands if isinstance(operand.type, ShapedType)]
            return all(type_.is_static and 0 not in type_.shape for type_ in shaped)
        assert isinstance(frame.op, LoopLike)
        return frame.block is frame.op.body  # This is the region that holds the condition of a while loop.

    def _objection_to_guard(self, frame: Frame, may_guard: bool) -> Refusal | None:
        if frame.kind is not Kind.LOOP:
            return refusals.under_branch(frame.op)
        if not guards.can_wrap(frame.op) or self._inventory.nesting + frame.depth >= MAX_NESTING - 2:
            return refusals.no_guard_fits(frame.op)
        if not may_guard:
            return refusals.guards_are_off(frame.op, self._policy)
        return refusals.never_runs(frame.op) if self._inventory.facts.never_runs(frame.op) else None


def _can_have_made_up_results(entry: Entry) -> bool:
    """Whether the op can go under a test of its own, whose other arm has to yield something."""
    results = entry.op.results
    if not all(guards.has_placeholder(result.type) for result in results):
        return False
    # An index that is computed without reading memory may be an affine symbol, which a branch's result is not.
    return entry.touches_memory or not may_serve_as_symbol(results)
