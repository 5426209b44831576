"""Tiles of the three Winograd transforms.

The loops are the dimensions of the filter, or else of the transformed tensor: the height and width within a Winograd
tile, which cannot be cut, the Winograd tiles along the height and the width, the batch, and the channels.
"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.boxes import Range, Tile
from pyopt.analysis.index_expr import Expr, divide_exactly
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.linalg.attributes import WINOGRAD_VARIANTS
from pyopt.dialects.linalg.views import Transform
from pyopt.ir.attributes import IntegerAttr
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.tilable import Tilable, operand_name

_WITHIN_A_TILE = Refusal(
    "splits-winograd-tile",
    "it transforms each Winograd tile as a whole, and a tile of its loops holds only a part of one",
    remedy="leave the height and the width of a Winograd tile whole",
)


class FilterTiling(Tilable):
    """The filter is F x H x W x C, and the result H' x W' x C x F."""

    op: Transform

    def extents(self) -> Sequence[Expr]:
        return self.values.shape(self.op.source)

    def loops_for(self, operand: int, tile: Tile) -> Tile | Refusal:
        return tile if operand == 0 else (tile[3], *tile[:3])

    def operand_tiles(self, loops: Tile) -> list[Tile] | Refusal:
        return _WITHIN_A_TILE if any(loops[1:3]) else [loops, (*loops[1:], loops[0])]


class _ImageTiling(Tilable):
    """Between an image, N x H x W x C, and its transformed tiles, H' x W' x tiles x tiles x N x C."""

    image: int
    """Which operand is the image."""

    def __init__(self, op: Transform, values: IndexValues) -> None:
        super().__init__(op, values)
        step, filter_size = list(WINOGRAD_VARIANTS.values())[op.property_as("fmr", IntegerAttr).value]
        overlap = filter_size - 1 if self.image == 0 else 0
        self._windows = [(1, 0) if span == 1 else (step, overlap) for span in self.extents()[:2]]
        """For the height and the width: how far apart the Winograd tiles start, and how far they overlap."""

    def extents(self) -> Sequence[Expr]:
        return self.values.shape(self.op.operands[1 - self.image])

    def unsliceable(self) -> Refusal | None:
        if not all(isinstance(span, int) for span in self.extents()[:2]):
            return Refusal("unsliceable-operand", "the height and the width of its Winograd tiles are not static")
        return super().unsliceable()

    def loops_for(self, operand: int, tile: Tile) -> Tile | Refusal:
        if operand != self.image:
            return tile
        counts: list[Range | None] = []
        for span, (step, overlap) in zip(tile[1:3], self._windows, strict=True):
            first, count = (divide_exactly(span.offset, step), divide_exactly(span.size, step)) if span else (0, 0)
            if span and (overlap or first is None or count is None or span.stride != 1):
                reason = f"a Winograd tile reaches across the edge of a tile of {operand_name(self.op, operand)}"
                return Refusal("window-crosses-tiles", reason, remedy="leave its height and width whole")
            counts.append(span and Range(first or 0, count or 0))
        return (None, None, *counts, tile[0], tile[3])

    def operand_tiles(self, loops: Tile) -> list[Tile] | Refusal:
        if any(loops[:2]) or any(span and span.stride != 1 for span in loops[2:4]):
            return _WITHIN_A_TILE
        pixels = [
            span and Range(span.offset * step, span.size * step + overlap)
            for span, (step, overlap) in zip(loops[2:4], self._windows, strict=True)
        ]
        image = (loops[4], *pixels, loops[5])
        return [loops, image] if self.image else [image, loops]


class InputTiling(_ImageTiling):
    image = 0


class OutputTiling(_ImageTiling):
    image = 1

    def overwrites(self, result: int) -> bool:
        return False  # It adds to its init.
