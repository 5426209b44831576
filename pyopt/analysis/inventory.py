"""The ops in a loop nest or function that touch memory, may trap or have regions, in the order of the text."""

from __future__ import annotations

import functools
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Final, Generic, TypeVar

from pyopt.analysis.aliasing import ANYWHERE, Aliasing, Origin
from pyopt.analysis.dependence import Access
from pyopt.analysis.progress import Progress
from pyopt.dialects.memref import ops as memref
from pyopt.ir.core import Block, Operation
from pyopt.ir.definition import never
from pyopt.ir.effects import Effect, EffectKind, no_effects
from pyopt.ir.interfaces import LoopLike

_POSITION: Final = attrgetter("position")
_END: Final = attrgetter("end")

_ATOMICS: Final = (memref.ATOMIC_RMW, memref.GENERIC_ATOMIC_RMW)
_SYNCHRONIZATION: Final = (Effect(EffectKind.READ), Effect(EffectKind.WRITE))
"""An atomic op may be a lock, under which another thread reads and writes other buffers."""


class Entry:
    """One op's own behaviour, apart from that of the ops in it."""

    def __init__(self, op: Operation, position: int) -> None:
        self.op = op
        self.position = position
        self.end = position + 1
        """The position after the last op in it."""
        self.touches_memory = False
        self.reads: list[Access] = []
        self.writes: list[Access] = []
        self.pinned_by: EffectKind | None = None
        """An effect that must happen as often as it is written, and so keeps the op where it is."""
        self.may_stop = False
        """Whether it may stop the program or never end."""


_E = TypeVar("_E", bound=Entry)


class Inventory(Generic[_E]):
    def __init__(
        self, root: Operation, aliasing: Aliasing, progress: Progress, make_entry: Callable[[Operation, int], _E]
    ) -> None:
        """`make_entry` is `Entry`, or a subclass in which a pass keeps notes of its own."""
        self.aliasing = aliasing
        self.entries: list[_E] = []
        self.entry_of: dict[Operation, _E] = {}
        self.depths: dict[Block | None, int] = {}
        self.reads: list[Access] = []
        self.writes: list[Access] = []
        self._progress = progress
        self._make_entry = make_entry
        # These two lists are in the order in which the ops end, as the ops inside an endless loop do start.
        self._stops: list[Entry] = []
        self._observable: list[Entry] = []
        self._add(root, 0, in_parallel=any(map(_starts_threads, root.ancestors())))

    @functools.cached_property
    def nesting(self) -> int:
        """How many regions there are around the deepest op."""
        return max(self.depths.values()) + len(list(self.entries[0].op.ancestors()))

    def within(self, accesses: list[Access], op: Operation) -> Sequence[Access]:
        """Those of `accesses`, which are in the order of the text, that `op` or an op inside it makes."""
        entry = self.entry_of[op]
        start, stop = (bisect_left(accesses, position, key=_POSITION) for position in (entry.position, entry.end))
        return accesses[start:stop]

    def has_any_within(self, accesses: list[Access], op: Operation) -> bool:
        entry = self.entry_of[op]
        first = bisect_left(accesses, entry.position, key=_POSITION)
        return first < len(accesses) and accesses[first].position < entry.end

    def stop_before(self, position: int) -> Entry | None:
        """The last op that ends before `position` and may stop the program or never end."""
        return _last_before(self._stops, position)

    def observable_before(self, position: int) -> Entry | None:
        """The last op that ends before `position` and prints, or does something else that shows from outside."""
        return _last_before(self._observable, position)

    def _add(self, op: Operation, depth: int, in_parallel: bool) -> None:
        entry = self.entry_of[op] = self._make_entry(op, len(self.entries))
        self.entries.append(entry)
        if op.definition.effects is not no_effects:
            self._add_effects(entry, in_parallel)
        if op.regions:
            in_parallel = in_parallel or _starts_threads(op)
            for region in op.regions:
                for block in region.blocks:
                    self.depths[block] = depth + 1
                    for inner in block:
                        definition = inner.definition
                        if definition.effects is not no_effects or definition.may_trap is not never or inner.regions:
                            self._add(inner, depth + 1, in_parallel)
        entry.end = len(self.entries)
        entry.may_stop = bool(entry.pinned_by or op.regions) and self._progress.may_stop_itself(op)
        if entry.may_stop:
            self._stops.append(entry)
        if entry.may_stop or entry.pinned_by is EffectKind.OBSERVABLE:
            self._observable.append(entry)

    def _add_effects(self, entry: Entry, in_parallel: bool) -> None:
        op = entry.op
        effects = op.definition.effects(op)
        for kind, buffer in [*effects, *_SYNCHRONIZATION] if op.definition in _ATOMICS else effects:
            if kind is not EffectKind.READ and kind is not EffectKind.WRITE:
                entry.pinned_by = kind if kind is EffectKind.OBSERVABLE else entry.pinned_by or kind
                if kind is not EffectKind.FREE:
                    continue
            entry.touches_memory = True
            # Among threads, unknown code may be a barrier, at which all that the others wrote comes into view.
            roots = ANYWHERE if in_parallel and buffer is None else self.aliasing.roots(buffer)
            if kind is not EffectKind.READ:
                entry.writes.append(Access(op, buffer, roots, entry.position))
            elif any(root.origin is not Origin.CONSTANT_GLOBAL for root in roots):
                entry.reads.append(Access(op, buffer, roots, entry.position))
        self.reads += entry.reads
        self.writes += entry.writes


def _starts_threads(op: Operation) -> bool:
    return op.is_parallel if isinstance(op, LoopLike) else op.name.startswith("gpu.")


def _last_before(entries: list[Entry], position: int) -> Entry | None:
    count = bisect_right(entries, position, key=_END)
    return entries[count - 1] if count else None
