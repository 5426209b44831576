"""Attributes that hold the elements of a tensor or vector: dense, dense strings, sparse, and resources."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Self

from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr, spell_integer, wrap_integer
from pyopt.ir.interning import Show, intern, name_or_quoted, quoted
from pyopt.ir.types import I1, ComplexType, FloatType, IndexType, IntegerType, MemRefType, ShapedType, TensorType, Type

NumberType = IntegerType | IndexType | FloatType

HEX_ABOVE = 100
"""By default MLIR prints dense elements as one hexadecimal string once there are more than this many."""


def number_type(element: Type) -> NumberType | None:
    """The type of the numbers that make up one element: two for a complex number, else one."""
    part = element.element if isinstance(element, ComplexType) else element
    return part if isinstance(part, NumberType) else None


def is_bit_packed(element: Type) -> bool:
    """Whether a hexadecimal literal holds eight of them in a byte. The parts of a `complex<i1>` take a byte each."""
    return isinstance(element, IntegerType) and element.width == 1


class ElementsAttr(Attribute):
    __slots__ = ("type",)
    type: ShapedType


class DenseElementsAttr(ElementsAttr):
    """Numbers, kept as upper-case hexadecimal text so that weights pass through without being decoded.

    Each number takes whole bytes, little-endian, `i1` included. A splat keeps one element, whatever its shape.
    """

    __slots__ = ("hex",)
    __match_args__ = ("type", "hex")
    hex: str

    def __new__(cls, type_: ShapedType, hex_: str) -> Self:
        first = hex_[: 2 * element_bytes(type_.element)]
        # The text repeats with that period exactly when it ends with itself less the first period.
        if first and hex_.startswith(first * 2) and hex_.endswith(first) and hex_.startswith(hex_[len(first) :]):
            hex_ = first
        return intern(cls, type_, hex_)

    @classmethod
    def of_bits(cls, type_: ShapedType, numbers: Iterable[int]) -> Self:
        """From integers, or the bit patterns of floats. One element makes a splat."""
        part = _part(type_.element)
        size, mask = _number_bytes(part), (1 << part.width) - 1
        return cls(type_, b"".join([(number & mask).to_bytes(size, "little") for number in numbers]).hex().upper())

    @classmethod
    def splat(cls, type_: ShapedType, value: IntegerAttr | FloatAttr) -> Self:
        return cls.of_bits(type_, [value.bits if isinstance(value, FloatAttr) else value.value])

    @property
    def is_splat(self) -> bool:
        return len(self.hex) == 2 * element_bytes(self.type.element)

    def prints_as_stored(self, hex_above: int | None) -> bool:
        """Whether its literal is `hex` as it stands."""
        return self._prints_as_hex(hex_above) and not is_bit_packed(self.type.element)

    def _prints_as_hex(self, hex_above: int | None) -> bool:
        return hex_above is not None and not self.is_splat and self.type.element_count > hex_above

    @property
    def data(self) -> bytes:
        return bytes.fromhex(self.hex)

    def stored_numbers(self) -> list[int]:
        """The integers, or the bit patterns of the floats. A splat is not expanded."""
        part, data = _part(self.type.element), self.data
        size = _number_bytes(part)
        numbers = [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
        return numbers if isinstance(part, FloatType) else [wrap_integer(number, part) for number in numbers]

    def integers(self) -> list[int]:
        """Every element of a small attribute of integers, such as a convolution's strides."""
        return self.stored_numbers() * (self.type.element_count if self.is_splat else 1)

    def splat_value(self) -> IntegerAttr | FloatAttr | None:
        element = self.type.element
        if not self.is_splat or not isinstance(element, NumberType):
            return None
        [number] = self.stored_numbers()
        return FloatAttr(number, element) if isinstance(element, FloatType) else IntegerAttr(number, element)

    def spell(self, show: Show) -> str:
        return f"dense<{self.spell_literal()}> : {show(self.type)}"

    def spell_literal(self, hex_above: int | None = HEX_ABOVE) -> str:
        part = _part(self.type.element)
        if self._prints_as_hex(hex_above):
            return f'"0x{pack_bits(self.data).hex().upper() if is_bit_packed(self.type.element) else self.hex}"'
        if isinstance(part, FloatType):
            items = [part.format.spell(bits) for bits in self.stored_numbers()]
        else:
            shown_as = I1 if part.width == 1 else part  # Here si1 and ui1 are true or false too.
            items = [spell_integer(number, shown_as) for number in self.stored_numbers()]
        if isinstance(self.type.element, ComplexType):
            items = [f"({real},{imaginary})" for real, imaginary in zip(items[::2], items[1::2], strict=True)]
        return _nest(items, self.type.shape)


