"""A loop as its consumers see it: for each result, the tile that is final at the end of an iteration."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

from pyopt.analysis.boxes import Box, Tile, box_within
from pyopt.analysis.coverage import moving_part, partition_flaw
from pyopt.analysis.enumeration import Defect, Flaw
from pyopt.analysis.index_expr import Counter, Expr, atoms_in
from pyopt.analysis.index_values import IndexValues, LocalValues
from pyopt.analysis.loop_writes import Broken, Insertion, Writes, writes_of
from pyopt.analysis.size_ties import SizeTies
from pyopt.dialects.scf.views import For, Forall
from pyopt.dialects.tensor.views import ExtractSlice, TensorSlice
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


def with_encoding(slices: Iterable[TensorSlice]) -> TensorSlice | None:
    """The first whose tensor or tile has an encoding. What a part of such a tensor is, only its dialect knows."""
    return next(
        (op for op in slices if any(v.type_as(TensorType).encoding is not None for v in (op.part, op.whole))), None
    )


class Output(NamedTuple):
    """A result whose tiles are proved final: no iteration writes to the tile of another."""

    writes: Writes
    tile: Tile


class _Tiling(NamedTuple):
    """Boxes that may partition a tensor."""

    box: Box
    extents: Sequence[Expr]
    counters: Sequence[Counter]

    @property
    def tile(self) -> Tile:
        return moving_part(self.box, self.counters)


class LoopTiles:
    """Proves things of one loop's results, each when it is first asked."""

    def __init__(self, loop: TiledLoop, values: IndexValues, ties: SizeTies, assume_coverage: bool) -> None:
        self._loop = loop
        self._values = values
        self._ties = ties
        self._assume_coverage = assume_coverage
        self._verdicts: dict[Value, Tile | Refusal] = {}
        self.outputs: dict[Value, Output] = {}

    @property
    def counters(self) -> Sequence[Counter]:
        return self._values.counters(self._loop) or ()

    @cached_property
    def tiles_anything(self) -> bool:
        """Whether it inserts slices, soundly or not."""
        return any(isinstance(op, Insertion) for op in self._loop.walk())

    def tile(self, result: Value, user: Operation) -> Tile | Refusal:
        """The tile of `result`, if the tiles partition it whenever `user` runs."""
        verdict = self._verdicts.get(result)
        if verdict is None or (isinstance(verdict, Refusal) and verdict.code in refusals.UNPROVED):
            verdict = self._verdicts[result] = self._prove(result, user)
        return verdict

    def _prove(self, result: Value, user: Operation) -> Tile | Refusal:
        loop = self._loop
        if self._values.counters(loop) is None:
            return refusals.unreadable_bounds(loop)
        writes = writes_of(loop, result.index, self._values)
        if isinstance(writes, Broken):
            return refusals.not_threaded(loop, result, writes)
        if encoded := with_encoding(writes.insertions):
            return refusals.encoded_tile(encoded)
        tiling = _Tiling(writes.box, self._values.shape(result), self.counters)
        if flaw := self._flaw(tiling, result, user):
            return refusals.no_partition(loop, result, writes, flaw)
        self.outputs[result] = Output(writes, tiling.tile)
        return self.outputs[result].tile

    def tile_of_window(self, window: ExtractSlice, user: Operation) -> Tile | None:
        """The tile of a slice of a result, if the tiles partition just that slice.

        That is what an inner loop of a perfect nest does: it carries the whole tensor, and fills one outer tile of it.
        """
        found = self._tiling_of(window.result, self._values)
        if found is None or self._flaw(found[1], window.result, user):
            return None
        writes, tile, dropped = found[0], found[1].tile, window.dropped_dims
        if any(tile[dim] for dim in dropped):
            return None
        self.outputs.setdefault(window.source, Output(writes, writes.box))
        return tuple(span for dim, span in enumerate(tile) if dim not in dropped)

    def _tiling_of(self, target: Value, values: IndexValues) -> tuple[Writes, _Tiling] | None:
        """`target` is a result of the loop, or a slice of one."""
        window = target.op if isinstance(target.op, ExtractSlice) else None
        counters = values.counters(self._loop)
        writes = writes_of(self._loop, (window.source if window else target).index, values)
        if counters is None or isinstance(writes, Broken) or with_encoding(writes.insertions):
            return None
        if window is None:
            return writes, _Tiling(writes.box, values.shape(target), counters)
        spans = values.box(window)
        box = box_within(writes.box, spans)
        return None if box is None else (writes, _Tiling(box, [span.size for span in spans], counters))

    def _flaw(self, tiling: _Tiling, target: Value, user: Operation) -> Flaw | None:
        flaw = partition_flaw(*tiling)
        if flaw is None or flaw.defect not in (Defect.MAYBE_UNCOVERED, Defect.IRREGULAR):
            return flaw
        tied = partition_flaw(*tiling, lambda expr: self._ties.simplify(expr, user))
        if tied is None or (self._assume_coverage and tied.defect is Defect.MAYBE_UNCOVERED):
            return None
        if self._holds_locally(tiling, target):
            return None
        return flaw if flaw.defect is tied.defect else tied  # The first speaks of the values that the user wrote.

    def _holds_locally(self, tiling: _Tiling, target: Value) -> bool:
        found = self._tiling_of(target, LocalValues(self._loop))
        if found is None or partition_flaw(*found[1]):
            return False
        return all((a is None) == (b is None) for a, b in zip(tiling.tile, found[1].tile, strict=True))
