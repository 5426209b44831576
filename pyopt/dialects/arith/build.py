"""Constructors of the arith ops that passes create. Each gives the new op's result."""

from __future__ import annotations

from pyopt.dialects.arith.ops import CMPF, CMPI, CONSTANT
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.builder import Builder
from pyopt.ir.core import Value
from pyopt.ir.definition import OpDef
from pyopt.ir.interfaces import Index
from pyopt.ir.types import INDEX, FloatType, Type, element_of


def constant(builder: Builder, value: Attribute) -> Value:
    return builder.build(CONSTANT, value=value).result


def index_constant(builder: Builder, number: int) -> Value:
    return constant(builder, IntegerAttr(number, INDEX))


def as_value(builder: Builder, index: Index) -> Value:
    """A new constant for a static index, and any other as it is."""
    return index_constant(builder, index) if isinstance(index, int) else index


def compare(builder: Builder, predicate: str, lhs: Value, rhs: Value) -> Value:
    """`arith.cmpi` or `arith.cmpf`, as the operands need."""
    definition = CMPF if isinstance(element_of(lhs.type), FloatType) else CMPI
    number = IntegerAttr(definition.properties["predicate"].cases.index(predicate))
    return builder.build(definition, predicate=number, lhs=lhs, rhs=rhs).result


def cast(builder: Builder, definition: OpDef, source: Value, type_: Type) -> Value:
    """One of the casts, such as `arith.EXTSI`."""
    return builder.build(definition, [type_], **{"in": source}).result
