"""Writes the slices, insertions and empty tensors of tiles as ops."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.boxes import Box, Range, Tile
from pyopt.analysis.index_expr import Expr
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.memref import build as memref_build
from pyopt.dialects.rewriting import Rewriter
from pyopt.dialects.shaped.reshapes import groups_without
from pyopt.dialects.tensor import build
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.builder import Builder
from pyopt.ir.core import Value
from pyopt.ir.interfaces import Index, Slice, split_indices
from pyopt.ir.types import DYNAMIC, MemRefType, TensorType, Type
from pyopt.transforms.tiling.indices import IndexBuilder

_Indices = tuple[list[Index], list[Index], list[Index]]


class TileBuilder(IndexBuilder):
    """Builds at one place. Asking twice for one tile of one tensor gives one slice."""

    def __init__(self, builder: Builder, values: IndexValues) -> None:
        super().__init__(builder, values)
        self._slices: dict[tuple[Value, Tile], Value] = {}

    def reuse(self, op: ExtractSlice) -> None:
        """Offer a slice that the program has already, before the builder's place."""
        shape, type_ = self.values.shape(op.source), op.result.type_as(TensorType)
        if len(shape) == type_.rank and type_.encoding is None:
            spans = zip(self.values.box(op), shape, strict=True)
            tile = tuple([None if span.is_whole(extent) else span for span, extent in spans])
            self._slices.setdefault((op.source, tile), op.result)

    def slice(self, source: Value, tile: Tile) -> Value:
        """That tile of `source`, which is `source` itself if the tile is whole."""
        if not any(tile):
            return source
        made = self._slices.get((source, tile))
        if made is None:
            take = memref_build.subview if isinstance(source.type, MemRefType) else build.extract_slice
            made = self._slices[source, tile] = take(self.builder, source, *self._indices(source, tile))
            made.name = source.name
        return made

    def cast(self, source: Value, shape: Sequence[int]) -> Value:
        """A tensor or memref with more or fewer of its sizes in its type."""
        type_ = source.type
        if isinstance(type_, MemRefType):
            return memref_build.cast(self.builder, source, MemRefType(shape, type_.element, type_.layout, type_.space))
        return build.cast(self.builder, source, source.type_as(TensorType).with_shape(shape))

    def empty(self, tile: Tile, shape: Sequence[Expr], element: Type) -> Value:
        """A new tensor with the size of that tile of `shape`."""
        sizes = [self.index(extent if span is None else span.size) for span, extent in zip(tile, shape, strict=True)]
        return build.empty(self.builder, sizes, element)

    def sizes_of(self, value: Value) -> list[Index]:
        """Static exactly where its type is."""
        shape = zip(value.type_as(TensorType).shape, self.values.shape(value), strict=True)
        return [self.value(size) if static == DYNAMIC else static for static, size in shape]

    def empty_like(self, value: Value) -> Value:
        """A new tensor with the very type and the sizes of `value`."""
        return build.empty(self.builder, self.sizes_of(value), value.type_as(TensorType).element)

    def insert(self, part: Value, dest: Value, tile: Tile) -> Value:
        return build.insert_slice(self.builder, part, dest, *self._indices(dest, tile, part))

    def insert_in_parallel(self, part: Value, dest: Value, tile: Tile, place: Builder) -> None:
        """The insertion goes to `place`, in the terminator of an scf.forall."""
        build.parallel_insert_slice(place, part, dest, *self._indices(dest, tile, part))

    def _indices(self, whole: Value, tile: Tile, part: Value | None = None) -> _Indices:
        """Offsets, sizes and strides. The sizes are static exactly where the type of `part` is."""
        spans = [span or Range(0, self.values.size(whole, dim)) for dim, span in enumerate(tile)]
        if part is None:
            sizes = [self.index(span.size) for span in spans]
        else:
            shape = zip(part.type_as(TensorType).shape, spans, strict=True)
            sizes = [self.value(span.size) if static == DYNAMIC else static for static, span in shape]
        return [self.index(span.offset) for span in spans], sizes, [self.index(span.stride) for span in spans]

    def with_dims(self, source: Value, added: Sequence[int]) -> Value:
        """`source` with dimensions of size 1 at the positions `added` of the result."""
        if not added:
            return source
        shape = self.sizes_of(source)
        for dim in added:
            shape.insert(dim, 1)
        return build.expand_shape(self.builder, source, groups_without(len(shape), added), shape)

    def without_dims(self, source: Value, dropped: Sequence[int]) -> Value:
        """`source` without some dimensions of size 1."""
        if not dropped:
            return source
        type_ = source.type_as(TensorType)
        unit = type_.with_shape([1 if dim in dropped else size for dim, size in enumerate(type_.shape)])
        return build.collapse_shape(
            self.builder, build.cast(self.builder, source, unit), groups_without(type_.rank, dropped)
        )


def move_slice(op: Slice, box: Box, rewriter: Rewriter, values: IndexValues) -> None:
    """Give a slice the offsets and strides of `box`. Its sizes stay as they are."""
    # The terminator of an scf.forall holds only insertions, so their indices are computed before it.
    indices = IndexBuilder(rewriter.before(op if op.results else op.parent_op or op), values)
    old = list(op.operands)
    for name, exprs in (("offsets", [span.offset for span in box]), ("strides", [span.stride for span in box])):
        static, dynamic = split_indices([indices.index(expr) for expr in exprs])
        op.set_property(f"static_{name}", static)
        op.set_operand_group(name, dynamic)
    rewriter.release(old)
    rewriter.changed(op)
