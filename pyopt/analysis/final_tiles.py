"""Proves that each iteration of a loop finishes one tile of a carried tensor, and that the tiles make up the tensor.

Both fusions rest on this. A consumer may then read each tile at the end of its iteration, and the op that made the
loop's init may compute each tile at the start of it. `loop_writes` finds the box that an iteration writes, and
`coverage` compares the boxes. This module tries them with what else is known about the sizes.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.boxes import Box, Tile, box_within
from pyopt.analysis.coverage import moving_part, partition_failure
from pyopt.analysis.enumeration import FailureKind, PartitionFailure
from pyopt.analysis.index_expr import Counter, Expr
from pyopt.analysis.index_values import IndexValues, LocalValues
from pyopt.analysis.loop_writes import UnknownWrites, Writes, writes_of
from pyopt.analysis.size_ties import SizeTies
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import CarryingLoop, CountedLoop, Slice


class FinalTile(NamedTuple):
    """What one iteration writes. No other iteration writes to `tile`, and the tiles leave nothing out."""

    writes: Writes
    tile: Tile


class NoPartition(NamedTuple):
    """What an iteration writes is known, but the boxes are not proved to partition the tensor."""

    writes: Writes
    failure: PartitionFailure


class _Tiling(NamedTuple):
    """Boxes that may partition a tensor."""

    box: Box
    extents: Sequence[Expr]
    counters: Sequence[Counter]

    @property
    def tile(self) -> Tile:
        return moving_part(self.box, self.counters)


def final_tile(
    loop: CarryingLoop,
    index: int,
    values: IndexValues,
    ties: SizeTies,
    *,
    at: Operation | None = None,
    window: Slice | None = None,
    assume_coverage: bool = False,
) -> FinalTile | NoPartition | UnknownWrites:
    """The tile that an iteration finishes of carried value `index`.

    The proof may use the sizes that must be equal when `at` runs, which is the loop unless given. With a `window`,
    the tiles have to partition just that slice of the tensor, and the tile is counted from the corner of the slice.
    """
    writes = writes_of(loop, index, values)
    if isinstance(writes, UnknownWrites):
        return writes
    tiling = _tiling(loop, writes, window, values)
    if tiling is None:
        return NoPartition(writes, PartitionFailure(FailureKind.IRREGULAR))
    failure = partition_failure(*tiling)
    if failure is not None and failure.kind in (FailureKind.MAYBE_UNCOVERED, FailureKind.IRREGULAR):
        tied = partition_failure(*tiling, lambda expr: ties.simplify(expr, at or loop), assume_coverage)
        if tied is None or _holds_locally(loop, index, window, tiling.tile):
            failure = None
        elif tied.kind is not failure.kind:  # Otherwise keep the first, which speaks of values that the user wrote.
            failure = tied
    return FinalTile(writes, tiling.tile) if failure is None else NoPartition(writes, failure)


def _tiling(loop: CarryingLoop, writes: Writes, window: Slice | None, values: IndexValues) -> _Tiling | None:
    counters = values.counters(loop) if isinstance(loop, CountedLoop) else None
    if counters is None:
        return None
    if window is None:
        return _Tiling(writes.box, values.shape(writes.versions[0]), counters)
    spans = values.box(window)
    box = box_within(writes.box, spans)
    return None if box is None else _Tiling(box, [span.size for span in spans], counters)


def _holds_locally(loop: CarryingLoop, index: int, window: Slice | None, tile: Tile) -> bool:
    """Whether the same tiles are a partition when the size of an outer loop's tile is taken as a plain unknown."""
    values = LocalValues(loop)
    writes = writes_of(loop, index, values)
    tiling = None if isinstance(writes, UnknownWrites) else _tiling(loop, writes, window, values)
    if tiling is None or partition_failure(*tiling):
        return False
    return all((a is None) == (b is None) for a, b in zip(tile, tiling.tile, strict=True))
