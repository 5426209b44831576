"""Finds, in one walk over a nest, the outermost place for each of its ops. It changes nothing.

Ops are placed in the order of the text, and an op with regions after those inside it. That gives the order that
emptying one loop after another, innermost first, would give, but an op takes one step however many loops it leaves.
"""

from __future__ import annotations

import functools
from bisect import bisect_left
from operator import attrgetter
from typing import Final

from pyopt.ir.core import Operation
from pyopt.ir.effects import no_effects
from pyopt.ir.interfaces import Branch, LoopLike
from pyopt.ir.traits import Trait
from pyopt.transforms import guards
from pyopt.transforms.licm import drop_in, refusals
from pyopt.transforms.licm.carried import Unchanged
from pyopt.transforms.licm.frames import Frame, Levels, Reach, first_depth_above, narrowed
from pyopt.transforms.licm.memory import LoopMemory
from pyopt.transforms.licm.moves import Move, Plan
from pyopt.transforms.licm.nest import Entry, Nest, Surroundings
from pyopt.transforms.licm.policy import Policy
from pyopt.transforms.licm.safety import Route, Safety
from pyopt.transforms.remarks import Refusal

MAX_HEIGHT: Final = 16
"""An op with regions nested deeper than this is not moved whole. Trying each loop of a deep nest would be quadratic."""

_DEPTH: Final = attrgetter("depth")


def plan_nest(loop: Operation, surroundings: Surroundings, policy: Policy, explains: bool) -> Plan:
    assert loop.parent is not None
    planner = _Planner(loop, surroundings, policy, explains)
    planner.visit_regions(loop, Frame(loop, loop.parent, None, is_loop=False, is_branch=False))
    return planner.plan


