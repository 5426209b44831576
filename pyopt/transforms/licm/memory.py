"""Whether the memory accesses of an op let it leave a loop.

A read may leave if nothing that stays in the loop, the op itself included, may write or free what it reads. A write
may leave if no other op in the loop may write the same element, and none may read it earlier in the body.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Sequence

from pyopt.analysis.dependence import Access, AccessSet, Dependence
from pyopt.ir.core import Value
from pyopt.transforms.licm import refusals
from pyopt.transforms.licm.frames import Frame, Levels
from pyopt.transforms.licm.nest import Entry, Nest
from pyopt.transforms.remarks import Refusal


class LoopMemory:
    """The accesses of one loop."""

    def __init__(self, loop: Frame, nest: Nest, levels: Levels) -> None:
        self._loop = loop
        self._nest = nest
        self._levels = levels
        self._dependence = Dependence(nest.surroundings.aliasing, nest.facts, self._varies)
        self._writes = AccessSet(nest.within(nest.writes, loop.op), self._dependence)

    @classmethod
    def of(cls, loop: Frame, nest: Nest, levels: Levels) -> LoopMemory:
        if loop.memory is None:
            loop.memory = cls(loop, nest, levels)
        return loop.memory

    @functools.cached_property
    def _reads(self) -> AccessSet:
        return AccessSet(self._nest.within(self._nest.reads, self._loop.op), self._dependence)

    def objection(self, entries: Sequence[Entry]) -> Refusal | None:
        """`entries` are an op and those inside it."""
        whole, aliasing = entries[0], self._dependence.aliasing
        itself, from_it_on = range(whole.position, whole.end), range(whole.position, sys.maxsize)
        for entry in entries:
            for read in entry.reads:
                if other := self._writes.overlapping(read, range(0), self._stays):
                    return refusals.overwritten(whole.op, read, other, aliasing)
            for write in entry.writes:
                if other := self._writes.overlapping(write, itself, self._stays):
                    return refusals.written_twice(whole.op, write, other, aliasing)
                if other := self._reads.overlapping(write, from_it_on, self._stays):
                    return refusals.read_earlier(whole.op, write, other, aliasing)
        return None

    def varying_reader(self, whole: Entry, write: Access) -> Access | None:
        """A read of the same element that cannot follow the write out of the loop."""

        def varies(read: Access) -> bool:
            return self._stays(read) and any(map(self._varies, read.op.operands))

        return self._reads.overlapping(write, range(whole.position, whole.end), varies)

    def _stays(self, access: Access) -> bool:
        return self._nest.entries[access.position].level >= self._loop.level

    def _varies(self, value: Value) -> bool:
        """A value that the plan has not come to yet counts as staying where it is."""
        bit = self._levels.bits.get(value)
        level = 2 * self._nest.depths.get(value.block, 0) if bit is None else bit.bit_length() - 1
        return level >= self._loop.level
