"""The attributes and types of a file, each decoded when an op first needs it.

An entry is either its text, which the parser reads, or in its dialect's own encoding. Builtin ones go through the same
checks as those from text, so that nothing after the reader can tell the two apart.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final, NamedTuple, TypeVar

from pyopt.bytecode import quant
from pyopt.bytecode.layout import AttributeCode, TypeCode
from pyopt.bytecode.stream import Corrupt, Cursor, hex_of, text_of
from pyopt.ir import attributes, locations, types
from pyopt.ir.attributes import FloatAttr, IntegerAttr, StringAttr, SymbolRefAttr
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.elements import DenseElementsAttr, DenseResourceAttr, DenseStringsAttr, Resource, number_type
from pyopt.ir.interning import Attribute, Interned, Type
from pyopt.ir.limits import MAX_ALIAS_GROWTH, MAX_INTEGER_DIGITS, MAX_NESTING, MAX_TOTAL_ALIAS_GROWTH
from pyopt.ir.locations import FileLoc, LocationAttr
from pyopt.ir.types import FloatType, IndexType, IntegerType, ShapedType
from pyopt.syntax import elements_reader, type_reader

_I = TypeVar("_I", bound=Interned)
_WORD: Final = 2**64 - 1
AS_TEXT: Final = "save the file as text in generic form, with the tool that wrote it"


class Entry:
    __slots__ = ("contents", "depth", "dialect", "is_encoded", "length", "value")

    def __init__(self, dialect: str, is_encoded: bool, contents: Cursor) -> None:
        self.dialect = dialect
        self.is_encoded = is_encoded
        self.contents = contents
        self.value: Interned | None = None
        self.length = contents.end - contents.at
        """Its bytes, and once it is decoded those of all that it refers to, which bounds the length of its text."""
        self.depth = 0


class Tables(NamedTuple):
    strings: Sequence[str]
    attributes: Sequence[Entry]
    types: Sequence[Entry]
    resources: Sequence[Resource | None]
    """None is a resource of another dialect."""


class Decoder:
    def __init__(self, tables: Tables, file_size: int, parse: Callable[[str, bool], Interned]) -> None:
        """`parse` reads the text of a type, or else of an attribute."""
        self.tables = tables
        self._file_size = file_size
        self._parse = parse
        self._open: list[Entry] = []
        self._spelled_length = 0

    def attribute(self, cursor: Cursor, kind: type[_I], index: int | None = None) -> _I:
        found = self._value(cursor.pick(self.tables.attributes, "attribute", index), is_type=False)
        if not isinstance(found, kind):
            raise Corrupt(f"before byte {cursor.at} it refers to an attribute of the wrong kind")
        return found

    def type(self, cursor: Cursor, index: int | None = None) -> Type:
        found = self._value(cursor.pick(self.tables.types, "type", index), is_type=True)
        assert isinstance(found, Type)
        return found

    def string(self, cursor: Cursor) -> str:
        found = cursor.pick(self.tables.strings, "string")
        self.count(len(found))
        return found

    def count(self, length: int) -> None:
        """A few bytes can refer to one long thing very often, so the length of all that is referred to is limited."""
        if self._open:
            self._open[-1].length += length
            if self._open[-1].length > MAX_ALIAS_GROWTH + self._file_size:
                raise Invalid(
                    f"spelled out, an attribute would be over {MAX_ALIAS_GROWTH >> 20} MB longer than the input"
                )
        else:
            self._spelled_length += length
            if self._spelled_length > MAX_TOTAL_ALIAS_GROWTH + 16 * self._file_size:
                raise Invalid(
                    f"spelled out at each use, the attributes would add over {MAX_TOTAL_ALIAS_GROWTH >> 20} MB"
                )

    def _value(self, entry: Entry, is_type: bool) -> Interned:
        if len(self._open) + entry.depth > MAX_NESTING:
            raise Invalid(f"types and attributes may be nested {MAX_NESTING} deep at most, and not in a circle")
        if entry.value is None:
            self._open.append(entry)
            entry.value = self._decode(entry, is_type)
            self._open.pop()
        if self._open:
            self._open[-1].depth = max(self._open[-1].depth, entry.depth + 1)
        # The locations of ops are printed as aliases, so they do not grow.
        if self._open or not isinstance(entry.value, LocationAttr):
            self.count(entry.length)
        return entry.value

    def _decode(self, entry: Entry, is_type: bool) -> Interned:
        cursor = entry.contents.copy()
        if not entry.is_encoded:
            return self._parse(text_of(cursor.take(cursor.end - cursor.at)[:-1]), is_type)
        fields = Fields(cursor, self)
        value: Interned | None = None
        if entry.dialect == "builtin":
            value = (_builtin_type if is_type else _builtin_attribute)(cursor.number(), fields)
        elif entry.dialect == "quant" and is_type and (text := quant.text_of_type(cursor, fields.type)):
            value = self._parse(text, True)
        if value is None:
            noun = "a type" if is_type else "an attribute"
            raise Invalid(f"{noun} of the {entry.dialect} dialect has an encoding that pyopt does not know; {AS_TEXT}")
        cursor.finish("the type or attribute")
        return value


class Fields:
    """Reads the parts of one entry in turn."""

    def __init__(self, cursor: Cursor, decoder: Decoder) -> None:
        self.cursor = cursor
        self.decoder = decoder

    def attribute(self) -> Attribute:
        return self.decoder.attribute(self.cursor, Attribute)

    def location(self) -> LocationAttr:
        return self.decoder.attribute(self.cursor, LocationAttr)

    def name(self) -> str:
        return self.decoder.attribute(self.cursor, StringAttr).value

    def string(self) -> str:
        return self.decoder.string(self.cursor)

    def type(self) -> Type:
        return self.decoder.type(self.cursor)

    def types(self) -> list[Type]:
        return self.cursor.listed(self.type)

    def shape(self) -> list[int]:
        sizes = self.cursor.listed(self.cursor.signed)
        if any(size < 0 and size != types.DYNAMIC for size in sizes):
            raise Corrupt("a shape has a negative size")
        return sizes

    def blob(self) -> memoryview:
        return self.cursor.take(self.cursor.number())

    def bits(self, width: int) -> int:
        """Only the lowest `width` bits of the result count."""
        if width <= 64:
            return self.cursor.byte() if width <= 8 else self.cursor.signed()
        words = self.cursor.listed(self.cursor.signed)
        return int.from_bytes(b"".join((word & _WORD).to_bytes(8, "little") for word in words), "little")


def _builtin_type(code: int, read: Fields) -> Type | None:
    match code:
        case TypeCode.INTEGER:
            width, signedness = divmod(read.cursor.number(), 4)
            return type_reader.scalar_type(f"{read.cursor.pick(('', 's', 'u'), 'signedness', signedness)}i{width}")
        case _ if TypeCode.BF16 <= code <= TypeCode.F128 or code in (TypeCode.INDEX, TypeCode.NONE):
            return type_reader.scalar_type(TypeCode(code).name.lower())
        case TypeCode.FUNCTION:
            return types.FunctionType(read.types(), read.types())
        case TypeCode.COMPLEX:
            return type_reader.complex_of(read.type())
        case TypeCode.TUPLE:
            return types.TupleType(read.types())
        case TypeCode.MEMREF | TypeCode.MEMREF_IN_SPACE:
            space = [read.attribute()] if code == TypeCode.MEMREF_IN_SPACE else []
            return type_reader.memref_of(read.shape(), read.type(), read.attribute(), *space)
        case TypeCode.UNRANKED_MEMREF | TypeCode.UNRANKED_MEMREF_IN_SPACE:
            space = [read.attribute()] if code == TypeCode.UNRANKED_MEMREF_IN_SPACE else []
            return type_reader.memref_of(None, read.type(), *space)
        case TypeCode.TENSOR | TypeCode.ENCODED_TENSOR:
            encoding = read.attribute() if code == TypeCode.ENCODED_TENSOR else None
            return type_reader.tensor_of(read.shape(), read.type(), encoding)
        case TypeCode.UNRANKED_TENSOR:
            return type_reader.tensor_of(None, read.type(), None)
        case TypeCode.VECTOR | TypeCode.SCALABLE_VECTOR:
            flags = read.cursor.listed(read.cursor.byte) if code == TypeCode.SCALABLE_VECTOR else []
            sizes = read.shape()
            if flags and len(flags) != len(sizes):
                raise Corrupt("a vector does not say of each size whether it is scalable")
            return type_reader.vector_of(sizes, read.type(), [bool(flag) for flag in flags])
    return None


def _builtin_attribute(code: int, read: Fields) -> Attribute | None:
    cursor = read.cursor
    match code:
        case AttributeCode.ARRAY:
            return attributes.ArrayAttr(cursor.listed(read.attribute))
        case AttributeCode.DICTIONARY:
            named = cursor.listed(lambda: (read.name(), read.attribute()))
            if len(entries := dict(named)) < len(named) or "" in entries:
                raise Corrupt("a dictionary has a name twice, or an empty one")
            return attributes.DictAttr(entries)
        case AttributeCode.STRING | AttributeCode.TYPED_STRING:
            return StringAttr(read.string(), read.type() if code == AttributeCode.TYPED_STRING else None)
        case AttributeCode.FLAT_SYMBOL:
            return SymbolRefAttr(read.name())
        case AttributeCode.SYMBOL:
            return SymbolRefAttr(read.name(), cursor.listed(lambda: read.decoder.attribute(cursor, SymbolRefAttr).root))
        case AttributeCode.TYPE:
            return attributes.TypeAttr(read.type())
        case AttributeCode.UNIT:
            return attributes.UNIT
        case AttributeCode.INTEGER | AttributeCode.FLOAT:
            return _number(read)
        case AttributeCode.DISTINCT:
            return attributes.DistinctAttr(read.attribute())
        case AttributeCode.DENSE_ARRAY:
            return _dense_array(read.type(), cursor.number(), read.blob())
    return _location(code, read) or _elements(code, read)


def _number(read: Fields) -> Attribute:
    type_ = read.type()
    if isinstance(type_, FloatType):
        return FloatAttr(read.bits(type_.width) & (1 << type_.width) - 1, type_)
    if not isinstance(type_, IntegerType | IndexType):
        raise Corrupt("a number has a type that is no number's")
    return IntegerAttr(_printable(attributes.wrap_integer(read.bits(type_.width), type_)), type_)


def _printable(number: int) -> int:
    if number.bit_length() > MAX_INTEGER_DIGITS * 10 // 3:
        raise Invalid(f"an integer may have {MAX_INTEGER_DIGITS} digits at most")
    return number


def _dense_array(element: Type, count: int, data: memoryview) -> Attribute:
    element = elements_reader.array_element(element)
    size = (element.width + 7) // 8
    if len(data) != count * size or count > len(data):
        raise Corrupt(f"{len(data)} bytes do not make an array of {count} {element}")
    numbers = [int.from_bytes(data[at * size : at * size + size], "little") for at in range(count)]
    if isinstance(element, IntegerType):
        numbers = [_printable(attributes.wrap_integer(number, element)) for number in numbers]
    return attributes.DenseArrayAttr(numbers, element)


def _location(code: int, read: Fields) -> LocationAttr | None:
    cursor = read.cursor
    match code:
        case AttributeCode.UNKNOWN_LOCATION:
            return locations.UnknownLoc()
        case AttributeCode.FILE_LOCATION | AttributeCode.FILE_RANGE_LOCATION:
            file = read.name()
            numbers = cursor.repeat(2 if code == AttributeCode.FILE_LOCATION else cursor.number(), cursor.number)
            if len(numbers) > 4 or max(numbers, default=0) >= 2**32:
                raise Corrupt("a location has too many numbers, or too large a one")
            if len(numbers) == 3:
                numbers.insert(2, numbers[0])
            return FileLoc(file, *numbers or [0])
        case AttributeCode.NAME_LOCATION:
            return locations.NameLoc(read.name(), read.location())
        case AttributeCode.CALL_SITE_LOCATION:
            return locations.CallSiteLoc(read.location(), read.location())
        case AttributeCode.FUSED_LOCATION:
            return locations.FusedLoc(cursor.listed(read.location), None)
        case AttributeCode.FUSED_LOCATION_WITH_METADATA:
            return locations.FusedLoc(cursor.listed(read.location), read.attribute())
    return None


def _elements(code: int, read: Fields) -> Attribute | None:
    cursor = read.cursor
    match code:
        case AttributeCode.DENSE_RESOURCE:
            type_, resource = read.type(), cursor.pick(read.decoder.tables.resources, "resource")
            if resource is None or not isinstance(type_, ShapedType):
                raise Corrupt("a dense_resource needs a builtin resource, and a type with a shape")
            read.decoder.count(len(resource.name))
            return DenseResourceAttr(type_, resource)
        case AttributeCode.DENSE_NUMBERS:
            shaped = elements_reader.static_shape(read.type())
            if number_type(shaped.element) is None:
                raise Corrupt("dense numbers have a type that holds no numbers")
            return elements_reader.from_hex(hex_of(read.blob()), shaped)
        case AttributeCode.DENSE_STRINGS:
            shaped = elements_reader.static_shape(read.type())
            if number_type(shaped.element) is not None:
                raise Corrupt("dense strings have a type that holds numbers")
            return DenseStringsAttr(shaped, cursor.repeat(1 if cursor.number() else shaped.element_count, read.string))
        case AttributeCode.SPARSE:
            shaped = elements_reader.static_shape(read.type())
            positions, values = read.decoder.attribute(cursor, DenseElementsAttr), read.attribute()
            if not isinstance(values, DenseElementsAttr | DenseStringsAttr):
                raise Corrupt("the values of sparse elements are not dense")
            return elements_reader.sparse_of(shaped, positions, values)
    return None
