"""The irregular syntax of the memref dialect. Its rules are in grammar/memref.lark."""

from __future__ import annotations

from typing import Any

from pyopt.dialects.memref.views import DmaStart, Global, Place
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import UNIT, Attribute, TypeAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.types import INDEX, MemRefType, TensorType
from pyopt.syntax.directive import Directive
from pyopt.syntax.draft import Draft
from pyopt.syntax.printer import Printer


class TypedValue(Directive):
    """`memref<2xf32> = dense<[1.0, 2.0]>`. The elements have the tensor type of the same shape."""

    rule = "memref_typed_value"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        type_, value = parsed
        if not isinstance(type_, MemRefType) or not type_.is_static:
            raise Invalid(f"needs a memref of static shape as its type, not {type_}")
        draft.attributes["type"] = TypeAttr(type_)
        if value == "uninitialized":
            draft.attributes["initial_value"] = UNIT
        elif isinstance(value, Attribute):
            draft.attributes["initial_value"] = value
        elif value is not None:
            draft.attributes["initial_value"] = value(TensorType(type_.shape, type_.element))

    def write(self, op: Global, printer: Printer) -> str:
        type_, value = printer.show(op.type), op.initial_value
        if isinstance(value, ElementsAttr):
            return f"{type_} = {printer.show(value).removesuffix(f' : {printer.show(value.type)}')}"
        return type_ if value is None else f"{type_} = uninitialized"


def value_needs_its_type(op: Global) -> bool:
    """Whether the initial value has some other type than the one that custom form would give it."""
    value = op.initial_value
    if isinstance(value, ElementsAttr):
        return value.type is not TensorType(op.type.shape, op.type.element)
    return value not in (None, UNIT)


class BareMap(Directive):
    """`(d0, d1) -> (d1, d0)`, never as an alias."""

    rule = "affine_map_or_set"

    def read(self, draft: Draft, parsed: Attribute) -> None:
        draft.attributes[self.names[0]] = parsed

    def write(self, op: Operation, printer: Printer) -> str:
        return str(op.property_as(self.names[0], AffineMap)).removeprefix("affine_map<").removesuffix(">")


class TransferOperands(Directive):
    """All of `dma_start`: three places, a count and maybe a stride, and then the types of the places."""

    rule = "memref_transfer"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        source, destination, count, tag, striding, memref_types = parsed
        if len(memref_types) != 3:
            raise Invalid(f"needs 3 types, for its source, destination and tag, but has {len(memref_types)}")
        names, types = [], []
        places = zip((source, destination, tag), ([], [count], striding or []), memref_types, strict=True)
        for (memref, indices), following, type_ in places:
            names += [memref, *indices, *following]
            types += [type_] + [INDEX] * (len(indices) + len(following))
        draft.operands["operands"], draft.types["operands"] = names, types

    def write(self, op: DmaStart, printer: Printer) -> str:
        def spell(place: Place) -> str:
            return f"{printer.value(place.memref)}[{printer.values(place.indices)}]"

        source, destination, count, tag, striding = op.transfer
        parts = [spell(source), spell(destination), printer.value(count), spell(tag), *map(printer.value, striding)]
        return f"{', '.join(parts)} : {printer.types_of([source.memref, destination.memref, tag.memref])}"
