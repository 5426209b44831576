"""Verifiers of the vector ops that access memrefs and tensors."""

from __future__ import annotations

from pyopt.dialects.memref.layout import has_foreign_layout, strides_and_offset
from pyopt.dialects.vector import shapes
from pyopt.dialects.vector.views import Transfer, TransferRead, TransferWrite
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.types import MemRefType, ShapedType, TensorType, VectorType, element_of


def is_power_of_two(attribute: Attribute) -> bool:
    return isinstance(attribute, IntegerAttr) and attribute.value > 0 and attribute.value.bit_count() == 1


def _indexed_base(op: Operation) -> ShapedType:
    base, count = op.operand("base").type_as(ShapedType), len(op.operand_group("indices"))
    if count != base.rank:
        raise Invalid(f"needs {counted(base.rank, 'subscript')} for {base}, but has {count}")
    return base


def _moved_vector(op: Operation) -> VectorType:
    return (op.operand("value") if "value" in op.definition.operands else op.result).type_as(VectorType)


def _require_elements_of(base: ShapedType, vector: VectorType) -> None:
    if base.element is not vector.element:
        raise Invalid(f"needs {base} and {vector} to have one element type")


def load_or_store(op: Operation) -> None:
    base, vector = _indexed_base(op), _moved_vector(op)
    assert isinstance(base, MemRefType)
    if base.element is not vector:
        _require_elements_of(base, vector)
    if base.rank < vector.rank:
        raise Invalid(f"needs {base} to have at least the rank of {vector}")
    if (vector.element_count > 1 or any(vector.scalable)) and not _has_unit_last_stride(base):
        raise Invalid(f"needs the last dimension of {base} to have a stride of 1")


def _has_unit_last_stride(memref: MemRefType) -> bool:
    strided = strides_and_offset(memref)
    return has_foreign_layout(memref) if strided is None else strided.strides[-1:] in ((), (1,))


def masked_access(op: Operation) -> None:
    """Masked loads and stores, gathers and scatters."""
    vector = _moved_vector(op)
    _require_elements_of(_indexed_base(op), vector)
    for name in ("lanes", "mask"):
        if name in op.definition.operands and op.operand(name).type_as(VectorType).shape != vector.shape:
            raise Invalid(f"needs {op.operand(name).type} to have the shape of {vector}")


def packed_access(op: Operation) -> None:
    """Expanding loads and compressing stores."""
    vector, mask = _moved_vector(op), op.operand("mask").type_as(VectorType)
    _require_elements_of(_indexed_base(op), vector)
    if mask.shape[0] != vector.shape[0]:
        raise Invalid(f"needs {mask} to be as long as {vector}")


def transfer_read(op: TransferRead) -> None:
    base = _check_transfer(op)
    if op.padding.type is not base.element:
        raise Invalid(f"needs its padding to be {base.element}, but it is {op.padding.type}")
    if not isinstance(base.element, VectorType) and not shapes.is_vector_element(base.element):
        raise Invalid(f"cannot read {base.element} into a vector")


def transfer_write(op: TransferWrite) -> None:
    base = _check_transfer(op)
    if op.permutation_map.selected_dims() is None:
        raise Invalid("cannot broadcast, so its permutation_map may not have a result of 0")
    if [result.type for result in op.results] != ([base] if isinstance(base, TensorType) else []):
        raise Invalid(f"needs {'one result of that type' if isinstance(base, TensorType) else 'no result'} for {base}")


def _check_transfer(op: Transfer) -> ShapedType:
    base, vector, permutation = _indexed_base(op), op.vector.type_as(VectorType), op.permutation_map
    if "masked" in op.attributes:
        raise Invalid("has the old attribute 'masked'; its opposite is now called 'in_bounds'")
    row, element = shapes.row_bits(vector), shapes.row_bits(base.element)
    if row and element and row % element:
        raise Invalid(f"needs each row of {vector} to hold a whole number of {base.element}")
    rank = shapes.transferred_rank(base, vector)
    if permutation.dim_count != base.rank or len(permutation.results) != rank:
        raise Invalid(
            f"needs a permutation_map from {counted(base.rank, 'dimension')} to {rank}, but it is {permutation}"
        )
    shapes.require_transfer_permutation(permutation)
    if len(op.in_bounds) != rank:
        raise Invalid(f"needs {counted(rank, 'flag')} in in_bounds, but has {len(op.in_bounds)}")
    if op.mask is not None and isinstance(base.element, VectorType):
        raise Invalid(f"takes no mask, since the elements of {base} are vectors")
    if op.mask is not None and op.mask.type is not op.mask_type:
        raise Invalid(f"needs a mask of type {op.mask_type}, but has {op.mask.type}")
    return base


def type_cast(op: Operation) -> None:
    source, result = op.operands[0].type_as(MemRefType), op.result.type_as(MemRefType)
    for memref in (source, result):
        if not _is_row_major(memref):
            raise Invalid(f"needs {memref} to have the identity layout")
    if source.space is not result.space:
        raise Invalid(f"needs {source} and {result} to be in one memory space")
    if element_of(source.element) is not element_of(result.element) or _scalar_shape(source) != _scalar_shape(result):
        raise Invalid(f"needs {source} and {result} to hold the same scalars in the same shape")


def _is_row_major(memref: MemRefType) -> bool:
    plain = MemRefType(memref.shape, memref.element)
    return has_foreign_layout(memref) or strides_and_offset(memref) == strides_and_offset(plain)


def _scalar_shape(memref: MemRefType) -> tuple[int, ...]:
    return memref.shape + (memref.element.shape if isinstance(memref.element, VectorType) else ())
