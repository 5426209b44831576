"""Tiles of tensor.pad and tensor.concat. Each has a loop for each dimension of its result, and no init.

Along a dimension in which the op adds something, a tile of the result needs the part of each input that lies inside
the tile. That part may be empty.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate

from pyopt.analysis.boxes import Range, Tile
from pyopt.analysis.index_expr import Expr, maximum, minimum
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.tensor.views import Concat, Pad
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import split_indices
from pyopt.ir.types import DYNAMIC, TensorType
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.emit import TileBuilder
from pyopt.transforms.tiling.positions import count_from_tile_start
from pyopt.transforms.tiling.tilable import Tilable, operand_name


class _JoiningTiling(Tilable):
    def __init__(self, op: Operation, values: IndexValues) -> None:
        super().__init__(op, values, len(op.operands))

    def _extends(self, dim: int) -> bool:
        """Whether the result may be longer than an input in that dimension."""
        raise NotImplementedError

    def _input_starts(self, dim: int) -> Sequence[Expr]:
        """Where each input begins in a dimension that the op extends."""
        raise NotImplementedError

    def unsliceable(self) -> Refusal | None:
        if self.op.result.type_as(TensorType).encoding is not None:
            return Refusal("unsliceable-operand", "its result has an encoding")
        return super().unsliceable()

    def extents(self) -> Sequence[Expr]:
        return self.values.shape(self.op.result)

    def loops_for(self, operand: int, tile: Tile) -> Tile | Refusal:
        for dim, span in enumerate(tile if operand < self.first_init else ()):
            if span is not None and self._extends(dim):
                name = operand_name(self.op, operand)
                reason = f"it adds elements along dimension {dim} of {name}, which is tiled, and they are in no tile"
                return Refusal("extends-tiled-dimension", reason, remedy=f"leave dimension {dim} whole")
        return tile

    def operand_tiles(self, loops: Tile) -> list[Tile] | Refusal:
        inputs = [value for value in self.op.operands if isinstance(value.type, TensorType)]
        tiles = [list(loops) for _ in inputs]
        for dim, span in enumerate(loops):
            if span is None or not self._extends(dim):
                continue
            if span.stride != 1:
                reason = f"it adds elements along dimension {dim}, and the tiles are strided there"
                return Refusal("extends-tiled-dimension", reason, remedy="tile with stride 1")
            for tile, value, start in zip(tiles, inputs, self._input_starts(dim), strict=True):
                tile[dim] = Range(span.offset - start, span.size).clamped(self.values.size(value, dim))
        return [*map(tuple, tiles), *[()] * (len(self.op.operands) - len(inputs))]

    def result_tiles(self, loops: Tile) -> list[Tile]:
        return [loops]

    def _sizes(self, loops: Tile) -> list[Expr]:
        return [extent if span is None else span.size for span, extent in zip(loops, self.extents(), strict=True)]

    def _move(self, sizes: Sequence[Expr], inferred: Sequence[int], tiles: TileBuilder) -> Sequence[Value]:
        """The verifier wants the result to be at least as static as the shape that it infers from the operands."""
        op = self.op
        shape = [
            n if n != DYNAMIC or not isinstance(size, int) else size for size, n in zip(sizes, inferred, strict=True)
        ]
        self.values.forget(op.result)
        op.result.type = op.result.type_as(TensorType).with_shape(shape)
        op.detach()
        return tiles.builder.insert(op).results


class PadTiling(_JoiningTiling):
    op: Pad

    def _extends(self, dim: int) -> bool:
        return self.values.of(self.op.low[dim]) != 0 or self.values.of(self.op.high[dim]) != 0

    def _input_starts(self, dim: int) -> Sequence[Expr]:
        return [self.values.of(self.op.low[dim])]

    def become_tile(self, loops: Tile, operands: Sequence[Value], tiles: TileBuilder) -> Sequence[Value]:
        op, sizes = self.op, self._sizes(loops)
        low, high = ([self.values.of(amount) for amount in amounts] for amounts in (op.low, op.high))
        for dim, span in enumerate(loops):
            if span is not None and self._extends(dim):
                inside = Range(span.offset - low[dim], span.size).clamped(self.values.size(op.source, dim))
                low[dim] = minimum(maximum(low[dim] - span.offset, 0), span.size)
                high[dim] = span.size - low[dim] - inside.size
            if span is not None:
                count_from_tile_start(op.body.arguments[dim], span, tiles)
        for name, amounts in (("low", low), ("high", high)):
            static, dynamic = split_indices([tiles.index(amount) for amount in amounts])
            op.set_property(f"static_{name}", static)
            op.set_operand_group(name, dynamic)
        op.set_operand(0, operands[0])
        return self._move(sizes, op.padded_shape, tiles)


class ConcatTiling(_JoiningTiling):
    op: Concat

    def _extends(self, dim: int) -> bool:
        return dim == self.op.dimension and len(self.op.operands) > 1

    def _input_starts(self, dim: int) -> Sequence[Expr]:
        sizes = [self.values.size(value, dim) for value in self.op.operands[:-1]]
        return list(accumulate(sizes, initial=0))

    def become_tile(self, loops: Tile, operands: Sequence[Value], tiles: TileBuilder) -> Sequence[Value]:
        op, sizes = self.op, self._sizes(loops)
        op.set_operands(operands)
        inferred = [max(across) for across in op.input_sizes]  # DYNAMIC is negative.
        joined = op.input_sizes[op.dimension]
        inferred[op.dimension] = DYNAMIC if DYNAMIC in joined else sum(joined)
        return self._move(sizes, inferred, tiles)
