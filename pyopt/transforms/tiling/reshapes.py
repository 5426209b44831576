"""Tiles through the ops that only relabel elements: cast, expand_shape, collapse_shape, reshape and extract_slice."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Literal, NamedTuple

from pyopt.analysis.boxes import Range, Tile
from pyopt.analysis.index_expr import Expr, divide_exactly, floordiv, mod, recombined, same, spell, values_in
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.tensor import build
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.tensor.views import Cast, CollapseShape, ExpandShape, ExtractSlice
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import DYNAMIC, TensorType
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.emit import TileBuilder


class _Group(NamedTuple):
    """Neighbouring dimensions of the source and of the result that hold the same elements in the same order."""

    source: Sequence[int]
    result: Sequence[int]


def as_reshape(op: Operation | None) -> Operation | None:
    """The op, if it is one of these and both its source and its result have a rank, and no encoding."""
    if op is None or not (isinstance(op, Cast | ExpandShape | CollapseShape | ExtractSlice) or _is_general(op)):
        return None
    types = op.operands[0].type, op.result.type
    return op if all(isinstance(type_, TensorType) and type_.encoding is None for type_ in types) else None


def _is_general(op: Operation) -> bool:
    return op.definition is tensor.RESHAPE


def has_unknown_shape(op: Operation, values: IndexValues) -> bool:
    """Whether some size of the reshape's result can be found only by asking that result."""
    return any(op.result in values_in(size) for size in values.shape(op.result))


def tile_through(op: Operation, tile: Tile, values: IndexValues) -> Tile | Refusal:
    """The tile of the result that is made of that tile of the source. The tiles must partition the source."""
    if isinstance(op, Cast):
        return tile
    if isinstance(op, ExtractSlice):
        return _through_window(op, tile, values)
    return _regrouped(op, tile, values, is_forward=True)


def tile_behind(op: Operation, tile: Tile, values: IndexValues) -> Tile | Refusal:
    """The tile of the source that has just the elements of that tile of the result."""
    if isinstance(op, Cast):
        return tile
    if isinstance(op, ExtractSlice):
        return _behind_window(op, tile, values)
    return _regrouped(op, tile, values, is_forward=False)


def _groups(op: Operation, values: IndexValues) -> list[_Group]:
    if isinstance(op, ExpandShape):
        return [_Group([dim], group) for dim, group in enumerate(op.reassociation)]
    if isinstance(op, CollapseShape):
        return [_Group(group, [dim]) for dim, group in enumerate(op.reassociation)]
    source, result = values.shape(op.operands[0]), values.shape(op.result)
    cuts = [(0, 0)]
    for i in range(1, len(source)):
        ends = range(cuts[-1][1] + 1, len(result))
        if (j := next((j for j in ends if _splits_alike(source, i, result, j)), None)) is not None:
            cuts.append((i, j))
    limits = zip(cuts, [*cuts[1:], (len(source), len(result))], strict=True)
    return [_Group(range(i, k), range(j, m)) for (i, j), (k, m) in limits] if source and result else []


def _splits_alike(source: Sequence[Expr], i: int, result: Sequence[Expr], j: int) -> bool:
    """Both shapes have as many elements, so one side of the cuts proves the other equal, unless it may be 0."""
    sides = [(prod(source[:i]), prod(result[:j])), (prod(source[i:]), prod(result[j:]))]
    return all(same(a, b) for a, b in sides) or any(isinstance(a, int) and a == b != 0 for a, b in sides)


def _regrouped(op: Operation, tile: Tile, values: IndexValues, is_forward: bool) -> Tile | Refusal:
    """Each group is flattened to one dimension, which is then split again."""
    old_shape, new_shape = values.shape(op.operands[0]), values.shape(op.result)
    if has_unknown_shape(op, values):
        reason = f"the shape that {op.name} makes is not known until the program runs"
        return Refusal("reshape-unknown", reason, op, "this is the reshape", "give the shape by tensor.from_elements")
    groups = _groups(op, values)
    if not is_forward:
        old_shape, new_shape, groups = new_shape, old_shape, [_Group(group.result, group.source) for group in groups]
    if not groups:
        return _scatters(op, f"{op.name} drops a dimension that is tiled") if any(tile) else (None,) * len(new_shape)
    spans: list[Range | None] = []
    for old, new in groups:
        flat = _collapsed([tile[dim] for dim in old], [old_shape[dim] for dim in old])
        if flat is False:
            merging = f"{op.name} merges" if is_forward else f"one dimension of the source of {op.name} holds"
            reason = f"{merging} dimensions {old[0]} to {old[-1]}, and a tile is not contiguous there"
            return _scatters(op, reason, f"tile only dimension {old[0]}")
        extents = [new_shape[dim] for dim in new]
        if (split := _expanded(flat, extents, is_partition=is_forward)) is None:
            sizes, inner = "x".join(map(spell, extents)), spell(prod(extents[1:]))
            splitting = f"splits dimension {old[0]} into" if is_forward else f"makes dimension {old[0]} out of"
            reason = f"{op.name} {splitting} {sizes}, and the tiles are no boxes in that shape"
            return _scatters(op, reason, f"tile dimension {old[0]} by a multiple or a divisor of {inner}")
        spans += split
    return tuple(spans)


