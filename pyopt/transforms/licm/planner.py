"""Finds the outermost place for each op of a loop nest. It changes nothing.

An op is invariant in a loop if all its inputs are defined outside that loop. Its inputs are its operands, and the
values that the ops in its regions use. Definitions come before uses, so one walk in the order of the text is enough:
when it comes to an op, it knows where each input will stand, and the innermost of them says how far the op could go.

    affine.for %i {                  the body of this loop has depth 1
      affine.for %j {                and the body of this one depth 2
        %a = arith.addi %n, %n       inputs at depth 0: it leaves both loops
        %b = arith.muli %a, %i       %a will stand at depth 0, and %i is at 1: it leaves the inner loop
        %c = arith.addi %b, %j       %j is at depth 2: it stays

An op that only computes goes that far. Any other must also pass the rules in `_route`, each of which may cut its way
short. An op with regions is placed after the ops inside it, and takes along those that stay there.
"""

from __future__ import annotations

import functools
from typing import Final

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.index_values import asked_size
from pyopt.analysis.lifetimes import Deallocations
from pyopt.analysis.progress import Progress
from pyopt.analysis.subsets import SubsetOp
from pyopt.dialects.linalg.views import IndexOp
from pyopt.dialects.memref.views import Allocation
from pyopt.ir.core import Block, Operation
from pyopt.ir.effects import no_effects
from pyopt.ir.interfaces import Branch, LoopLike, Scope
from pyopt.ir.traits import Trait
from pyopt.transforms.licm import drop_in, refusals, scratch
from pyopt.transforms.licm.carried import CarriedValues
from pyopt.transforms.licm.frames import OUTSIDE, Frame, Kind, Place, Places, narrowed
from pyopt.transforms.licm.inventory import Entry, Inventory
from pyopt.transforms.licm.memory import NestMemory
from pyopt.transforms.licm.plan import Move, Plan
from pyopt.transforms.licm.policy import Policy
from pyopt.transforms.licm.safety import Route, Safety
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context

MAX_HEIGHT: Final = 16
"""An op with regions nested deeper than this is not moved whole. Trying each loop of a deep nest would be quadratic."""


