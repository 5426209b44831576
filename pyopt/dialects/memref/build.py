"""Constructors of the memref ops that passes make. Each inserts at the builder's place."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.memref import layout
from pyopt.dialects.memref import ops as memref
from pyopt.dialects.shaped.slices import box_fields
from pyopt.ir.attributes import StridedLayoutAttr
from pyopt.ir.builder import Builder
from pyopt.ir.core import Value
from pyopt.ir.interfaces import Index, split_indices
from pyopt.ir.types import MemRefType, Type


def subview(
    builder: Builder, source: Value, offsets: Sequence[Index], sizes: Sequence[Index], strides: Sequence[Index]
) -> Value:
    """`source` must have a strided layout."""
    type_ = source.type_as(MemRefType)
    whole = layout.strides_and_offset(type_)
    assert whole is not None
    static_offsets, shape, steps = (split_indices(indices)[0].values for indices in (offsets, sizes, strides))
    result = MemRefType(
        shape, type_.element, StridedLayoutAttr(*layout.sliced(whole, static_offsets, steps)), type_.space
    )
    return builder.build(memref.SUBVIEW, [result], source=source, **box_fields(offsets, sizes, strides)).result


def dim(builder: Builder, source: Value, dimension: Value) -> Value:
    return builder.build(memref.DIM, source=source, index=dimension).result


def cast(builder: Builder, source: Value, type_: Type) -> Value:
    """`source` itself, if it has that type already."""
    return source if source.type is type_ else builder.build(memref.CAST, [type_], source=source).result
