"""Writes linalg.pack and linalg.unpack as the plain ops that they stand for.

    linalg.pack      =>   tensor.pad, tensor.expand_shape, linalg.transpose
    linalg.unpack    =>   linalg.transpose, tensor.collapse_shape, tensor.extract_slice, linalg.copy

Between the reshape and the transposition the tensor is strip-mined: each tile's dimension directly follows the one that
counts those tiles.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from pyopt.analysis.index_expr import Expr
from pyopt.dialects.linalg import build as linalg_build
from pyopt.dialects.linalg.ops import COPY
from pyopt.dialects.linalg.views import Pack, Relayout, Unpack
from pyopt.dialects.shaped.reshapes import collapsed_shape
from pyopt.dialects.tensor import build
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Index
from pyopt.ir.types import TensorType
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.scheduling.padding import pad_to, static_shape, zero_of
from pyopt.transforms.tiling.emit import TileBuilder


class LoweredPack(NamedTuple):
    pad: Operation | None
    expand_shape: Operation | None
    transpose: Operation | None


class LoweredUnpack(NamedTuple):
    empty: Operation | None
    transpose: Operation | None
    collapse_shape: Operation | None
    extract_slice: Operation | None


class _StripMined(NamedTuple):
    packed_dims: list[int]
    """For each of its dimensions, which one of the packed tensor it is."""
    groups: list[list[int]]
    """Its dimensions, for each one of the plain tensor."""
    sizes: list[Expr]

    @property
    def packed_order(self) -> list[int]:
        return sorted(range(len(self.packed_dims)), key=self.packed_dims.__getitem__)

    @property
    def packed_sizes(self) -> list[Expr]:
        return [self.sizes[dim] for dim in self.packed_order]


def lower_pack(context: Context, op: Operation, *, use_slice: bool = True) -> LoweredPack | Refusal:
    """With `use_slice`, a pack that makes a single tile becomes a pad and a tensor.insert_slice."""
    if not isinstance(op, Pack):
        return Refusal("not-a-pack", f"it is '{op.name}', not linalg.pack")
    if refusal := _encoded(op):
        return refusal
    mined, tiles = _strip_mined(context, op), context.tiles_before(op)
    builder, element = tiles.builder, op.source.type_as(TensorType).element
    padded_sizes = [prod([mined.sizes[dim] for dim in group]) for group in mined.groups]
    padded = pad_to(tiles, op.source, padded_sizes, op.padding_value or zero_of(builder, element))
    lowered = LoweredPack(padded.op, None, None)
    if use_slice and _is_one_tile(op):
        result = build.insert_slice(builder, padded, op.dest, *_only_tile(op, tiles, padded))
    else:
        collapsed = TensorType(collapsed_shape(static_shape(mined.sizes), mined.groups), element)
        sizes = [tiles.index(size) for size in mined.sizes]
        expanded = build.expand_shape(builder, build.cast(builder, padded, collapsed), mined.groups, sizes)
        dest = build.cast(builder, op.dest, TensorType(static_shape(mined.packed_sizes), element))
        transpose = linalg_build.transpose(builder, expanded, dest, mined.packed_order)
        result = build.cast(builder, transpose.result, op.result.type)
        lowered = LoweredPack(padded.op, expanded.op, transpose)
    context.rewriter.replace(op, result)
    context.finish_edit()
    return lowered


def lower_unpack(context: Context, op: Operation, *, use_slice: bool = True) -> LoweredUnpack | Refusal:
    """With `use_slice`, an unpack of a single tile becomes a tensor.extract_slice."""
    if not isinstance(op, Unpack):
        return Refusal("not-a-pack", f"it is '{op.name}', not linalg.unpack")
    if refusal := _encoded(op):
        return refusal
    mined, tiles = _strip_mined(context, op), context.tiles_before(op)
    builder, plain = tiles.builder, op.dest.type_as(TensorType)
    if use_slice and _is_one_tile(op):
        result = build.extract_slice(builder, op.source, *_only_tile(op, tiles, op.dest), result_type=plain)
        lowered = LoweredUnpack(None, None, None, result.op)
    else:
        source = build.cast(builder, op.source, plain.with_shape(static_shape(mined.packed_sizes)))
        blank = tiles.empty((None,) * len(mined.sizes), mined.sizes, plain.element)
        transpose = linalg_build.transpose(builder, source, blank, mined.packed_dims)
        collapsed = build.collapse_shape(builder, transpose.result, mined.groups)
        part = build.extract_slice(builder, collapsed, [0] * plain.rank, tiles.sizes_of(op.dest))
        result = builder.build(COPY, inputs=part, inits=op.dest).result
        lowered = LoweredUnpack(blank.op, transpose, collapsed.op, part.op)
    context.rewriter.replace(op, result)
    context.finish_edit()
    return lowered


def _encoded(op: Relayout) -> Refusal | None:
    if any(value.type_as(TensorType).encoding is not None for value in (op.source, op.dest)):
        return Refusal("not-on-tensors", "its operands are not all ranked tensors without an encoding")
    return None


def _strip_mined(context: Context, op: Relayout) -> _StripMined:
    plain, packed = context.values.shape(op.plain), context.values.shape(op.packed)
    mined = _StripMined([], [], [])
    for dim, extent in enumerate(plain):
        outer = op.outer_permutation.index(dim)
        parts = {outer: packed[outer]}
        if dim in op.inner_dims:
            tile = op.inner_dims.index(dim)
            parts[len(plain) + tile] = context.values.of(op.tiles[tile])
        elif not isinstance(packed[outer], int):
            parts[outer] = extent
        mined.groups.append([len(mined.sizes) + at for at in range(len(parts))])
        mined.packed_dims.extend(parts)
        mined.sizes.extend(parts.values())
    return mined


def _is_one_tile(op: Relayout) -> bool:
    """Whether the packed tensor is a single tile, whose dimensions are the plain ones in their order."""
    rank = len(op.outer_permutation)
    return op.inner_dims == tuple(range(rank)) and op.packed.type_as(TensorType).shape[:rank] == (1,) * rank


def _only_tile(op: Relayout, tiles: TileBuilder, part: Value) -> tuple[Sequence[Index], Sequence[Index]]:
    """The offsets and sizes of `part`, at the start of the packed tensor's single tile."""
    rank = len(op.inner_dims)
    return [0] * 2 * rank, [*[1] * rank, *tiles.sizes_of(part)]
