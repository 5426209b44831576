"""Numbers the strings, attributes and types of a file that is being written, and encodes each.

Most are stored as their text, which every reader takes. Weights, locations and whatever may hold them have the builtin
dialect's own encoding, so that they stay small and are stored once.
"""

from __future__ import annotations

from typing import NamedTuple

from pyopt.bytecode.layout import AttributeCode
from pyopt.bytecode.stream import Emitter, bytes_of
from pyopt.ir.attributes import ArrayAttr, DictAttr, DistinctAttr, StringAttr
from pyopt.ir.elements import DenseElementsAttr, DenseResourceAttr, Resource, is_bit_packed, pack_bits
from pyopt.ir.interning import Attribute, Interned, Type
from pyopt.ir.locations import CallSiteLoc, FileLoc, FusedLoc, NameLoc
from pyopt.syntax.spelling import PrintOptions, Speller


class Encoded(NamedTuple):
    contents: Emitter
    is_text: bool


class Encoder:
    def __init__(self) -> None:
        self.strings: dict[str, int] = {}
        self.attributes: list[Encoded] = []
        self.types: list[Encoded] = []
        self.resources: dict[Resource, int] = {}
        self._numbers: dict[Interned, int] = {}

    def string(self, text: str) -> int:
        return self.strings.setdefault(text, len(self.strings))

    def type(self, type_: Type) -> int:
        if type_ not in self._numbers:
            self.types.append(self._as_text(type_))
            self._numbers[type_] = len(self.types) - 1
        return self._numbers[type_]

    def attribute(self, attribute: Attribute) -> int:
        if attribute not in self._numbers:
            out = Emitter()
            self._encode(attribute, out)
            self.attributes.append(Encoded(out, False) if out.size else self._as_text(attribute))
            self._numbers[attribute] = len(self.attributes) - 1
        return self._numbers[attribute]

    def _resource(self, resource: Resource) -> int:
        return self.resources.setdefault(resource, len(self.resources))

    def _as_text(self, subject: Interned) -> Encoded:
        out, speller = Emitter(), Speller(PrintOptions(local_scope=True))
        for piece in speller.with_blobs(speller[subject] + "\0"):
            out.raw(bytes_of(piece))
        for resource in speller.resources:
            self._resource(resource)
        return Encoded(out, True)

    def _encode(self, attribute: Attribute, out: Emitter) -> None:
        """Writes nothing for an attribute that is stored as text."""
        number = self.attribute
        match attribute:
            case StringAttr(value, None):
                out.numbers(AttributeCode.STRING, self.string(value))
            case ArrayAttr(items):
                out.numbers(AttributeCode.ARRAY, len(items), *map(number, items))
            case DictAttr():
                out.numbers(AttributeCode.DICTIONARY, len(attribute.entries))
                for name, item in attribute.items():
                    out.numbers(number(StringAttr(name)), number(item))
            case DistinctAttr():
                out.numbers(AttributeCode.DISTINCT, number(attribute.referenced))
            case DenseResourceAttr(type_, resource):
                out.numbers(AttributeCode.DENSE_RESOURCE, self.type(type_), self._resource(resource))
            case DenseElementsAttr(type_):
                data = _stored_bytes(attribute)
                out.numbers(AttributeCode.DENSE_NUMBERS, self.type(type_), len(data))
                out.raw(data)
            case FileLoc(file, line, column, end_line, end_column) if (line, column) == (end_line, end_column):
                out.numbers(AttributeCode.FILE_LOCATION, number(StringAttr(file)), line, column)
            case NameLoc(name, child):
                out.numbers(AttributeCode.NAME_LOCATION, number(StringAttr(name)), number(child))
            case CallSiteLoc(callee, caller):
                out.numbers(AttributeCode.CALL_SITE_LOCATION, number(callee), number(caller))
            case FusedLoc(parts, None):
                out.numbers(AttributeCode.FUSED_LOCATION, len(parts), *map(number, parts))
            case FusedLoc(parts, Attribute() as metadata):
                out.numbers(
                    AttributeCode.FUSED_LOCATION_WITH_METADATA, len(parts), *map(number, parts), number(metadata)
                )


def _stored_bytes(elements: DenseElementsAttr) -> bytes:
    data = elements.data
    if not data or not is_bit_packed(elements.type.element):
        return data
    return pack_bits(data * 8 if elements.is_splat else data)
