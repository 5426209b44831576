"""A loop as its consumers see it: for each result, the tile that is final at the end of an iteration."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple, TypeAlias

from pyopt.analysis.boxes import Box, Tile, box_within
from pyopt.analysis.coverage import moving_part, partition_flaw
from pyopt.analysis.enumeration import Defect, Flaw
from pyopt.analysis.index_expr import Counter, Expr, atoms_in
from pyopt.analysis.index_values import IndexValues
from pyopt.analysis.loop_writes import Broken, Insertion, Writes, writes_of
from pyopt.analysis.size_ties import SizeTies
from pyopt.dialects.scf.views import For, Forall
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import TensorType
from pyopt.transforms.fuse_consumer import refusals
from pyopt.transforms.remarks import Refusal

TiledLoop: TypeAlias = For | Forall


def as_tiled_loop(op: Operation) -> TiledLoop | None:
    """The op, if it is a loop that could be making a tensor tile by tile."""
    return op if isinstance(op, TiledLoop) and any(isinstance(r.type, TensorType) for r in op.results) else None


def tiling_loops(nest: Operation, values: IndexValues) -> set[Operation | None]:
    """The loops in `nest`, itself included, whose induction variables move an inserted slice."""
    spans = [span for op in nest.walk() if isinstance(op, Insertion) for span in values.box(op)]
    blocks = {atom.value.block for span in spans for atom in atoms_in(span.offset) if isinstance(atom, Counter)}
    return {block.parent_op for block in blocks if block is not None and nest.encloses(block.parent_op or nest)}


class Output(NamedTuple):
    """A result whose tiles are proved final: no iteration writes to the tile of another."""

    writes: Writes
    tile: Tile


class LoopTiles:
    """Proves things of one loop's results, each when it is first asked."""

    def __init__(self, loop: TiledLoop, values: IndexValues, ties: SizeTies, assume_coverage: bool) -> None:
        self._loop = loop
        self._values = values
        self._ties = ties
        self._assume_coverage = assume_coverage
        self._counters = values.counters(loop)
        self._writes: dict[Value, Writes | Broken] = {}
        self._refusals: dict[Value, Refusal] = {}
        self.counters = self._counters or []
        self.outputs: dict[Value, Output] = {}

    @cached_property
    def tiles_anything(self) -> bool:
        """Whether it inserts slices, soundly or not."""
        return any(isinstance(op, Insertion) for op in self._loop.walk())

    def tile(self, result: Value, user: Operation) -> Tile | Refusal:
        """The tile of `result`, if the tiles partition it whenever `user` runs."""
        if (output := self.outputs.get(result)) and result not in self._refusals:
            return output.tile
        if (refusal := self._refusals.get(result)) and refusal.code not in refusals.UNPROVED:
            return refusal
        writes = self._writes_to(result)
        if isinstance(writes, Broken):
            return refusals.not_threaded(self._loop, result, writes)
        if self._counters is None:
            return refusals.unreadable_bounds(self._loop)
        if flaw := self._flaw(writes.box, list(self._values.shape(result)), user):
            self._refusals[result] = refusals.no_partition(self._loop, result, writes, flaw)
            return self._refusals[result]
        self._refusals.pop(result, None)
        self.outputs[result] = Output(writes, moving_part(writes.box, self.counters))
        return self.outputs[result].tile

    def tile_of_window(self, window: ExtractSlice, user: Operation) -> Tile | None:
        """The tile of a slice of a result, if the tiles partition just that slice.

        That is what an inner loop of a perfect nest does: it carries the whole tensor, and fills one outer tile of it.
        """
        writes, spans = self._writes_to(window.source), self._values.box(window)
        if isinstance(writes, Broken) or self._counters is None:
            return None
        box = box_within(writes.box, spans)
        if box is None or self._flaw(box, [span.size for span in spans], user):
            return None
        tile, dropped = moving_part(box, self.counters), window.dropped_dims
        if any(tile[dim] for dim in dropped):
            return None
        self.outputs.setdefault(window.source, Output(writes, writes.box))
        return tuple(span for dim, span in enumerate(tile) if dim not in dropped)

    def _writes_to(self, result: Value) -> Writes | Broken:
        if result not in self._writes:
            self._writes[result] = writes_of(self._loop, result.index, self._values)
        return self._writes[result]

    def _flaw(self, box: Box, extents: list[Expr], user: Operation) -> Flaw | None:
        flaw = partition_flaw(box, extents, self.counters)
        if flaw is None or flaw.defect not in (Defect.MAYBE_UNCOVERED, Defect.IRREGULAR):
            return flaw
        tied = partition_flaw(box, extents, self.counters, lambda expr: self._ties.simplify(expr, user))
        if tied is None or (self._assume_coverage and tied.defect is Defect.MAYBE_UNCOVERED):
            return None
        # The first speaks of the values that the user wrote.
        return flaw if flaw.defect is tied.defect else tied