class DenseStringsAttr(ElementsAttr):
    __slots__ = ("strings",)
    __match_args__ = ("type", "strings")
    strings: tuple[str, ...]

    def __new__(cls, type_: ShapedType, strings: Sequence[str]) -> Self:
        return intern(cls, type_, tuple(strings[:1] if len(set(strings)) == 1 else strings))

    @property
    def is_splat(self) -> bool:
        return len(self.strings) == 1

    def spell(self, show: Show) -> str:
        return f"dense<{self.spell_literal()}> : {show(self.type)}"

    def spell_literal(self) -> str:
        return _nest([quoted(string) for string in self.strings], self.type.shape)


class SparseElementsAttr(ElementsAttr):
    __slots__ = ("indices", "values")
    __match_args__ = ("type", "indices", "values")
    indices: DenseElementsAttr
    values: DenseElementsAttr | DenseStringsAttr

    def __new__(
        cls, type_: ShapedType, indices: DenseElementsAttr, values: DenseElementsAttr | DenseStringsAttr
    ) -> Self:
        return intern(cls, type_, indices, values)

    def spell(self, show: Show, hex_above: int | None = HEX_ABOVE) -> str:
        if not self.indices.type.element_count:
            return f"sparse<> : {show(self.type)}"
        values = self.values
        literal = values.spell_literal(hex_above) if isinstance(values, DenseElementsAttr) else values.spell_literal()
        return f"sparse<{self.indices.spell_literal(None)}, {literal}> : {show(self.type)}"


class Resource:
    """A named blob from a file's `{-# dialect_resources #-}` section, which comes after the ops that use it."""

    __slots__ = ("literal", "name")

    def __init__(self, name: str) -> None:
        self.name = name
        self.literal: str | None = None
        """Hexadecimal digits: four bytes of alignment, then the data. None where the file leaves the blob out."""

    @property
    def data(self) -> bytes | None:
        return None if self.literal is None else bytes.fromhex(self.literal)[4:]


class DenseResourceAttr(ElementsAttr):
    __slots__ = ("resource",)
    __match_args__ = ("type", "resource")
    resource: Resource

    def __new__(cls, type_: ShapedType, resource: Resource) -> Self:
        return intern(cls, type_, resource)

    def spell(self, show: Show) -> str:
        return f"dense_resource<{name_or_quoted(self.resource.name)}> : {show(self.type)}"


def element_bytes(element: Type) -> int:
    return _number_bytes(_part(element)) * (2 if isinstance(element, ComplexType) else 1)


def byte_size(type_: Type) -> int:
    """That of a tensor or memref. 0 where that is not known before the program runs."""
    if not isinstance(type_, TensorType | MemRefType) or not type_.is_static:
        return 0
    parts, scalar = (2, type_.element.element) if isinstance(type_.element, ComplexType) else (1, type_.element)
    return type_.element_count * -(-parts * getattr(scalar, "width", 0) // 8)


def pack_bits(flags: bytes) -> bytes:
    """Eight `i1` elements to the byte, as MLIR's hexadecimal form has them."""
    number = int(flags.translate(bytes.maketrans(b"\0\1", b"01"))[::-1], 2)
    return number.to_bytes((len(flags) + 7) // 8, "little")


def unpack_bits(packed: bytes, count: int) -> bytes:
    digits = f"{int.from_bytes(packed, 'little'):0{count}b}"[::-1][:count]
    return digits.encode().translate(bytes.maketrans(b"01", b"\0\1"))


def _part(element: Type) -> NumberType:
    part = number_type(element)
    assert part is not None, f"{element} is not numeric"
    return part


def _number_bytes(part: NumberType) -> int:
    return max((part.width + 7) // 8, 1)


def _nest(items: list[str], shape: Sequence[int]) -> str:
    if len(items) <= 1:
        return "".join(items)
    for size in reversed(shape):
        items = [f"[{', '.join(items[at : at + size])}]" for at in range(0, len(items), size)]
    return items[0]
