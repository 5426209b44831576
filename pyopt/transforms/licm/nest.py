"""An inventory of the ops in a loop nest that touch memory, may trap or have regions, in the order of the text.

It is taken only once some op needs more than its operands looked at, and then serves all loops of the nest.
"""

from __future__ import annotations

import functools
from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence
from operator import attrgetter

from pyopt.analysis.aliasing import ANYWHERE, Aliasing, Origin
from pyopt.analysis.dependence import Access
from pyopt.analysis.facts import Facts
from pyopt.analysis.progress import Progress
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.definition import never
from pyopt.ir.effects import EffectKind, no_effects
from pyopt.ir.interfaces import LoopLike
from pyopt.ir.traits import Trait


class Surroundings:
    """What is known about the function that a nest is in."""

    def __init__(self, unit: Operation, aliasing: Aliasing, progress: Progress) -> None:
        self.unit = unit
        self.aliasing = aliasing
        self.progress = progress

    def earlier_free(self, access: Access) -> Operation | None:
        """An op that may have freed the accessed buffer by the time that the access is reached."""
        for root in access.roots:
            home = root.identity.block if isinstance(root.identity, Value) else None
            for free in self._frees.get(root.identity, ()):
                first, second = (None if home is None else op.ancestor_in(home) for op in (access.op, free))
                if first is None or second is None or not first.is_before(second):
                    return free
        return None

    @functools.cached_property
    def _frees(self) -> dict[Hashable, list[Operation]]:
        found: dict[Hashable, list[Operation]] = {}
        for op in self.unit.walk():
            if op.definition.effects is not no_effects:
                for kind, buffer in op.definition.effects(op):
                    if kind is EffectKind.FREE and buffer is not None:
                        for root in self.aliasing.roots(buffer):
                            found.setdefault(root.identity, []).append(op)
        return found


class Entry:
    """One op's own behaviour, apart from that of the ops in it."""

    __slots__ = ("end", "is_speculated", "level", "op", "pinned_by", "position", "reads", "touches_memory", "writes")

    def __init__(self, op: Operation, position: int, level: int) -> None:
        self.op = op
        self.position = position
        self.end = position + 1
        """The position after the last op in it."""
        self.level = level
        """Where the plan puts it, or the op that it is in."""
        self.is_speculated = False
        """Whether the plan puts it where the conditions around its old place need not hold."""
        self.touches_memory = False
        self.reads: list[Access] = []
        self.writes: list[Access] = []
        self.pinned_by: EffectKind | None = None
        """An effect that must happen as often as it is written, and so keeps the op where it is."""


class Nest:
    def __init__(self, loop: Operation, surroundings: Surroundings) -> None:
        self.surroundings = surroundings
        self.entries: list[Entry] = []
        self.entry_of: dict[Operation, Entry] = {}
        self.depths: dict[Block | None, int] = {}
        self.reads: list[Access] = []
        self.writes: list[Access] = []
        self._interruptions: list[int] = []
        self._add(loop, 0, in_parallel=False)

    @functools.cached_property
    def facts(self) -> Facts:
        return Facts()

    @functools.cached_property
    def nesting(self) -> int:
        """How many regions there are around its deepest op."""
        return max(self.depths.values()) + len(list(self.entries[0].op.ancestors()))

    def still_in(self, entry: Entry) -> Iterator[Entry]:
        """`entry` and those nested in it that the plan leaves there."""
        yield entry
        for position in range(entry.position + 1, entry.end):
            if self.entries[position].level > entry.level:
                yield self.entries[position]

    def within(self, accesses: list[Access], op: Operation) -> Sequence[Access]:
        entry, position = self.entry_of[op], attrgetter("position")
        return accesses[
            bisect_left(accesses, entry.position, key=position) : bisect_left(accesses, entry.end, key=position)
        ]

    def interruption_before(self, entry: Entry) -> Entry | None:
        """The last op before `entry` that may keep it from running."""
        count = bisect_left(self._interruptions, entry.position)
        return self.entries[self._interruptions[count - 1]] if count else None

    def _add(self, op: Operation, depth: int, in_parallel: bool) -> None:
        entry = self.entry_of[op] = Entry(op, len(self.entries), 2 * depth)
        self.entries.append(entry)
        if op.definition.effects is not no_effects:
            self._add_effects(entry, in_parallel)
        if op.regions:
            in_parallel = in_parallel or (isinstance(op, LoopLike) and op.is_parallel)
            for region in op.regions:
                for block in region.blocks:
                    self.depths[block] = depth + 1
                    for inner in block:
                        definition = inner.definition
                        if definition.effects is not no_effects or definition.may_trap is not never or inner.regions:
                            self._add(inner, depth + 1, in_parallel)
        # An op that never ends is noted at its last position: the ops inside it do start.
        if (entry.pinned_by or op.regions) and self.surroundings.progress.may_stop_itself(op):
            self._interruptions.append(len(self.entries))
            self.entries.append(Entry(op, len(self.entries), 0))
        entry.end = len(self.entries)

    def _add_effects(self, entry: Entry, in_parallel: bool) -> None:
        op, aliasing = entry.op, self.surroundings.aliasing
        for kind, buffer in op.definition.effects(op):
            if kind is not EffectKind.READ and kind is not EffectKind.WRITE:
                entry.pinned_by = entry.pinned_by or kind
                if kind is not EffectKind.FREE:
                    continue
            entry.touches_memory = True
            # An unknown op among threads may be a barrier, at which all that the others wrote comes into view.
            roots = ANYWHERE if in_parallel and op.has(Trait.OPAQUE) else aliasing.roots(buffer)
            if kind is not EffectKind.READ:
                entry.writes.append(Access(op, buffer, roots, entry.position))
            elif any(root.origin is not Origin.CONSTANT_GLOBAL for root in roots):
                entry.reads.append(Access(op, buffer, roots, entry.position))
        self.reads += entry.reads
        self.writes += entry.writes
