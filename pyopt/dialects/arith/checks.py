"""Verifiers of the arith dialect."""

from __future__ import annotations

import operator
from collections.abc import Callable

from pyopt.ir.attributes import FloatAttr, IntegerAttr, OpaqueAttr
from pyopt.ir.core import Operation
from pyopt.ir.definition import Check
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.elements import DenseElementsAttr, ElementsAttr
from pyopt.ir.types import (
    I1,
    INDEX,
    ContainerType,
    FloatType,
    IntegerType,
    OpaqueType,
    ShapedType,
    TensorType,
    Type,
    UnrankedTensorType,
    VectorType,
    element_of,
    shapes_may_match,
)


def constant(op: Operation) -> None:
    value, type_ = op.properties["value"], op.result.type
    if isinstance(type_, IntegerType) and type_.signedness:
        raise Invalid(f"makes only signless integers, not {type_}")
    may_be_elements = isinstance(value, OpaqueAttr) and isinstance(type_, ContainerType | OpaqueType)
    if not isinstance(value, IntegerAttr | FloatAttr | ElementsAttr) and not may_be_elements:
        raise Invalid(f"needs its value to be an integer, a float or elements, but it is {value}")
    is_splat = isinstance(value, DenseElementsAttr) and value.is_splat
    if isinstance(type_, VectorType) and any(type_.scalable) and not is_splat:
        raise Invalid(f"can fill the scalable {type_} only with one repeated element")


def select(op: Operation) -> None:
    condition, result = op.operands[0].type, op.result.type
    if condition is I1:
        return
    if isinstance(result, TensorType):
        wanted: Type = TensorType(result.shape, I1, result.encoding)
    elif isinstance(result, VectorType | UnrankedTensorType):
        wanted = result.with_element(I1)
    else:
        wanted = I1
    if condition is not wanted:
        raise Invalid(f"needs its condition to be i1{'' if wanted is I1 else f' or {wanted}'}, but it is {condition}")


def cast(op: Operation) -> None:
    """A cast changes the element type and nothing else."""
    source, result = op.operands[0].type, op.result.type
    if not _keeps_container(source, result):
        raise Invalid(f"may change only the element type, but casts {source} to {result}")


def _keeps_container(source: Type, result: Type) -> bool:
    if isinstance(source, TensorType) and isinstance(result, TensorType):
        return source.shape == result.shape and source.encoding is result.encoding
    if isinstance(source, ShapedType) and isinstance(result, ShapedType):
        return shapes_may_match(source.shape, result.shape)
    if isinstance(source, TensorType) or isinstance(result, TensorType):
        return False
    return isinstance(source, ContainerType) == isinstance(result, ContainerType)


def _resizing_cast(relation: str, holds: Callable[[int, int], bool]) -> Check:
    def check(op: Operation) -> None:
        cast(op)
        source, result = element_of(op.operands[0].type), element_of(op.result.type)
        sized = IntegerType | FloatType
        if isinstance(source, sized) and isinstance(result, sized) and not holds(result.width, source.width):
            raise Invalid(f"needs its result's {result} to be {relation} its operand's {source}")

    return check


extension = _resizing_cast("wider than", operator.gt)
truncation = _resizing_cast("narrower than", operator.lt)
bitcast = _resizing_cast("as wide as", operator.eq)


def index_cast(op: Operation) -> None:
    cast(op)
    require_index_on_one_side(op)


def require_index_on_one_side(op: Operation) -> None:
    source, result = element_of(op.operands[0].type), element_of(op.result.type)
    if (source is INDEX) == (result is INDEX) and not isinstance(source, OpaqueType):
        raise Invalid(f"casts between index and an integer, not from {source} to {result}")
