"""Finds the loads and stores of a function that another access to the same location makes needless. It changes nothing.

The two questions mirror each other. A load is needless if an access that is sure to run before it has the value, and
nothing in between may write the location. A store is needless if a store that is sure to run after it overwrites the
value, and nothing in between may read it. So one walk serves both: forward for loads, and backward for stores.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.dependence import Access, AccessSet, Dependence
from pyopt.analysis.facts import Facts
from pyopt.analysis.inventory import Entry, Inventory
from pyopt.analysis.locations import location_of
from pyopt.analysis.progress import Progress
from pyopt.analysis.subsets import SubsetOp
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.dominance import defines_before_use
from pyopt.ir.effects import is_buffer
from pyopt.ir.interfaces import Branch, LoopLike, Scope
from pyopt.transforms.overlap import name_of, overlap_remedy
from pyopt.transforms.remarks import Refusal


class Pair(NamedTuple):
    """Two accesses to one location. `cover` stands in the block of `op`, or in a block around that."""

    op: Operation
    cover: Operation
    between: range
    """The positions of all that may run between the two."""


class Redundancy:
    def __init__(
        self, root: Operation, aliasing: Aliasing, progress: Progress, is_wanted: Callable[[Value], bool]
    ) -> None:
        """Only the accesses to buffers for which `is_wanted` holds are looked at."""
        self._root = root
        self._aliasing = aliasing
        self._inventory = Inventory(root, aliasing, progress, Entry)
        facts = Facts()
        # The subscripts of a cover keep their values until the other access has run, so none of them counts as varying.
        self._dependence = Dependence(aliasing, facts, varies=lambda value: False)
        self._locations: dict[Operation, Hashable] = {}
        for op in self._inventory.entry_of:
            is_plain = op.definition.subset is not None and is_buffer(buffer := SubsetOp(op).whole)
            if is_plain and is_wanted(buffer) and (location := location_of(op, facts)) is not None:
                self._locations[op] = location

    def loads(self) -> dict[Operation, Operation | Refusal]:
        """For each load that follows an access to its location, the access that has its value, or why none does."""
        writes = AccessSet(self._inventory.writes, self._dependence)
        found: dict[Operation, Operation | Refusal] = {}
        for load, cover, between in self._pairs(self._root, ChainMap(), backward=False):
            if write := writes.overlapping_within(self._access(cover), between):
                found[load] = self._refusal("overwritten", "since the last access to it", "write", cover, write)
            else:
                source = found.get(cover)
                found[load] = source if isinstance(source, Operation) else cover
        return found

    def stores(self) -> dict[Operation, Operation | Refusal]:
        """For each store whose location is stored to again, that later store, or why both are needed."""
        reads = AccessSet(self._inventory.reads, self._dependence)
        found: dict[Operation, Operation | Refusal] = {}
        for store, cover, between in self._pairs(self._root, ChainMap(), backward=True):
            stop = self._inventory.stop_before(between.stop)
            if read := reads.overlapping_within(self._access(cover), between):
                # Nobody expects a store to go whose value is plainly loaded.
                if self._locations.get(read.op) != self._locations[store]:
                    found[store] = self._refusal("read-in-between", "before the next store to it", "read", cover, read)
            elif stop is not None and stop.end > between.start:
                reason = f"{stop.op.name} may stop the program or never end before the next store to its location"
                found[store] = Refusal("stop-in-between", reason, stop.op, "the store must have happened by then")
            else:
                found[store] = cover
        return dict(reversed(found.items()))

    def _pairs(self, owner: Operation, covers: ChainMap[Hashable, Operation], backward: bool) -> Iterator[Pair]:
        """Each load in `owner` with the nearest access before it, or each store with the nearest store after it."""
        for block in [block for region in owner.regions for block in region.blocks]:
            if not defines_before_use(block):
                continue
            nearest = covers.new_child() if _runs_in_place(block) else ChainMap()
            for op in reversed(block) if backward else block:
                if op.regions:
                    yield from self._pairs(op, nearest, backward)
                elif (location := self._locations.get(op)) is not None:
                    is_store = not op.results
                    if is_store == backward and location in nearest:
                        yield Pair(op, nearest[location], self._between(op, nearest[location]))
                    if is_store or not backward:
                        nearest[location] = op

    def _between(self, op: Operation, cover: Operation) -> range:
        """If `op` is in a loop and `cover` is not, the whole of that loop may run between them."""
        entry_of = self._inventory.entry_of
        own, other = entry_of[op], entry_of[cover].position
        start, stop = own.end, own.position
        while op.parent is not cover.parent:
            assert op.parent_op is not None
            op = op.parent_op
            if isinstance(op, LoopLike):
                start, stop = entry_of[op].position, entry_of[op].end
        return range(other + 1, stop) if other < own.position else range(start, other)

    def _access(self, op: Operation) -> Access:
        buffer = SubsetOp(op).whole
        return Access(op, buffer, self._aliasing.roots(buffer), self._inventory.entry_of[op].position)

    def _refusal(self, code: str, when: str, deed: str, cover: Operation, other: Access) -> Refusal:
        access = self._access(cover)
        through = "" if other.buffer in (None, access.buffer) else f" through {name_of(other.buffer)}"
        reason = f"{other.op.name} may {deed} this element of {name_of(access.buffer)}{through} {when}"
        remedy = overlap_remedy(access, other, self._aliasing, offers_version=False)
        return Refusal(code, reason, other.op, f"this op may {deed} it", remedy)


def _runs_in_place(block: Block) -> bool:
    """Whether it runs only while its op does, and is left only at its end. An unknown op might run it later."""
    region = block.parent
    return region is not None and len(region.blocks) == 1 and isinstance(block.parent_op, LoopLike | Branch | Scope)
