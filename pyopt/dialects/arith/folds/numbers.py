"""Reading the numbers of constants, and computing new constants from them element by element.

A number is an integer's bits, read as unsigned, or a float's bit pattern.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Final

from pyopt.dialects.ub.ops import PoisonAttr
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.elements import DenseElementsAttr, NumberType
from pyopt.ir.interfaces import constant_of
from pyopt.ir.types import (
    ContainerType,
    FloatType,
    IndexType,
    IntegerType,
    ShapedType,
    TensorType,
    Type,
    VectorType,
    element_of,
)

POISON: Final = PoisonAttr()
_WIDEST_FOLDED: Final = 4096
"""Wider integers are slow to compute with, and can have more digits than pyopt prints."""
LARGEST_NEW_CONSTANT: Final = 64
"""The most elements that a fold computes one by one. Each op of a long chain could otherwise cost a whole tensor."""


def width_of(value: Value) -> int:
    element = element_of(value.type)
    assert isinstance(element, NumberType)
    return element.width


def float_type_of(value: Value) -> FloatType:
    element = element_of(value.type)
    assert isinstance(element, FloatType)
    return element


def signed(number: int, width: int) -> int:
    return number - (1 << width) if width and number >> (width - 1) else number


def fits_signed(number: int, width: int) -> bool:
    return -(1 << width) <= 2 * number < (1 << width)


def is_poison(value: Value) -> bool:
    return constant_of(value) is POISON


def numbers_of(value: Value) -> list[int] | None:
    """Those of a constant that is small enough to compute with. A scalar or a splat has one."""
    constant = constant_of(value)
    if constant is None or not isinstance(element := element_of(value.type), NumberType):
        return None
    if element.width > _WIDEST_FOLDED:
        return None
    match constant:
        case IntegerAttr(number):
            return [number % (1 << element.width)]
        case FloatAttr(bits):
            return [bits]
        case DenseElementsAttr() if constant.is_splat or constant.type.element_count <= LARGEST_NEW_CONSTANT:
            return [number % (1 << element.width) for number in constant.stored_numbers()]
    return None


def uniform_number(value: Value) -> int | None:
    """That of a constant scalar or splat."""
    constant = constant_of(value)
    if constant is None or (isinstance(constant, DenseElementsAttr) and not constant.is_splat):
        return None
    numbers = numbers_of(value)
    return numbers[0] if numbers else None


def holds(value: Value, number: int) -> bool:
    """Whether every element of an integer value is evidently `number`, taken at the value's width."""
    found = uniform_number(value)
    return found is not None and found == number % (1 << width_of(value))


def constant_with(type_: Type, numbers: Sequence[int]) -> Attribute | None:
    """None where the type has no constants, such as `ui8` or a tensor of dynamic shape."""
    element = element_of(type_)
    if not isinstance(element, NumberType) or element.width > _WIDEST_FOLDED:
        return None
    if isinstance(type_, FloatType):
        return FloatAttr(numbers[0], type_)
    if isinstance(type_, IntegerType | IndexType):
        return None if type_.signedness else IntegerAttr(numbers[0], type_)
    if isinstance(type_, TensorType | VectorType) and type_.is_static:
        return DenseElementsAttr.of_bits(type_, numbers if type_.element_count else ())
    return None


def filled(value: Value, number: int) -> Attribute | None:
    """A constant of the type of `value`, with `number` in every element."""
    return constant_with(value.type, [number])


def evaluate(op: Operation, compute: Callable[..., int | None], result: int = 0) -> Attribute | None:
    """Apply `compute` to the numbers of the operands, if all are constants. It gives None to decline."""
    constants = [constant_of(operand) for operand in op.operands]
    if POISON in constants:
        return POISON
    if None in constants:
        return None
    columns = [numbers for operand in op.operands if (numbers := numbers_of(operand)) is not None]
    type_ = op.results[result].type
    if len(columns) < len(constants) or (isinstance(type_, ContainerType) and not isinstance(type_, ShapedType)):
        return None
    count = max(map(len, columns)) if all(columns) else 0
    numbers = []
    for row in zip(*[column * count if len(column) == 1 else column for column in columns], strict=True):
        if (number := compute(*row)) is None:
            return None
        numbers.append(number)
    return constant_with(type_, numbers)


def is_modelled(type_: FloatType) -> bool:
    """Whether a Python float holds each of its values, so that computing in one and rounding again is right."""
    return type_.width <= 64


def rounded(number: float, type_: FloatType) -> int | None:
    """The nearest bit pattern. In a format without infinities, only an exact one."""
    if type_.format.specials == "ieee":
        return type_.format.encode(math.nan if math.isnan(number) else number)
    return exactly(number, type_)


def exactly(number: float, type_: FloatType) -> int | None:
    if not math.isfinite(number) and type_.format.specials != "ieee":
        return None
    bits = type_.format.encode(number)
    back = type_.format.decode(bits)
    return bits if back == number and math.copysign(1, back) == math.copysign(1, number) else None


def evaluate_floats(op: Operation, compute: Callable[..., float | None]) -> Attribute | None:
    """Like `evaluate`, for an op whose operands and result have one float type. A NaN keeps an operand's bits."""
    type_ = float_type_of(op.results[0])
    format_ = type_.format

    def on_bits(*row: int) -> int | None:
        inputs = [format_.decode(bits) for bits in row]
        number = compute(*inputs)
        if number is not None and math.isnan(number) and format_.specials == "ieee":
            for bits, given in zip(row, inputs, strict=True):
                if math.isnan(given):
                    return bits | 1 << (format_.fraction_bits - 1)
        return None if number is None else rounded(number, type_)

    return evaluate(op, on_bits) if is_modelled(type_) else None