class _Planner:
    def __init__(self, loop: Operation, surroundings: Surroundings, policy: Policy, explains: bool) -> None:
        self.plan = Plan()
        self._outermost = loop
        self._surroundings = surroundings
        self._policy = policy
        self._explains = explains
        self._levels = Levels()
        self._loops: list[Frame] = []
        """The loops around the op being placed, outermost first."""
        self._unchanged = Unchanged()

    @functools.cached_property
    def _nest(self) -> Nest:
        return Nest(self._outermost, self._surroundings)

    @functools.cached_property
    def _safety(self) -> Safety:
        return Safety(self._nest, self._levels, self._policy)

    # The walk

    def visit_regions(self, op: Operation, parent: Frame) -> tuple[int, int]:
        """Place the ops inside `op`. Gives the `uses` and the `height` of those that stay in it."""
        is_loop, is_branch = isinstance(op, self._policy.loops), isinstance(op, Branch)
        captured = height = 0
        for region in op.regions:
            for block in region.blocks:
                frame = Frame(op, block, parent, is_loop, is_branch)
                self._enter(frame)
                self._loops += [frame] * is_loop
                self._visit_block(frame)
                del self._loops[len(self._loops) - is_loop :]
                captured |= frame.uses & ((2 << parent.level) - 1)
                height = max(height, frame.height + 1)
                if frame.is_guarded:
                    # The loop can leave only together with its guard, which does not exist yet.
                    captured |= 1 << parent.level
        return captured, height

    def _enter(self, frame: Frame) -> None:
        bits, loop = self._levels.bits, frame.op
        unchanged = self._unchanged.arguments(loop)
        for argument in frame.block.arguments:
            bits[argument] = 1 << frame.level
            if argument in unchanged and isinstance(loop, self._policy.loops):
                bits[argument] = bits.get(loop.inits[unchanged[argument]], 1)
                self.plan.unchanged.append((loop, argument, unchanged[argument]))

    def _visit_block(self, frame: Frame) -> None:
        bits, here = self._levels.bits, 1 << frame.level
        innermost = self._loops[-1]
        varying = 1 << innermost.level if innermost.depth > frame.wall else 0
        for op in frame.block:
            mask, height = 1, 0
            for operand in op.operands:
                mask |= bits.get(operand, 1)
            if op.regions:
                captured, height = self.visit_regions(op, frame)
                if self._explains and mask < varying <= captured:
                    self._explain_capture(op, varying)
                mask |= captured
            if mask < varying and not op.definition.traits & Trait.TERMINATOR:
                bit = self._place(op, mask, height, frame)
            else:
                bit = here
            if bit == here:
                frame.uses |= mask
                if height > frame.height:
                    frame.height = height
            for result in op.results:
                bits[result] = bit

    def _explain_capture(self, op: Operation, varying: int) -> None:
        """An inner loop whose body varies is too common to be worth a remark."""
        if op.operands and not isinstance(op, LoopLike) and not op.has(Trait.TERMINATOR):
            values = [value for value in op.captured_values() if self._levels.bits.get(value, 1) >= varying]
            self.plan.refusals += [(op, refusals.captures(op, value)) for value in values[:1]]

    # One op

    def _place(self, op: Operation, mask: int, height: int, frame: Frame) -> int:
        """Decide about an op that is invariant in the innermost loop at least. Gives the bit of its level."""
        first = bisect_left(self._loops, max(first_depth_above(mask), frame.wall + 1), key=_DEPTH)
        definition = op.definition
        is_plain = definition.effects is no_effects and not op.regions and not definition.may_trap(op)
        entries: list[Entry] = []
        route: Route | Refusal
        if definition.parents or definition.traits & Trait.SYMBOL:
            route = refusals.tied_to_parent(op)
        elif height > MAX_HEIGHT:
            route = refusals.too_deep(op, MAX_HEIGHT)
        elif is_plain and (frame.branch is None or not self._policy.is_drop_in):
            route = Route(self._loops[first])
        else:
            entries = [] if is_plain else list(self._nest.still_in(self._nest.entry_of[op]))
            route = self._route(entries, frame, self._loops[first:])
        if isinstance(route, Refusal):
            self.plan.is_complete = False
            self.plan.refusals.append((op, route))
            return 1 << frame.level
        if route.loop is not self._loops[first]:
            self.plan.is_complete = False
        route.loop.parent.height = max(route.loop.parent.height, height)
        return 1 << self._record(op, mask, route, entries)

    def _route(self, entries: list[Entry], frame: Frame, loops: list[Frame]) -> Route | Refusal:
        """Each rule narrows the loops that the op may leave. `entries` is empty for an op that is always harmless."""
        for entry in entries:
            if entry.pinned_by is not None:
                return refusals.pinned(entries[0].op, entry.op, entry.pinned_by)
        if self._policy.is_drop_in:
            loops, refusal = self._as_upstream(entries, frame, loops)
            if refusal is not None:
                return refusal
        if not entries:
            return Route(loops[0])
        if any(entry.touches_memory for entry in entries):
            nest, levels = self._nest, self._levels
            loops, refusal = narrowed(loops, lambda loop: LoopMemory.of(loop, nest, levels).objection(entries))
            if refusal is not None:
                return refusal
        return self._safety.route(entries, frame, loops)

    def _as_upstream(self, entries: list[Entry], frame: Frame, loops: list[Frame]) -> Reach[Refusal]:
        if frame.branch is not None:
            loops = loops[bisect_left(loops, frame.branch.depth, key=_DEPTH) :]
        if not loops:
            return Reach([], refusals.kept_as_upstream("it stands in a branch", self._policy))

        def objection(loop: Frame) -> Refusal | None:
            return drop_in.objection(entries, loops[loops.index(loop) :], self._nest, self._levels, self._policy)

        return narrowed(loops, objection) if entries else Reach(loops)

    def _record(self, op: Operation, mask: int, route: Route, entries: list[Entry]) -> int:
        """Add the move to the plan, and give the op's new level."""
        loop = route.loop
        for tested in route.tested:
            mask |= self._levels.of(guards.bound_operands(tested))
        # A read must not overtake a write that has gone into the guard.
        follows_guarded = mask >> (loop.level - 1) or (loop.is_guarded and any(entry.reads for entry in entries))
        into_guard = route.needs_guard or bool(follows_guarded)
        level = loop.level - 1 if into_guard else loop.level - 2
        loop.is_guarded |= into_guard
        loop.parent.uses |= mask
        for entry in entries:
            entry.level = level
            entry.is_speculated |= route.is_speculated
        if into_guard or route.tested:
            self.plan.is_complete = False
        loops_left = len(self._loops) - bisect_left(self._loops, loop.depth, key=_DEPTH)
        self.plan.moves.append(Move(op, loop.op, loops_left, into_guard, route.tested))
        return level
