"""Tiles of linalg.softmax. It has a loop for each dimension, and the one that it normalizes over cannot be cut."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.boxes import Tile
from pyopt.analysis.index_expr import Expr
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.linalg.views import Softmax
from pyopt.ir.core import Value
from pyopt.ir.types import ShapedType
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.emit import TileBuilder
from pyopt.transforms.tiling.tilable import Tilable


class SoftmaxTiling(Tilable):
    op: Softmax

    def __init__(self, op: Softmax, values: IndexValues) -> None:
        super().__init__(op, values, 1, 1)

    def extents(self) -> Sequence[Expr]:
        return self.values.shape(self.op.source)

    def loops_for(self, operand: int, tile: Tile) -> Tile | Refusal:
        return tile

    def operand_tiles(self, loops: Tile) -> list[Tile] | Refusal:
        dim = self.op.dimension
        if loops[dim] is not None:
            reason = f"it normalizes over dimension {dim}, and a tile holds only a part of that"
            return Refusal("splits-softmax", reason, remedy=f"leave dimension {dim} whole")
        return [loops, loops]

    def become_tile(self, loops: Tile, operands: Sequence[Value], tiles: TileBuilder) -> Sequence[Value]:
        # MLIR decomposes a softmax wrongly if a size is static in only one of its operands.
        types = [operand.type_as(ShapedType) for operand in operands]
        shape = [max(sizes) for sizes in zip(*[type_.shape for type_ in types], strict=True)]  # DYNAMIC is negative.
        alike = [tiles.cast(operand, shape) for operand in operands]
        return super().become_tile(loops, alike, tiles)
