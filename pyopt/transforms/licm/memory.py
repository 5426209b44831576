"""Whether the memory accesses of an op let it leave a loop.

A read may leave if nothing that stays in the loop, the op itself included, may write or free what it reads. A write
may leave if no other op in the loop may write the same element, and none may read it earlier in the body.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Container, Sequence

from pyopt.analysis.dependence import Access, AccessSet, Dependence
from pyopt.ir.core import Operation, Value
from pyopt.transforms.licm import refusals
from pyopt.transforms.licm.frames import Frame, Places
from pyopt.transforms.licm.inventory import Entry, Inventory
from pyopt.transforms.licm.policy import Policy
from pyopt.transforms.remarks import Refusal


class LoopMemory:
    """The accesses of one loop."""

    def __init__(self, loop: Frame, inventory: Inventory, places: Places, policy: Policy) -> None:
        self._loop = loop
        self._inventory = inventory
        self._places = places
        self._conflicts = refusals.Conflicts(inventory.aliasing, policy)
        self._dependence = Dependence(inventory.aliasing, inventory.facts, self._varies)
        self._writes = AccessSet(inventory.within(inventory.writes, loop.op), self._dependence)

    @functools.cached_property
    def _reads(self) -> AccessSet:
        return AccessSet(self._inventory.within(self._inventory.reads, self._loop.op), self._dependence)

    def objection(self, entries: Sequence[Entry]) -> Refusal | None:
        """`entries` are an op and those inside it."""
        whole = entries[0]
        itself, from_it_on = range(whole.position, whole.end), range(whole.position, sys.maxsize)
        for entry in entries:
            for read in entry.reads:
                if other := self._writes.overlapping(read, range(0), self._stays):
                    return self._conflicts.overwritten(whole.op, read, other)
            for write in entry.writes:
                if other := self._writes.overlapping(write, itself, self._stays):
                    return self._conflicts.written_twice(whole.op, write, other)
                if other := self._reads.overlapping(write, from_it_on, self._stays):
                    return self._conflicts.read_earlier(whole.op, write, other)
        return None

    def objection_to_register(self, access: Access, members: Container[Operation], keep_stores: bool) -> Refusal | None:
        """Whether an op other than `members` may write what `access` touches, or read it when memory is out of date."""
        for accesses in (self._writes,) if keep_stores else (self._writes, self._reads):
            if other := accesses.overlapping(access, range(0), lambda other: other.op not in members):
                return self._conflicts.shared_location(access, other, is_read=accesses is not self._writes)
        return None

    def varying_reader(self, whole: Entry, write: Access) -> Access | None:
        """A read of the same element that cannot follow the write out of the loop."""

        def varies(read: Access) -> bool:
            return self._stays(read) and any(map(self._varies, read.op.operands))

        return self._reads.overlapping(write, range(whole.position, whole.end), varies)

    def _stays(self, access: Access) -> bool:
        # The accesses of a Linalg op itself are made in its iterations.
        return access.op is self._loop.op or self._inventory.entries[access.position].place.depth >= self._loop.depth

    def _varies(self, value: Value) -> bool:
        """A value that the plan has not come to yet counts as staying where it is."""
        place = self._places.get(value)
        return (self._inventory.depths.get(value.block, 0) if place is None else place.depth) >= self._loop.depth


class NestMemory(dict[Frame, LoopMemory]):
    """The accesses of each loop of a nest, gathered when they are first asked for."""

    def __init__(self, inventory: Inventory, places: Places, policy: Policy) -> None:
        self._parts = inventory, places, policy

    def __missing__(self, loop: Frame) -> LoopMemory:
        memory = self[loop] = LoopMemory(loop, *self._parts)
        return memory
