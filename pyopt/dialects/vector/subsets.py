"""Which part of a vector the ops that extract and insert touch, and how a transfer arranges its lanes."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.vector.views import Mask, Transfer, TransferRead
from pyopt.ir.affine_expr import Dim
from pyopt.ir.attributes import ArrayAttr, DenseArrayAttr, IntegerAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Access, Index, Lanes, join_indices
from pyopt.ir.types import VectorType


def transfer_lanes(op: Transfer) -> Lanes:
    along = op.permutation_map.results
    positions = [result.position for result in along if isinstance(result, Dim)]
    is_in_order = len(positions) == len(along) and positions == sorted(positions)
    owner = op.parent_op
    mask = owner.operands[0] if isinstance(owner, Mask) else op.mask
    padding = op.padding if isinstance(op, TransferRead) else None
    return Lanes(None if is_in_order else op.permutation_map, mask, padding, op.in_bounds)


def at_position(op: Operation) -> Access | None:
    """For vector.extract and vector.insert, whose position gives the leading subscripts."""
    whole = _whole(op)
    static = op.property_as("static_position", DenseArrayAttr).values
    position = join_indices(static, op.operand_group("dynamic_position"))
    return _box(whole, position, whole.type_as(VectorType).shape[len(position) :])


def strided_slice(op: Operation) -> Access | None:
    """For vector.extract_strided_slice and vector.insert_strided_slice, whose strides are always 1."""
    part = op.operands[0] if len(op.operands) > 1 else op.result
    offsets = [item.value for item in op.property_as("offsets", ArrayAttr).items if isinstance(item, IntegerAttr)]
    return _box(_whole(op), offsets, part.type_as(VectorType).shape)


def _whole(op: Operation) -> Value:
    return op.operand("dest" if "dest" in op.definition.operands else "source")


def _box(whole: Value, leading_offsets: Sequence[Index], trailing_sizes: Sequence[int]) -> Access | None:
    type_ = whole.type_as(VectorType)
    offsets = [*leading_offsets, *[0] * (type_.rank - len(leading_offsets))]
    sizes = [*[1] * (type_.rank - len(trailing_sizes)), *trailing_sizes]
    return None if any(type_.scalable) else Access(whole, offsets, sizes)
