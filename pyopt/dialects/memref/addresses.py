"""Builds the ops that compute, at run time, the range of addresses that a memref covers."""

from __future__ import annotations

import functools
from typing import NamedTuple

from pyopt.dialects.arith import build as arith_build
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.memref import layout
from pyopt.dialects.memref import ops as memref
from pyopt.ir.builder import Builder
from pyopt.ir.core import Value
from pyopt.ir.definition import OpDef
from pyopt.ir.interfaces import Index
from pyopt.ir.types import DYNAMIC, FloatType, IndexType, IntegerType, MemRefType, Type


class AddressRange(NamedTuple):
    """All bytes of all elements lie from `start` up to, but not including, `end`."""

    start: Value
    end: Value


def has_known_range(type_: Type) -> bool:
    """Addresses in different memory spaces cannot be compared, so only the default space will do."""
    if not isinstance(type_, MemRefType) or type_.space is not None:
        return False
    return _byte_size(type_.element) is not None and layout.strides_and_offset(type_) is not None


def _byte_size(element: Type) -> int | None:
    """None where the padding between elements depends on the target."""
    if not isinstance(element, IntegerType | FloatType | IndexType):
        return None
    return {1: 1, 8: 1, 16: 2, 32: 4, 64: 8}.get(element.width)


def build_range(builder: Builder, buffer: Value) -> AddressRange:
    """For a buffer that `has_known_range`. The range of an empty one means nothing, as it has no element to touch."""
    element_size = _byte_size(buffer.type_as(MemRefType).element)
    assert element_size is not None
    pointer = builder.build(memref.EXTRACT_ALIGNED_POINTER_AS_INDEX, source=buffer).result
    ends = [_add(builder, pointer, _multiply(builder, end, element_size)) for end in _element_range(builder, buffer)]
    return AddressRange(*[arith_build.as_value(builder, end) for end in ends])


def _element_range(builder: Builder, buffer: Value) -> tuple[Index, Index]:
    """The same range, in elements from the aligned pointer."""
    type_ = buffer.type_as(MemRefType)
    sizes: list[Index] = [
        builder.build(memref.DIM, source=buffer, index=arith_build.index_constant(builder, dim)).result
        if size == DYNAMIC
        else size
        for dim, size in enumerate(type_.shape)
    ]
    if type_.layout is None:
        one: Index = 1
        return 0, functools.reduce(functools.partial(_multiply, builder), sizes, one)
    strided = layout.strides_and_offset(type_)
    assert strided is not None
    numbers: list[Index] = [strided.offset, *strided.strides]
    if DYNAMIC in numbers:
        metadata = builder.build(memref.EXTRACT_STRIDED_METADATA, source=buffer)
        found = [*metadata.result_group("offset"), *metadata.result_group("strides")]
        numbers = [value if number == DYNAMIC else number for number, value in zip(numbers, found, strict=True)]
    start, end = numbers[0], _add(builder, numbers[0], 1)
    for size, stride in zip(sizes, numbers[1:], strict=True):
        reach = _multiply(builder, _add(builder, size, -1), stride)
        if not isinstance(stride, int):
            # A negative stride runs downward from the first element.
            start = _add(builder, start, _binary(builder, arith.MINSI, reach, 0))
            end = _add(builder, end, _binary(builder, arith.MAXSI, reach, 0))
        elif stride < 0:
            start = _add(builder, start, reach)
        else:
            end = _add(builder, end, reach)
    return start, end


def _add(builder: Builder, lhs: Index, rhs: Index) -> Index:
    if isinstance(lhs, int) and isinstance(rhs, int):
        return lhs + rhs
    return lhs if rhs == 0 else rhs if lhs == 0 else _binary(builder, arith.ADDI, lhs, rhs)


def _multiply(builder: Builder, lhs: Index, rhs: Index) -> Index:
    if isinstance(lhs, int) and isinstance(rhs, int):
        return lhs * rhs
    return lhs if rhs == 1 else rhs if lhs == 1 else _binary(builder, arith.MULI, lhs, rhs)


def _binary(builder: Builder, definition: OpDef, lhs: Index, rhs: Index) -> Value:
    left, right = (arith_build.as_value(builder, operand) for operand in (lhs, rhs))
    return builder.build(definition, lhs=left, rhs=right).result
