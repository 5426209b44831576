"""Tiles of linalg.pack and linalg.unpack. They have a loop for each plain dimension, which counts blocks."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.boxes import Range, Tile
from pyopt.analysis.index_expr import Expr, ceildiv, divide_exactly, floordiv, spell
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.linalg.views import Pack, Relayout, Unpack
from pyopt.dialects.tensor import build
from pyopt.ir.core import Value
from pyopt.ir.types import TensorType
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.emit import TileBuilder
from pyopt.transforms.tiling.tilable import Tilable, operand_name


class RelayoutTiling(Tilable):
    op: Relayout

    def __init__(self, op: Relayout, values: IndexValues) -> None:
        super().__init__(op, values, 1)
        self._plain = 0 if isinstance(op, Pack) else 1
        self._blocks = {dim: values.of(size) for dim, size in zip(op.inner_dims, op.tiles, strict=True)}
        self._order = op.outer_permutation
        self._block_shape = op.packed.type_as(TensorType).shape[len(self._order) :]

    def extents(self) -> Sequence[Expr]:
        return [self.values.size(self.op.packed, self._order.index(dim)) for dim in range(len(self._order))]

    def loops_for(self, operand: int, tile: Tile) -> Tile | Refusal:
        name = operand_name(self.op, operand)
        if operand != self._plain:
            for dim in range(len(self._order), len(tile)):
                if tile[dim] is not None:
                    reason = f"dimension {dim} of {name} runs inside a block, and a tile holds only a part of it"
                    return Refusal("splits-block", reason, remedy=f"leave dimension {dim} whole")
            return tuple(tile[self._order.index(dim)] for dim in range(len(self._order)))
        loops = list(tile)
        for dim, block in self._blocks.items():
            if (span := tile[dim]) is None:
                continue
            # In a partition each tile ends where another starts, or with the tensor, so the starts decide.
            first = divide_exactly(span.offset, block)
            if first is None or (span.stride != 1 and block != 1):
                return Refusal(
                    "splits-block",
                    f"the tiles of {name} do not all start at a multiple of its block size {spell(block)} "
                    f"in dimension {dim}",
                    remedy=f"tile dimension {dim} by a multiple of {spell(block)}",
                )
            loops[dim] = Range(first, ceildiv(span.size, block), span.stride)
        return tuple(loops)

    def operand_tiles(self, loops: Tile) -> list[Tile] | Refusal:
        plain = list(loops)
        for dim, block in self._blocks.items():
            if (span := loops[dim]) is None or block == 1:
                continue
            if span.stride != 1:
                reason = f"its tiles hold every other block of dimension {dim}, or fewer, and those make no slice"
                return Refusal("splits-block", reason, remedy="tile with stride 1")
            elements = Range(span.offset * block, span.size * block)
            plain[dim] = elements.cut_off_at(self.values.size(self.op.plain, dim), span.is_sometimes_empty)
        packed = (*[loops[dim] for dim in self._order], *[None] * len(self._blocks))
        shaped = [packed, tuple(plain)] if self._plain else [tuple(plain), packed]
        return shaped + [()] * (len(self.op.operands) - 2)

    def become_tile(self, loops: Tile, operands: Sequence[Value], tiles: TileBuilder) -> Sequence[Value]:
        # The verifier wants the sizes of a block in the packed type, just as static as the op gives them.
        at, rank, retyped = 1 - self._plain, len(self._order), list(operands)
        type_ = operands[at].type_as(TensorType)
        shape = type_.shape[:rank] + self._block_shape
        retyped[at] = build.cast(tiles.builder, operands[at], type_.with_shape(shape))
        return super().become_tile(loops, retyped, tiles)


class UnpackElementTiling(Tilable):
    """A linalg.unpack whose loops count elements of its result, so that a tile may begin inside a block.

    It unpacks the blocks that the tile touches, and drops what lies before the tile. Neighbouring tiles may then
    both unpack one block.
    """

    op: Unpack

    def __init__(self, op: Unpack, values: IndexValues) -> None:
        super().__init__(op, values, 1)
        self._by_blocks = RelayoutTiling(op, values)
        self._blocks = {dim: values.of(size) for dim, size in zip(op.inner_dims, op.tiles, strict=True)}

    def extents(self) -> Sequence[Expr]:
        return self.values.shape(self.op.dest)

    def loops_for(self, operand: int, tile: Tile) -> Tile | Refusal:
        if operand == self.first_init:
            return tile
        blocks = self._by_blocks.loops_for(operand, tile)
        tiles = blocks if isinstance(blocks, Refusal) else self._by_blocks.operand_tiles(blocks)
        return tiles if isinstance(tiles, Refusal) else tiles[self.first_init]

    def operand_tiles(self, loops: Tile) -> list[Tile] | Refusal:
        blocks = self._by_blocks.loops_for(self.first_init, self._from_block_start(loops))
        tiles = blocks if isinstance(blocks, Refusal) else self._by_blocks.operand_tiles(blocks)
        return tiles if isinstance(tiles, Refusal) else [tiles[0], loops, *tiles[2:]]

    def become_tile(self, loops: Tile, operands: Sequence[Value], tiles: TileBuilder) -> Sequence[Value]:
        unpacked = self._from_block_start(loops)
        if unpacked == loops:
            return self._by_blocks.become_tile(loops, operands, tiles)
        room = tiles.empty(unpacked, self.extents(), self.op.dest.type_as(TensorType).element)
        [longer] = self._by_blocks.become_tile(unpacked, [operands[0], room, *operands[2:]], tiles)
        wanted = [
            None if span == whole or span is None or whole is None else span.within(whole)
            for span, whole in zip(loops, unpacked, strict=True)
        ]
        return [tiles.slice(longer, tuple(wanted))]

    def _from_block_start(self, loops: Tile) -> Tile:
        spans = list(loops)
        for dim, block in self._blocks.items():
            if (span := loops[dim]) is not None and span.stride == 1 and divide_exactly(span.offset, block) is None:
                # The empty tile of a spare thread may start beyond the last block.
                span = span.cut_off_at(self.extents()[dim]) if span.is_sometimes_empty else span
                start = floordiv(span.offset, block) * block
                spans[dim] = Range(start, span.offset + span.size - start)
        return tuple(spans)
