"""The inventory of a loop nest, with the place that the plan has for each of its ops.

It is made only once some op needs more than its operands looked at, and then serves all loops of the nest.
"""

from __future__ import annotations

from collections.abc import Iterator

from pyopt.analysis import inventory
from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.facts import Facts
from pyopt.analysis.progress import Progress
from pyopt.ir.core import Operation
from pyopt.transforms.licm.frames import Place


class Entry(inventory.Entry):
    place: Place
    """Where the plan puts it. Once an op around it has moved, this is the place of that op."""
    is_speculated = False
    """Whether the plan puts it where the conditions around its old place need not hold."""


class Inventory(inventory.Inventory[Entry]):
    def __init__(self, nest: Operation, aliasing: Aliasing, progress: Progress) -> None:
        super().__init__(nest, aliasing, progress, Entry)
        self.facts = Facts()
        for entry in self.entries:
            entry.place = Place(self.depths.get(entry.op.parent, 0))

    def moving_with(self, op: Operation) -> Iterator[Entry]:
        """The entry of `op`, and those of the ops that the plan leaves inside it."""
        entry = self.entry_of[op]
        yield entry
        yield from (inner for inner in self.entries[entry.position + 1 : entry.end] if inner.place > entry.place)
