"""Makes ops from their definitions and inserts them at one place."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Self, TypeVar

from pyopt.ir.attributes import EMPTY, Attribute, DenseArrayAttr, DictAttr
from pyopt.ir.core import SEGMENT_SIZES, Block, Operation, Region, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.locations import NOWHERE, Location
from pyopt.ir.signature import infer_types
from pyopt.ir.types import I32, Type

_O = TypeVar("_O", bound=Operation)

Field = Value | Sequence[Value] | Attribute | None


class Builder:
    """Each new op goes before `anchor`, or at the end of `block`, and gets `location`."""

    __slots__ = ("anchor", "block", "location")

    def __init__(self, block: Block, anchor: Operation | None = None, location: Location = NOWHERE) -> None:
        self.block = block
        self.anchor = anchor
        self.location = location

    @classmethod
    def before(cls, op: Operation, location: Location | None = None) -> Self:
        assert op.parent is not None
        return cls(op.parent, op, location or op.location)

    @classmethod
    def after(cls, op: Operation, location: Location | None = None) -> Self:
        assert op.parent is not None
        return cls(op.parent, op.next, location or op.location)

    def insert(self, op: _O) -> _O:
        self.block.insert(op, self.anchor)
        return op

    def build(
        self,
        definition: OpDef,
        result_types: Sequence[Type] | None = None,
        regions: Sequence[Region] = (),
        successors: Sequence[Block] = (),
        attributes: DictAttr = EMPTY,
        /,
        **fields: Field,
    ) -> Operation:
        """Make and insert an op, given its operands and properties by name: `build(ADDI, lhs=a, rhs=b)`.

        Result types are inferred unless given. Segment sizes and default properties are filled in.
        """
        return self.insert(make_op(definition, fields, result_types, regions, successors, attributes, self.location))


def make_op(
    definition: OpDef,
    fields: Mapping[str, Field],
    result_types: Sequence[Type] | None = None,
    regions: Sequence[Region] = (),
    successors: Sequence[Block] = (),
    attributes: DictAttr = EMPTY,
    location: Location = NOWHERE,
) -> Operation:
    """A detached op; see `Builder.build`."""
    groups: dict[str, Sequence[Value]] = dict.fromkeys(definition.operands, ())
    properties = dict(definition.defaults)
    for name, field in fields.items():
        if name not in (definition.properties if isinstance(field, Attribute) else groups) and field is not None:
            kind = "property" if isinstance(field, Attribute) else "operand"
            raise TypeError(f"{definition.name} has no {kind} '{name}'")
        if isinstance(field, Attribute):
            properties[name] = field
        elif field is not None:
            groups[name] = (field,) if isinstance(field, Value) else field
    if definition.has_segments:
        properties[SEGMENT_SIZES] = DenseArrayAttr([len(group) for group in groups.values()], I32)
    if result_types is None:
        result_types = _inferred_results(definition, groups, properties) if definition.results else ()
    operands = [value for group in groups.values() for value in group]
    op = definition.view(
        definition, operands, result_types, DictAttr(properties), attributes, location, regions, successors
    )
    if definition.finish is not None and not regions:
        definition.finish(op)
    return op


def _inferred_results(
    definition: OpDef, groups: Mapping[str, Sequence[Value]], properties: Mapping[str, Attribute]
) -> list[Type]:
    known = {name: [value.type for value in group] for name, group in groups.items()}
    infer_types(definition, known, {}, properties)
    return [type_ for name in definition.results for type_ in known[name]]
