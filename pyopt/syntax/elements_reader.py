"""The actions that make numbers, dense arrays, and dense and sparse elements from literals."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from pyopt.ir.attributes import Attribute, DenseArrayAttr, FloatAttr, IntegerAttr, wrap_integer
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.elements import (
    DenseElementsAttr,
    DenseStringsAttr,
    NumberType,
    SparseElementsAttr,
    element_bytes,
    is_bit_packed,
    number_type,
    unpack_bits,
)
from pyopt.ir.types import F64, I1, I64, ComplexType, FloatType, IndexType, IntegerType, ShapedType, TensorType, Type
from pyopt.syntax.tokens import HexInteger, HexString

Scalar = int | float
Literal = Any
"""A scalar, a string, a pair for a complex number, nested lists of those, a HexString, or None for no elements."""

_HEX_STRETCH = 1 << 20


class ElementsReader:
    def negated(self, number: Scalar) -> Scalar:
        return HexInteger(-number) if isinstance(number, HexInteger) else -number

    def true(self) -> bool:
        return True

    def false(self) -> bool:
        return False

    def complex_number(self, real: Scalar, imaginary: Scalar) -> tuple[Scalar, Scalar]:
        return real, imaginary

    def boolean_attribute(self, value: bool) -> Attribute:
        return IntegerAttr(value, I1)

    def number_attribute(self, number: Scalar, type_: Type | None) -> Attribute:
        type_ = type_ or (F64 if isinstance(number, float) else I64)
        if isinstance(type_, FloatType):
            return FloatAttr(_bits(number, type_), type_)
        if not isinstance(type_, IntegerType | IndexType):
            raise Invalid(f"a number cannot have the type {type_}")
        return IntegerAttr(_bits(number, type_), type_)

    def dense_array(self, element: Type, scalars: list[Scalar] | None) -> Attribute:
        element = array_element(element)
        if element.width == 1 and not all(isinstance(scalar, bool) for scalar in scalars or ()):
            raise Invalid(f"an array of {element} holds only true and false")
        numbers = [_bits(scalar, element) for scalar in scalars or ()]
        if isinstance(element, IntegerType):
            numbers = [wrap_integer(number, element) for number in numbers]
        return DenseArrayAttr(numbers, element)

    def untyped_dense(self, literal: Literal) -> Callable[[Type], Attribute]:
        return partial(self.dense_elements, literal)

    def untyped_sparse(self, indices: Literal, values: Literal) -> Callable[[Type], Attribute]:
        return partial(self.sparse_elements, indices, values)

    def dense_elements(self, literal: Literal, type_: Type) -> Attribute:
        return _dense(literal, static_shape(type_))

    def sparse_elements(self, indices: Literal, values: Literal, type_: Type) -> Attribute:
        shaped = static_shape(type_)
        if isinstance(indices, HexString):
            raise Invalid("the indices of sparse elements cannot be a hexadecimal string")
        index_shape = _flatten(indices)[0] or [0 if indices is None else 1, shaped.rank]
        _check_index_shape(shaped, index_shape)
        positions = _dense(indices, TensorType(index_shape, I64))
        assert isinstance(positions, DenseElementsAttr)
        return sparse_of(shaped, positions, _dense(values, TensorType(index_shape[:1], shaped.element)))


def sparse_of(
    shaped: ShapedType, positions: DenseElementsAttr, values: DenseElementsAttr | DenseStringsAttr
) -> Attribute:
    _check_index_shape(shaped, list(positions.type.shape))
    if positions.type.element is not I64 or values.type is not TensorType(positions.type.shape[:1], shaped.element):
        raise Invalid(f"the indices and values of sparse elements do not fit {shaped}")
    coordinates = positions.stored_numbers() * (shaped.rank if positions.is_splat else 1)
    for at, coordinate in enumerate(coordinates[: positions.type.element_count]):
        if not 0 <= coordinate < shaped.shape[at % shaped.rank]:
            raise Invalid(f"sparse index {at // shaped.rank} lies outside {shaped}")
    return SparseElementsAttr(shaped, positions, values)


def _check_index_shape(shaped: ShapedType, index_shape: list[int]) -> None:
    if index_shape[1:] != [shaped.rank] and not (len(index_shape) == 1 and shaped.rank == 1):
        raise Invalid(f"each index into {shaped} needs {counted(shaped.rank, 'coordinate')}")


def array_element(element: Type) -> IntegerType | FloatType:
    if not isinstance(element, IntegerType | FloatType) or (element.width % 8 and element.width != 1):
        raise Invalid(f"an array holds i1, or integers or floats of whole bytes, but not {element}")
    return element


def static_shape(type_: Type) -> ShapedType:
    if not isinstance(type_, ShapedType) or not type_.is_static:
        raise Invalid(f"elements need a type with a static shape, which {type_} is not")
    return type_


def hex_digits(string: HexString) -> str:
    """Its digits in upper case. Checks them a stretch at a time, so that weights are not copied."""
    digits, is_upper_case = string.digits, True
    for at in range(0, len(digits), _HEX_STRETCH):
        others = digits[at : at + _HEX_STRETCH].encode("ascii", "replace").translate(None, b"0123456789ABCDEF")
        is_upper_case &= not others
        if others.translate(None, b"abcdef") or len(digits) % 2:
            raise Invalid("a string that starts with 0x must go on with pairs of hexadecimal digits")
    return digits if is_upper_case else digits.upper()


def _bits(scalar: object, type_: NumberType) -> int:
    """The integer, or the bit pattern of the float."""
    width = type_.width
    if isinstance(type_, FloatType):
        if isinstance(scalar, float):
            return type_.format.encode(scalar)
        if not isinstance(scalar, HexInteger):
            remedy = f"; write {scalar}.0" if type(scalar) is int else ""
            raise Invalid(f"{type_} needs a float, or its bits in hexadecimal{remedy}")
        if scalar < 0 or scalar.bit_length() > width:
            raise Invalid(f"{scalar:#x} is not a bit pattern of {type_}")
        return int(scalar)
    if not isinstance(scalar, int) or (isinstance(scalar, bool) and width != 1):
        raise Invalid(f"{type_} needs an integer")
    if isinstance(scalar, bool):
        return int(scalar)
    is_signed = type_.signedness == "s" or isinstance(type_, IndexType)
    needed = (~scalar).bit_length() + 1 if scalar < 0 else scalar.bit_length() + (is_signed and scalar > 0)
    if needed > width or (scalar < 0 and type_.signedness == "u"):
        raise Invalid(f"{scalar} does not fit in {type_}")
    return int(scalar)


def _flatten(literal: Literal) -> tuple[list[int], list[Any]]:
    """The shape of the nested lists, and their items."""
    shape: list[int] = []
    level = [] if literal is None else [literal]
    while any(isinstance(item, list) for item in level):
        if any(not isinstance(item, list) or len(item) != len(level[0]) for item in level):
            raise Invalid("the rows of these elements differ in length or in depth")
        shape.append(len(level[0]))
        level = [item for row in level for item in row]
    return shape, level


def _dense(literal: Literal, type_: ShapedType) -> DenseElementsAttr | DenseStringsAttr:
    part = number_type(type_.element)
    if isinstance(literal, HexString):
        if part is not None:
            return from_hex(hex_digits(literal), type_)
        literal = f"0x{literal.digits}"
    shape, items = _flatten(literal)
    if (shape and tuple(shape) != type_.shape) or (not items and type_.element_count):
        raise Invalid(
            f"the elements have the shape [{', '.join(map(str, shape or [0]))}], which is not that of {type_}"
        )
    if part is None:
        if not all(isinstance(item, str) for item in items):
            raise Invalid(f"elements of {type_.element} can only be strings")
        return DenseStringsAttr(type_, items)
    if isinstance(type_.element, ComplexType):
        if not all(isinstance(item, tuple) for item in items):
            raise Invalid(f"each element of {type_} must be a pair such as (1.0, 2.0)")
        items = [number for pair in items for number in pair]
    return DenseElementsAttr.of_bits(type_, [_bits(item, part) for item in items])


def from_hex(digits: str, type_: ShapedType) -> DenseElementsAttr:
    count, size = type_.element_count, len(digits) // 2
    if is_bit_packed(type_.element):
        if digits in ("00", "FF"):
            return DenseElementsAttr.of_bits(type_, [digits == "FF"])
        if size == (count + 7) // 8:
            return DenseElementsAttr(type_, unpack_bits(bytes.fromhex(digits), count).hex())
    elif size in (element_bytes(type_.element), count * element_bytes(type_.element)):
        return DenseElementsAttr(type_, digits)
    raise Invalid(f"{counted(size, 'byte')} of data do not make the elements of {type_}")
