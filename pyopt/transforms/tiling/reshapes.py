"""Tiles through the ops that only relabel elements: cast, expand_shape, collapse_shape and extract_slice."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Literal

from pyopt.analysis.boxes import Range, Tile
from pyopt.analysis.index_expr import Expr, divide_exactly, floordiv, mod, recombined, spell
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.tensor import build
from pyopt.dialects.tensor.views import Cast, CollapseShape, ExpandShape, ExtractSlice
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import DYNAMIC, TensorType
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.emit import TileBuilder

Reshape = Cast | ExpandShape | CollapseShape | ExtractSlice


def as_reshape(op: Operation | None) -> Reshape | None:
    """The op, if it is one of these and both its source and its result have a rank, and no encoding."""
    if not isinstance(op, Reshape):
        return None
    types = op.operands[0].type, op.result.type
    return op if all(isinstance(type_, TensorType) and type_.encoding is None for type_ in types) else None


def tile_through(op: Reshape, tile: Tile, values: IndexValues) -> Tile | Refusal:
    """The tile of the result that is made of that tile of the source. A partition stays a partition."""
    if isinstance(op, Cast):
        return tile
    if isinstance(op, ExtractSlice):
        return _through_window(op, tile, values)
    spans: list[Range | None] = []
    if isinstance(op, ExpandShape):
        shape = values.shape(op.result)
        for dim, group in enumerate(op.reassociation):
            extents = [shape[part] for part in group]
            if (expanded := _expanded(tile[dim], extents)) is None:
                sizes = "x".join(map(spell, extents))
                reason = f"{op.name} splits dimension {dim} into {sizes}, and the tiles are no boxes in that shape"
                return Refusal("reshape-scatters-tile", reason, op, "this is the reshape", _aligning(dim, extents))
            spans += expanded
        return tuple(spans) or (None,) * len(shape)
    shape = values.shape(op.operands[0])
    for group in op.reassociation:
        collapsed = _collapsed([tile[part] for part in group], [shape[part] for part in group])
        if collapsed is False:
            reason = f"{op.name} merges dimensions {group[0]} to {group[-1]}, and a tile is not contiguous there"
            return Refusal(
                "reshape-scatters-tile", reason, op, "this is the reshape", f"tile only dimension {group[0]}"
            )
        spans.append(collapsed)
    if any(tile) and not any(spans):
        return Refusal("reshape-scatters-tile", f"{op.name} drops a dimension that is tiled", op, "this is the reshape")
    return tuple(spans)


def _aligning(dim: int, extents: Sequence[Expr]) -> str:
    return f"tile dimension {dim} by a multiple or a divisor of {spell(prod(extents[1:]))}"


def _expanded(span: Range | None, extents: Sequence[Expr]) -> Sequence[Range | None] | None:
    """A range is a box if it is one position in the outer dimensions, a run in the next, and whole in the rest."""
    if span is None:
        return [None] * len(extents)
    for at, extent in enumerate(extents):
        inner, is_outermost = prod(extents[at + 1 :]), prod(extents[:at]) == 1
        first, count = divide_exactly(span.offset, inner), divide_exactly(span.size, inner)
        if count is None and isinstance(inner, int) and inner > 0:
            count = floordiv(span.size, inner)  # Exact: each tile ends where another starts, or with the tensor.
        if first is None or count is None or (span.stride != 1 and not (inner == 1 and is_outermost)):
            continue
        whole = [None] * (len(extents) - at - 1)
        if is_outermost:
            return [*[None] * at, Range(first, count, span.stride), *whole]
        if extent == 0 or divide_exactly(extent, count) is None or divide_exactly(first, count) is None:
            continue
        spans: list[Range | None] = [Range(mod(first, extent), count)]
        for outer in reversed(range(at)):
            first = floordiv(first, extents[outer + 1])
            position = mod(first, extents[outer]) if outer else first
            spans.insert(0, None if extents[outer] == 1 else Range(position, 1))
        return [*spans, *whole]
    return None


def _collapsed(spans: Sequence[Range | None], extents: Sequence[Expr]) -> Range | Literal[False] | None:
    """The inverse of `_expanded`. False if the box is no range."""
    tiled = [(at, span) for at, span in enumerate(spans) if span is not None]
    if not tiled:
        return None
    last, run = tiled[-1]
    inner = prod(extents[last + 1 :])
    outer_sizes = [extent if span is None else span.size for span, extent in zip(spans[:last], extents, strict=False)]
    if any(size != 1 for size in outer_sizes) or (run.stride != 1 and inner != 1):
        return False
    offset = sum([span.offset * prod(extents[at + 1 :]) for at, span in tiled])
    return Range(recombined(offset), run.size * inner, run.stride)


def _through_window(op: ExtractSlice, tile: Tile, values: IndexValues) -> Tile | Refusal:
    window, shape, dropped = values.box(op), values.shape(op.source), op.dropped_dims
    for dim, span in enumerate(tile):
        if span is not None and (dim in dropped or not window[dim].is_whole(shape[dim])):
            reason = f"{op.name} takes a part of dimension {dim}, which is tiled"
            return Refusal("slice-cuts-tiles", reason, op, "this is the slice", f"leave dimension {dim} whole")
    return tuple(span for dim, span in enumerate(tile) if dim not in dropped)


def part_taken(op: ExtractSlice, tile: Tile, values: IndexValues) -> Tile:
    """What a slice takes of each tile of its source, given that `tile_through` accepts it."""
    ranges = zip(tile, values.box(op), values.shape(op.source), strict=True)
    return tuple(None if span is not None or taken.is_whole(extent) else taken for span, taken, extent in ranges)


def reshape_tile(op: Reshape, source: Value, tile: Tile, shape: Sequence[Expr], tiles: TileBuilder) -> Value:
    """Do to the tile `source` what `op` does to the whole tensor. `tile` and `shape` are those of the result.

    Of a slice, only the dropping of unit dimensions is left to do: see `part_taken`.
    """
    if isinstance(op, Cast):
        return source
    if isinstance(op, ExtractSlice):
        return tiles.without_dims(source, op.dropped_dims)
    if isinstance(op, CollapseShape):
        return build.collapse_shape(tiles.builder, source, op.reassociation)
    sizes = [extent if span is None else span.size for span, extent in zip(tile, shape, strict=True)]
    # The verifier wants a dimension to be static exactly if all those that it is split into are.
    known = [prod([sizes[part] for part in group]) for group in op.reassociation]
    matching = [
        size if isinstance(size, int) and all(isinstance(sizes[part], int) for part in group) else DYNAMIC
        for size, group in zip(known, op.reassociation, strict=True)
    ]
    source = build.cast(tiles.builder, source, source.type_as(TensorType).with_shape(matching))
    return build.expand_shape(tiles.builder, source, op.reassociation, [tiles.index(size) for size in sizes])