class Planner:
    """Making one plans the nest. What it has learnt about the nest holds until the plan is applied."""

    def __init__(self, context: Context, nest: Operation, policy: Policy, aliasing: Aliasing) -> None:
        self.plan = Plan()
        self.policy = policy
        self.places = Places()
        self.frames: dict[Block | None, Frame] = {}
        self._context = context
        self._nest = nest
        self._aliasing = aliasing
        self._carried = CarriedValues()
        assert nest.parent is not None
        self._visit_regions(nest, Frame(nest, nest.parent, Kind.CLOSED))

    # The walk

    def _visit_block(self, frame: Frame) -> None:
        places = self.places
        loop_depth = frame.loops[-1].depth if frame.loops else 0
        for op in frame.block:
            inputs = {places[operand] for operand in op.operands}
            height = 0
            if op.regions:
                captured, height = self._visit_regions(op, frame)
                if max(inputs, default=OUTSIDE).depth < loop_depth <= max(captured, default=OUTSIDE).depth:
                    self._explain_capture(op, loop_depth)
                inputs |= captured
            elif loop_depth and asked_size(op):
                inputs = self._inputs_of_size_query(op, frame)

            place = frame.place
            if max(inputs, default=OUTSIDE).depth < loop_depth and not op.has(Trait.TERMINATOR):
                place = self._place(op, frame, inputs, height)
            elif not loop_depth:
                self._explain_closed_region(op, frame, inputs)
            if place is frame.place:
                self._leave_in(frame, inputs, height)
                self._note_store(op, frame, loop_depth)
            for result in op.results:
                places[result] = place

    def _visit_regions(self, op: Operation, parent: Frame) -> tuple[set[Place], int]:
        """Place the ops inside `op`. Gives the places of what the remaining ones capture, and their height."""
        captured: set[Place] = set()
        height = 0
        for region in op.regions:
            if len(region.blocks) > 1:
                # A block may use a value of a later one, which must not pass for a value from outside.
                self.plan.is_final = False
                results = [result for block in region.blocks for inner in block for result in inner.results]
                arguments = [argument for block in region.blocks for argument in block.arguments]
                self.places.update(dict.fromkeys(results + arguments, Place(parent.depth + 1)))
            for block in region.blocks:
                frame = self.frames[block] = Frame(op, block, self._kind(op, block), parent)
                self._place_arguments(frame)
                self._visit_block(frame)
                captured.update(place for place in frame.inputs if place <= parent.place)
                height = max(height, frame.height + 1)
                if frame.is_guarded or frame.gains_branch:
                    # The op can move only together with the new branch, so it has to wait for the next plan.
                    captured.add(parent.place)
                    parent.gains_branch = True
        return captured, height

    def _kind(self, op: Operation, block: Block) -> Kind:
        if op is self._nest or (self.policy.enters_inner_loops and self.policy.treats_as_loop(op)):
            return Kind.LOOP
        if isinstance(op, Scope) and not self.policy.is_drop_in:
            return Kind.SCOPE if block is op.body else Kind.BRANCH
        return Kind.BRANCH if isinstance(op, Branch) else Kind.CLOSED

    def _place_arguments(self, frame: Frame) -> None:
        """A block argument varies, unless it is an iter_arg that always equals its initial value."""
        for argument in frame.block.arguments:
            self.places[argument] = frame.place
        loop = frame.op
        if frame.kind is Kind.LOOP and isinstance(loop, LoopLike) and (unchanged := self._carried.unchanged(loop)):
            inits = loop.inits
            for argument in [argument for argument in frame.block.arguments if argument in unchanged]:
                self.places[argument] = self.places[inits[unchanged[argument]]]
                self.plan.unchanged.append((loop, argument, unchanged[argument]))

    def _inputs_of_size_query(self, op: Operation, frame: Frame) -> set[Place]:
        """The size of a carried tensor can be asked of its initial value, if no iteration changes that size."""
        tensor, dim = op.operands
        if self.places[tensor] > OUTSIDE and not self.policy.is_drop_in:
            init = self._carried.init_of_same_size(op, (loop.op for loop in frame.loops), self._context.values)
            if init is not None and self.places[init] < self.places[tensor]:
                self.plan.size_sources.append((op, init))
                tensor = init
        return {self.places[tensor], self.places[dim]}

    def _leave_in(self, frame: Frame, inputs: set[Place], height: int) -> None:
        frame.inputs |= inputs
        if height > frame.height:
            frame.height = height

    # One invariant op

    def _place(self, op: Operation, frame: Frame, inputs: set[Place], height: int) -> Place:
        """Decide where an op goes that is invariant in the innermost loop at least."""
        loops = frame.loops_from(max(inputs, default=OUTSIDE).depth + 1)
        only_computes = op.definition.effects is no_effects and not op.regions and not op.definition.may_trap(op)
        if isinstance(op, IndexOp):
            return frame.place  # It has no operands, but it is the induction variable of a Linalg op.
        if height > MAX_HEIGHT:
            return self._refuse(op, frame, refusals.too_deep(op, MAX_HEIGHT))
        entries = [] if only_computes else list(self.inventory.moving_with(op))
        move = self._route(op, entries, frame, loops)
        if isinstance(move, Refusal):
            return self._refuse(op, frame, move)
        self.plan.is_final &= move.route.loop is loops[0]
        return self._commit(move, entries, inputs, height)

    def _commit(self, move: Move, entries: list[Entry], inputs: set[Place], height: int) -> Place:
        """Add a move to the plan, and note what follows from it for the ops that are yet to be placed."""
        route, loop = move.route, move.route.loop
        # What uses a value from the loop's guard goes in there too. So does a read, as a write may have gone first.
        uses_guarded_value = max([*inputs, route.test_inputs]) > loop.parent.place
        if uses_guarded_value or (loop.is_guarded and any(entry.reads for entry in entries)):
            route = route._replace(needs_guard=True)
            move = move._replace(route=route)
        self.plan.moves.append(move)
        if route.needs_guard or route.tested or isinstance(move.op, Allocation):
            self.plan.is_final = False
        loop.is_guarded |= route.needs_guard
        loop.parent.gains_branch |= route.tested is not None
        self._leave_in(loop.parent, inputs, height)
        place = Place(loop.parent.depth, route.needs_guard)
        for entry in entries:
            entry.place = place
            entry.is_speculated |= route.is_speculated
        return place

    def _route(self, op: Operation, entries: list[Entry], frame: Frame, loops: list[Frame]) -> Move | Refusal:
        """Each rule narrows the loops that the op may leave. `entries` is empty for an op that only computes."""
        if op.definition.parents or op.has(Trait.SYMBOL):
            return refusals.tied_to_parent(op)

        # An effect such as printing has to happen in every iteration. An allocation need not, if it is scratch space.
        release = None
        if isinstance(op, Allocation) and not self.policy.is_drop_in:
            found = scratch.examine(op, frame, loops, self._aliasing)
            if isinstance(found, Refusal):
                return found
            loops, release = found
        else:
            for entry in entries:
                if entry.pinned_by is not None:
                    return refusals.pinned(op, entry.op, entry.pinned_by)

        if self.policy.is_drop_in:
            loops, refusal = drop_in.reach_in_branch(frame, loops, self.policy)
            if entries and refusal is None:
                loops, refusal = drop_in.reach(entries, loops, self.inventory.facts, self.memory, self.policy)
            if refusal is not None:
                return refusal
        if not entries:
            return Move(op, frame, Route(loops[0]))

        # The rest of the loop must not write what it reads, nor depend on when it writes.
        if any(entry.touches_memory for entry in entries):
            loops, refusal = narrowed(loops, lambda loop: self.memory[loop].objection(entries))
            if refusal is not None:
                return refusal

        # It must not trap or write in a run of the program that would never have reached it.
        route = self.safety.route(entries, frame, loops)
        return route if isinstance(route, Refusal) else Move(op, frame, route, release)

    # The ops that stay

    def _refuse(self, op: Operation, frame: Frame, refusal: Refusal) -> Place:
        self.plan.is_final = False
        self.plan.refusals[op] = refusal
        return frame.place

    def _note_store(self, op: Operation, frame: Frame, loop_depth: int) -> None:
        is_store = op.definition.subset is not None and not op.results and not self.policy.is_drop_in
        if is_store and self.places.innermost(SubsetOp(op).address).depth < loop_depth:
            self.plan.stores.append((op, frame))
            self.plan.is_final = False

    def _explain_capture(self, op: Operation, loop_depth: int) -> None:
        """Say why an op with invariant operands stays. An inner loop whose body varies is too common for that."""
        is_worth_a_remark = op.operands and not isinstance(op, LoopLike) and not op.has(Trait.TERMINATOR)
        if is_worth_a_remark and self._context.remarks.enabled:
            for value in [value for value in op.captured_values() if self.places[value].depth >= loop_depth][:1]:
                self.plan.refusals[op] = refusals.captures(op, value)

    def _explain_closed_region(self, op: Operation, frame: Frame, inputs: set[Place]) -> None:
        """Say why an op stays that is invariant in a loop around the closed region where it stands."""
        if op.operands and not op.has(Trait.TERMINATOR) and self._context.remarks.enabled:
            closed = frame
            while closed.kind is not Kind.CLOSED:
                closed = closed.parent
            if closed.parent.loops and max(inputs).depth < closed.parent.loops[-1].depth:
                self.plan.refusals[op] = refusals.in_closed_region(closed.op, self.policy)

    # What the rules need to know. A nest in which only arithmetic is invariant never asks.

    @functools.cached_property
    def inventory(self) -> Inventory:
        return Inventory(self._nest, self._aliasing, self._context.analysis(Progress))

    @functools.cached_property
    def memory(self) -> NestMemory:
        return NestMemory(self.inventory, self.places, self.policy)

    @functools.cached_property
    def safety(self) -> Safety:
        return Safety(self.inventory, self.places, self._context.analysis(Deallocations), self.policy)
