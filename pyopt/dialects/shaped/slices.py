"""Slices of tensors and memrefs: their operands, rank reduction and bounds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects.shaped.sizes import (
    check_mixed_indices,
    check_same_element,
    is_size_of,
    spell_sizes,
    static_indices,
)
from pyopt.ir.builder import Field
from pyopt.ir.constraints import INDICES
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.interfaces import Index, Slice, constant_integer, split_indices
from pyopt.ir.properties import INT64S
from pyopt.ir.types import DYNAMIC, ShapedType

BOX_SYNTAX: Final = "@mixed(offsets, static_offsets) @mixed(sizes, static_sizes) @mixed(strides, static_strides)"
BOX_OPERANDS: Final = {"offsets": INDICES, "sizes": INDICES, "strides": INDICES}
BOX_PROPERTIES: Final = {"static_offsets": INT64S, "static_sizes": INT64S, "static_strides": INT64S}


def box_fields(offsets: Sequence[Index], sizes: Sequence[Index], strides: Sequence[Index] | None) -> dict[str, Field]:
    """Those operands and properties, for a builder. Strides are 1 unless given."""
    fields: dict[str, Field] = {}
    for name, indices in (("offsets", offsets), ("sizes", sizes), ("strides", strides or [1] * len(sizes))):
        fields[f"static_{name}"], fields[name] = split_indices(indices)
    return fields


def dropped_unit_dims(sizes: Sequence[int], shape: Sequence[int]) -> list[int] | None:
    """The positions of the 1s to take out of `sizes` to leave `shape`, the last of a run first. None if none do."""
    dropped: list[int] = []
    for position, size in enumerate(sizes):
        kept = position - len(dropped)
        if kept < len(shape) and size == shape[kept]:
            continue
        if size != 1:
            return None
        dropped.append(position)
    return dropped if len(sizes) - len(dropped) == len(shape) else None


def may_leave(op: Slice, whole: Value) -> bool:
    """Whether the box is not evidently inside `whole`."""
    ranges = zip(op.offsets, op.sizes, op.strides, strict=True)
    return not all(_is_inside(whole, dimension, *range_) for dimension, range_ in enumerate(ranges))


def _is_inside(whole: Value, dimension: int, offset: Index, size: Index, stride: Index) -> bool:
    first, count, step = constant_integer(offset), constant_integer(size), constant_integer(stride)
    if first == 0 and step == 1 and is_size_of(size, whole, dimension):
        return True
    if first is None or count is None or step is None or count < 0:
        return False
    extent = whole.type_as(ShapedType).shape[dimension]
    return 0 <= first < extent and 0 <= first + max(count - 1, 0) * step < extent


def check_box(op: Operation, rank: int, offset_count: int) -> None:
    check_mixed_indices(op, "offsets", offset_count)
    check_mixed_indices(op, "sizes", rank)
    check_mixed_indices(op, "strides", rank)
    for name in ("offsets", "sizes"):
        numbers = static_indices(op, name)
        if any(DYNAMIC != number < 0 for number in numbers):
            raise Invalid(f"takes no negative {name}, but has {spell_sizes(numbers)}")


def check_slice(op: Slice, whole: ShapedType, part: ShapedType) -> None:
    """`part` must be the box's shape, less some unit dimensions, and the box must not provably leave `whole`."""
    check_box(op, whole.rank, whole.rank)
    sizes = static_indices(op, "sizes")
    if dropped_unit_dims(sizes, part.shape) is None:
        raise Invalid(f"has the sizes {spell_sizes(sizes)}, which do not give {part}, even with 1s left out")
    check_same_element(whole, part)
    ranges = zip(whole.shape, static_indices(op, "offsets"), sizes, static_indices(op, "strides"), strict=True)
    for dimension, (extent, offset, size, stride) in enumerate(ranges):
        if DYNAMIC in (extent, offset):
            continue
        if offset >= extent:
            raise Invalid(f"starts at {offset} in dimension {dimension}, which is out of bounds for {whole}")
        if DYNAMIC not in (size, stride) and (last := offset + (size - 1) * stride) >= extent:
            raise Invalid(f"reaches {last} in dimension {dimension}, which is out of bounds for {whole}")
