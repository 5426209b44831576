"""A slice that a loop takes of a whole tensor, and how to make it read from a tile of that tensor instead.

    %flat = collapse_shape %whole                  %tile = ...
    ... extract_slice %flat[%i]            =>      ... collapse_shape %tile

Producer fusion and loop merging both do this, the one with a tile that it computes, the other with one that an earlier
loop has finished.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyopt.analysis.boxes import Box, Tile, box_within
from pyopt.analysis.index_expr import Expr
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.core import Value
from pyopt.transforms.fusion.uses import Reshaped
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling.emit import TileBuilder, move_slice
from pyopt.transforms.tiling.reshapes import TileReshape, tile_behind


class Read(NamedTuple):
    """An extract_slice of an op's result, or of a reshape of that result."""

    op: ExtractSlice
    box: Box
    """What it takes of its source."""
    reshapes: Sequence[TileReshape] = ()
    """The reshapes from the result to that source, as they apply to a tile."""
    part: Tile = ()
    """The tile of the result that the first of those reshapes starts from."""


def trace_back(op: ExtractSlice, of: Reshaped, tile: Tile, values: IndexValues) -> Read | Refusal:
    """Follows `tile`, which holds what `op` takes of its source, back through the reshapes to the result."""
    reshapes = []
    while of.source is not None:
        reshape = of.value.op
        assert reshape is not None
        behind = tile_behind(reshape, tile, values)
        if isinstance(behind, Refusal):
            return behind
        reshapes.append(TileReshape.of(reshape, tile, values))
        of, tile = of.source, behind
    return Read(op, values.box(op), reshapes[::-1], tile)


def read_from(
    source: Value, tile: Tile, read: Read, context: Context, tied: Callable[[Expr], Expr] = lambda expr: expr
) -> None:
    """Make a slice read from `source`, which is that tile of the result. `tied` spells equal sizes alike."""
    op, values = read.op, context.values
    if read.reshapes:
        builder = context.tiles_before(op)
        source = _part_of(source, tile, read.part, builder)
        for reshape in read.reshapes:
            source, tile = reshape.apply(source, builder), reshape.tile
    box = box_within(read.box, tile)
    assert box is not None
    extents = [n if span is None else span.size for span, n in zip(tile, values.shape(op.source), strict=True)]
    is_whole = all(span.rewritten(tied).is_whole(tied(extent)) for span, extent in zip(box, extents, strict=True))
    if is_whole and op.result.type is source.type:
        context.rewriter.replace(op, source)
    else:
        context.rewriter.set_operand(op, 0, source)
        move_slice(op, box, context.rewriter, values)


def _part_of(source: Value, tile: Tile, part: Tile, builder: TileBuilder) -> Value:
    """Cuts `part` out of `source`, which holds `tile`. Both are given as positions in the whole tensor."""
    spans = [
        span if outer is None or span is None else None if span.same_as(outer) else span.within(outer)
        for span, outer in zip(part, tile, strict=True)
    ]
    return builder.slice(source, tuple(spans))
