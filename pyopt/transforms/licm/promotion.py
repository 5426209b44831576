"""Register promotion: finds the memory locations that a loop can keep in an iter_arg. It changes nothing.

    affine.for %k = 0 to 8 {                      %first = affine.load %sum[%i]
      %old = affine.load %sum[%i]                 %last = affine.for %k = 0 to 8 iter_args(%old = %first) {
      %new = arith.addf %old, %x           =>       %new = arith.addf %old, %x
      affine.store %new, %sum[%i]                   affine.yield %new
    }                                             }
                                                  affine.store %last, %sum[%i]

Nothing else in the loop may touch the location. The store after the loop must run only if one in the loop would have,
as another thread may own the location otherwise. Where that is not known beforehand, the loop also carries a flag.

If other ops may read the location but none may write it, the stores stay, and only the loads give way to the iter_arg.
That is all that is safe in a kernel whose arguments may overlap. `registers` makes the change.
"""

from __future__ import annotations

import functools
from bisect import bisect_left
from collections.abc import Hashable
from typing import NamedTuple

from pyopt.analysis.dependence import Access
from pyopt.analysis.locations import location_of
from pyopt.analysis.subsets import SubsetOp
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import YieldingLoop
from pyopt.transforms.guards import has_placeholder
from pyopt.transforms.licm import refusals
from pyopt.transforms.licm.frames import Frame, Kind, from_depth, narrowed
from pyopt.transforms.licm.planner import Planner
from pyopt.transforms.licm.safety import Route
from pyopt.transforms.remarks import Refusal


class Promotion(NamedTuple):
    members: dict[Operation, Frame]
    """The loads and stores of the location, in the order of the text."""
    load: Operation
    """The member that goes before the loop."""
    store: Operation | None
    """The member that goes after it. None if the stores stay where they are."""
    route: Route
    needs_flag: bool = False
    """Whether the loop may run without reaching a store."""


def plan_promotions(planner: Planner, *, keep_stores: bool = False) -> list[Promotion]:
    """For a nest in which nothing can move any more. Refusals are added to the planner's plan."""
    if not planner.plan.stores:
        return []
    finder, promotions = _Finder(planner, keep_stores), []
    for store, frame in planner.plan.stores:
        found = None if store in finder.taken else finder.outermost_promotion(store, frame)
        if isinstance(found, Refusal):
            planner.plan.refusals.setdefault(store, found)
        elif found is not None:
            promotions.append(found)
            finder.taken.update(found.members)
    return promotions


