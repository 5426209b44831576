"""A loop as its consumers see it: for each result, the tile that is final at the end of an iteration."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from pyopt.analysis.boxes import Tile
from pyopt.analysis.final_tiles import FinalTile, NoPartition, final_tile
from pyopt.analysis.loop_writes import Insertion, UnknownWrites
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import TensorType
from pyopt.transforms.fusion.consumer import refusals
from pyopt.transforms.fusion.loops import TiledLoop, size_ties_around
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context


def with_encoding(accesses: Iterable[Operation]) -> Operation | None:
    """The first whose tensor or tile has an encoding. What a part of such a tensor is, only its dialect knows."""
    for op in accesses:
        if any(isinstance(v.type, TensorType) and v.type.encoding is not None for v in (*op.operands, *op.results)):
            return op
    return None


class OfferedTiles:
    """Looks for the proof for each result when it is first asked, and words a failed proof as a refusal."""

    def __init__(self, loop: TiledLoop, context: Context, assume_coverage: bool) -> None:
        self._loop = loop
        self._context = context
        self._assume_coverage = assume_coverage
        self._verdicts: dict[Value, Tile | Refusal] = {}
        self.outputs: dict[Value, FinalTile] = {}
        """The results for which a proof was found."""

    @cached_property
    def tiles_anything(self) -> bool:
        """Whether it inserts slices, soundly or not."""
        return any(isinstance(op, Insertion) for op in self._loop.walk())

    def tile(self, result: Value, user: Operation) -> Tile | Refusal:
        """The tile of `result`, if the tiles partition it whenever `user` runs."""
        verdict = self._verdicts.get(result)
        if verdict is None or (isinstance(verdict, Refusal) and verdict.code in refusals.UNPROVED):
            verdict = self._verdicts[result] = self._decide(result, user)
        return verdict

    def _decide(self, result: Value, user: Operation) -> Tile | Refusal:
        loop = self._loop
        if self._context.values.counters(loop) is None:
            return refusals.unreadable_bounds(loop)
        found = self._prove(result, user)
        if isinstance(found, UnknownWrites):
            return refusals.not_threaded(loop, result, found)
        if encoded := with_encoding(found.writes.insertions):
            return refusals.encoded_tile(encoded)
        if isinstance(found, NoPartition):
            return refusals.no_partition(loop, result, *found)
        self.outputs[result] = found
        return found.tile

    def tile_of_window(self, window: ExtractSlice, user: Operation) -> Tile | None:
        """The tile of a slice of a result, if the tiles partition just that slice.

        That is what an inner loop of a perfect nest does: it carries the whole tensor, and fills one outer tile of it.
        """
        found, dropped = self._prove(window.source, user, window), window.dropped_dims
        if not isinstance(found, FinalTile) or with_encoding(found.writes.insertions):
            return None
        if any(found.tile[dim] for dim in dropped):
            return None
        self.outputs.setdefault(window.source, FinalTile(found.writes, found.writes.box))
        return tuple(span for dim, span in enumerate(found.tile) if dim not in dropped)

    def _prove(
        self, result: Value, user: Operation, window: ExtractSlice | None = None
    ) -> FinalTile | NoPartition | UnknownWrites:
        loop, values, ties = self._loop, self._context.values, size_ties_around(self._loop, self._context)
        return final_tile(
            loop, result.index, values, ties, at=user, window=window, assume_coverage=self._assume_coverage
        )
