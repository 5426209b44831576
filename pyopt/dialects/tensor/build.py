"""Constructors of the tensor ops that passes make. Each inserts at the builder's place."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.arith.build import index_constant
from pyopt.dialects.shaped.reshapes import Reassociation, collapsed_shape, reassociation_attribute
from pyopt.dialects.shaped.slices import box_fields
from pyopt.dialects.tensor import ops as tensor
from pyopt.ir.builder import Builder
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Index, split_indices
from pyopt.ir.types import TensorType, Type


def extract_slice(
    builder: Builder,
    source: Value,
    offsets: Sequence[Index],
    sizes: Sequence[Index],
    strides: Sequence[Index] | None = None,
    result_type: Type | None = None,
) -> Value:
    """Strides are 1 unless given. Only a `result_type` can drop unit dimensions."""
    result_type = result_type or source.type_as(TensorType).with_shape(split_indices(sizes)[0].values)
    return builder.build(
        tensor.EXTRACT_SLICE, [result_type], source=source, **box_fields(offsets, sizes, strides)
    ).result


def insert_slice(
    builder: Builder,
    source: Value,
    dest: Value,
    offsets: Sequence[Index],
    sizes: Sequence[Index],
    strides: Sequence[Index] | None = None,
) -> Value:
    box = box_fields(offsets, sizes, strides)
    return builder.build(tensor.INSERT_SLICE, [dest.type], source=source, dest=dest, **box).result


def parallel_insert_slice(
    builder: Builder,
    source: Value,
    dest: Value,
    offsets: Sequence[Index],
    sizes: Sequence[Index],
    strides: Sequence[Index] | None = None,
) -> Operation:
    return builder.build(tensor.PARALLEL_INSERT_SLICE, source=source, dest=dest, **box_fields(offsets, sizes, strides))


def empty(builder: Builder, sizes: Sequence[Index], element: Type) -> Value:
    static, dynamic = split_indices(sizes)
    return builder.build(tensor.EMPTY, [TensorType(static.values, element)], dynamic_sizes=dynamic).result


def dim(builder: Builder, source: Value, dimension: Index) -> Value:
    """Always a `tensor.dim`, also where the type gives the size. A static `dimension` gets a constant of its own."""
    index = index_constant(builder, dimension) if isinstance(dimension, int) else dimension
    return builder.build(tensor.DIM, source=source, index=index).result


def cast(builder: Builder, source: Value, type_: Type) -> Value:
    """`source` itself, if it has that type already."""
    return source if source.type is type_ else builder.build(tensor.CAST, [type_], source=source).result


def expand_shape(builder: Builder, source: Value, groups: Reassociation, output_shape: Sequence[Index]) -> Value:
    """A group needs a dynamic size in it exactly if it splits a dynamic dimension."""
    static, dynamic = split_indices(output_shape)
    return builder.build(
        tensor.EXPAND_SHAPE,
        [source.type_as(TensorType).with_shape(static.values)],
        source=source,
        reassociation=reassociation_attribute(groups),
        output_shape=dynamic,
        static_output_shape=static,
    ).result


def collapse_shape(builder: Builder, source: Value, groups: Reassociation) -> Value:
    expanded = source.type_as(TensorType)
    collapsed = expanded.with_shape(collapsed_shape(expanded.shape, groups))
    reassociation = reassociation_attribute(groups)
    return builder.build(tensor.COLLAPSE_SHAPE, [collapsed], source=source, reassociation=reassociation).result