def _scatters(op: Operation, reason: str, remedy: str | None = None) -> Refusal:
    return Refusal("reshape-scatters-tile", reason, op, "this is the reshape", remedy)


def _expanded(span: Range | None, extents: Sequence[Expr], is_partition: bool) -> Sequence[Range | None] | None:
    """A range is a box if it is one position in the outer dimensions, a run in the next, and whole in the rest."""
    if span is None:
        return [None] * len(extents)
    for at, extent in enumerate(extents):
        inner, is_outermost = prod(extents[at + 1 :]), prod(extents[:at]) == 1
        first, count = divide_exactly(span.offset, inner), divide_exactly(span.size, inner)
        if count is None and is_partition and isinstance(inner, int) and inner > 0:
            count = floordiv(span.size, inner)  # Exact: each tile ends where another starts, or with the tensor.
        if first is None or count is None or (span.stride != 1 and not (inner == 1 and is_outermost)):
            continue
        whole = [None] * (len(extents) - at - 1)
        if is_outermost:
            return [*[None] * at, Range(first, count, span.stride), *whole]
        if 0 in extents or divide_exactly(extent, count) is None or divide_exactly(first, count) is None:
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


def _behind_window(op: ExtractSlice, tile: Tile, values: IndexValues) -> Tile:
    parts, dropped = iter(tile), op.dropped_dims
    spans: list[Range | None] = []
    for dim, (window, extent) in enumerate(zip(values.box(op), values.shape(op.source), strict=True)):
        if dim in dropped or (part := next(parts)) is None:
            spans.append(None if window.is_whole(extent) else window)
        else:
            spans.append(Range(window.offset + part.offset * window.stride, part.size, part.stride * window.stride))
    return tuple(spans)


def part_taken(op: ExtractSlice, tile: Tile, values: IndexValues) -> Tile:
    """What a slice takes of each tile of its source, given that `tile_through` accepts it."""
    ranges = zip(tile, values.box(op), values.shape(op.source), strict=True)
    return tuple(None if span is not None or taken.is_whole(extent) else taken for span, taken, extent in ranges)


class TileReshape(NamedTuple):
    """What a reshape does to one tile. It is worked out while the whole tensors are still there to ask."""

    op: Operation
    tile: Tile
    """Of the result."""
    sizes: Sequence[Expr]
    groups: Sequence[_Group]

    @classmethod
    def of(cls, op: Operation, tile: Tile, values: IndexValues) -> TileReshape:
        sizes = [n if span is None else span.size for span, n in zip(tile, values.shape(op.result), strict=True)]
        return cls(op, tile, sizes, () if isinstance(op, Cast | ExtractSlice) else _groups(op, values))

    def apply(self, source: Value, tiles: TileBuilder) -> Value:
        """Of a slice, only the dropping of unit dimensions is left to do: `source` is the part that it takes."""
        op, groups, sizes = self.op, self.groups, self.sizes
        if isinstance(op, Cast):
            return source
        if isinstance(op, ExtractSlice):
            return tiles.without_dims(source, op.dropped_dims)
        if source.type_as(TensorType).rank > len(groups):
            source = build.collapse_shape(tiles.builder, source, [list(group.source) for group in groups])
        if len(sizes) == len(groups):
            return source
        # The verifier wants a dimension to be static exactly if all those that it is split into are.
        splits = [[sizes[dim] for dim in group.result] for group in groups]
        static = [[size for size in split if isinstance(size, int)] for split in splits]
        matching = [prod(known) if known == split else DYNAMIC for known, split in zip(static, splits, strict=True)]
        source = build.cast(tiles.builder, source, source.type_as(TensorType).with_shape(matching))
        reassociation = [list(group.result) for group in groups]
        return build.expand_shape(tiles.builder, source, reassociation, [tiles.index(size) for size in sizes])
