"""What an op and those in it use and do, which decides what it may be moved past."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, product
from typing import Final, NamedTuple

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.dependence import Access
from pyopt.analysis.inventory import Entry, Inventory
from pyopt.analysis.progress import Progress
from pyopt.ir.core import Operation
from pyopt.ir.effects import EffectKind

MAX_ACCESSES: Final = 64
"""Accesses are compared pair by pair, so an op with more than this many takes no part."""


class Behaviour(NamedTuple):
    op: Operation
    reads: list[Access]
    writes: list[Access]
    ordered: Operation | None
    """An op in it that may stop the program, or that shows from outside."""
    producers: frozenset[Operation | None]
    """The ops whose results it uses."""
    size: int
    nesting: int

    @property
    def is_too_large(self) -> bool:
        return len(self.reads) + len(self.writes) > MAX_ACCESSES

    def conflicts_with(self, later: Behaviour, aliasing: Aliasing) -> Iterator[tuple[Access, Access]]:
        """The pairs of accesses to buffers that may overlap, of which at least one writes."""
        pairs = chain(product(self.writes, later.reads + later.writes), product(self.reads, later.writes))
        return (pair for pair in pairs if aliasing.may_overlap(pair[0].roots, pair[1].roots))

    def must_precede(self, later: Behaviour, aliasing: Aliasing) -> bool:
        if self.op in later.producers or self.ordered or later.ordered or self.is_too_large or later.is_too_large:
            return True
        return any(self.conflicts_with(later, aliasing))


def behaviour_of(op: Operation, aliasing: Aliasing, progress: Progress) -> Behaviour:
    found = Inventory(op, aliasing, progress, Entry)
    ordered = (entry.op for entry in found.entries if entry.may_stop or entry.pinned_by is EffectKind.OBSERVABLE)
    nested = list(op.walk())
    producers = frozenset(operand.op for each in nested for operand in each.operands)
    nesting = found.nesting if found.depths else 0
    return Behaviour(op, found.reads, found.writes, next(ordered, None), producers, len(nested), nesting)