class _Finder:
    def __init__(self, planner: Planner, keep_stores: bool) -> None:
        self.taken: set[Operation] = set()
        self._keep_stores = keep_stores
        self._planner = planner
        self._inventory = planner.inventory
        self._attempts: dict[tuple[Hashable, Frame], Promotion | Refusal] = {}
        self._barriers: dict[Frame, Frame] = {}
        self._location_of: dict[Operation, Hashable] = {}
        self._accesses: dict[Hashable, list[Access]] = {}
        self._read_buffers = {read.buffer for read in self._inventory.reads}
        facts = self._inventory.facts
        stored = {SubsetOp(store).whole for store, _ in planner.plan.stores}
        for entry in self._inventory.entries:
            for access in entry.reads + entry.writes:
                if access.buffer in stored and (location := location_of(entry.op, facts)) is not None:
                    self._location_of[entry.op] = location
                    self._accesses.setdefault(location, []).append(access)

    def outermost_promotion(self, store: Operation, frame: Frame) -> Promotion | Refusal | None:
        """None if the loop does not read back what it stores, so that there is nothing to keep."""
        location = self._location_of.get(store)
        if location is None:
            is_read = SubsetOp(store).whole in self._read_buffers
            return refusals.no_plain_access(store) if is_read else None
        loops = frame.loops_from(self._address_depth(store) + 1)
        if not self._has_load(location, loops[0]):
            return None
        barrier = self._barrier(frame)
        loops = from_depth(loops, barrier.depth + 1)

        def objection(loop: Frame) -> Refusal | None:
            found = self._attempt(location, loop)
            return found if isinstance(found, Refusal) else None

        # A loop further in may hold the store alone, and then has nothing to keep.
        reading = bisect_left(loops, True, key=lambda loop: not self._has_load(location, loop))
        if not reading:
            return refusals.cannot_carry(barrier.op)
        loops, refusal = narrowed(loops[:reading], objection)
        found = refusal or self._attempt(location, loops[0])
        return None if isinstance(found, Promotion) and not self.taken.isdisjoint(found.members) else found

    def _address_depth(self, op: Operation) -> int:
        return self._planner.places.innermost(SubsetOp(op).address).depth

    @functools.cached_property
    def _loads(self) -> dict[Hashable, list[Access]]:
        return {key: [access for access in group if access.op.results] for key, group in self._accesses.items()}

    def _has_load(self, location: Hashable, loop: Frame) -> bool:
        return self._inventory.has_any_within(self._loads[location], loop.op)

    def _barrier(self, frame: Frame) -> Frame:
        """The nearest frame, from `frame` outward, that cannot hand one more value on."""
        if frame not in self._barriers:
            can_yield = isinstance(frame.op, YieldingLoop) if frame.kind is Kind.LOOP else frame.kind is not Kind.CLOSED
            is_structured = all(len(region.blocks) <= 1 for region in frame.op.regions)
            self._barriers[frame] = self._barrier(frame.parent) if can_yield and is_structured else frame
        return self._barriers[frame]

    def _attempt(self, location: Hashable, loop: Frame) -> Promotion | Refusal:
        if (location, loop) not in self._attempts:
            self._attempts[location, loop] = self._promotion(location, loop)
        return self._attempts[location, loop]

    def _promotion(self, location: Hashable, loop: Frame) -> Promotion | Refusal:
        inventory, frames = self._inventory, self._planner.frames
        entry = inventory.entry_of[loop.op]
        stop = inventory.stop_before(entry.end)
        if stop and stop.position >= entry.position and not self._keep_stores:
            return refusals.store_before_stop(stop.op)
        accesses = [
            access
            for access in inventory.within(self._accesses[location], loop.op)
            if self._address_depth(access.op) < loop.depth
            and self._barrier(frames[access.op.parent]).depth < loop.depth
        ]
        members = {access.op: frames[access.op.parent] for access in accesses}
        # What is proved for one member holds for the others in its block, which run under the same conditions.
        stores_last = sorted(accesses, key=lambda access: not access.op.results)
        for access in reversed({access.op.parent: access for access in stores_last}.values()):
            if refusal := self._planner.memory[loop].objection_to_register(access, members, self._keep_stores):
                return refusal
        loads, stores = [op for op in members if op.results], [op for op in members if not op.results]
        if not loads or not stores:
            return refusals.cannot_carry(loop.op)

        if not self._keep_stores:
            route = self._sure_route(stores, members, loop)
            if isinstance(route, Route):
                return Promotion(members, loads[0], stores[-1], route)
            if not self._planner.policy.guards:
                return refusals.not_sure_to_run(refusals.keeps_in_register(stores[0]), route)
        hazard = self._planner.safety.hazard([inventory.entry_of[loads[0]]], loop)
        route = Route(loop) if hazard is None else self._sure_route(loads, members, loop)
        if isinstance(route, Refusal):
            return refusals.not_sure_to_run(f"a load would have to go before the loop, but {hazard}", route)
        if self._keep_stores:
            return Promotion(members, loads[0], None, route)
        return Promotion(members, loads[0], stores[-1], route, needs_flag=True)

    def _sure_route(self, ops: list[Operation], members: dict[Operation, Frame], loop: Frame) -> Route | Refusal:
        """A way out of `loop` that is taken whenever any member runs, and only if one of `ops` does."""
        inventory, may_guard = self._inventory, self._planner.policy.guards
        refusal = None
        for op in ops:
            route = self._planner.safety.route_if_sure_to_run([inventory.entry_of[op]], members[op], [loop], may_guard)
            if isinstance(route, Route) and route.tested is not None:
                route = self._objection_to_test(route.tested, members) or route
            if isinstance(route, Route):
                return route
            refusal = refusal or route
        assert refusal is not None
        return refusal

    def _objection_to_test(self, tested: Frame, members: dict[Operation, Frame]) -> Refusal | None:
        """Where `tested` is empty, the loop starts from a made-up value, so no member may run then."""
        first, last = next(iter(members)), next(reversed(members))
        is_usable = (
            has_placeholder(SubsetOp(first).part.type) and tested.op.encloses(first) and tested.op.encloses(last)
        )
        return None if is_usable else refusals.no_guard_fits(tested.op)
