"""The actions that build ops, blocks and regions as their rules are reduced."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import Any, Final

from pyopt.ir.attributes import EMPTY, DenseArrayAttr, DictAttr
from pyopt.ir.core import SEGMENT_SIZES, Block, Operation, Region
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import Invalid, Note, counted
from pyopt.ir.dialect import Registry, opaque_definition
from pyopt.ir.locations import Location, LocationAttr
from pyopt.ir.traits import Trait
from pyopt.ir.types import I32, FunctionType, Type
from pyopt.syntax.builders import builders_of
from pyopt.syntax.draft import Argument, Draft, LocationAlias, Name
from pyopt.syntax.lexer import Lexer
from pyopt.syntax.op_starts import OpStart, OpStarts
from pyopt.syntax.scope import Scope

WrittenLocation = LocationAttr | LocationAlias

_NO_REGIONS: Final[Mapping[str, list[Region]]] = {}


class OpReader:
    argument = Argument

    def __init__(self, lexer: Lexer, registry: Registry, scope: Scope, starts: OpStarts) -> None:
        self.awaited_locations: list[tuple[Location, Name]] = []
        """Each `loc(#alias)`. Those aliases may be defined at the end of the file."""
        self._lexer = lexer
        self._source = lexer.source
        self._find = functools.cache(registry.find)
        self._scope = scope
        self._default_dialects = starts.default_dialects
        self._entry_arguments: Sequence[Argument] = ()

    # Regions and blocks

    def name_entry_arguments(self, arguments: Sequence[Argument]) -> None:
        self._entry_arguments = arguments

    def open_region(self) -> None:
        self._scope.open_region(self._lexer.consumed - 1)
        if self._entry_arguments:
            for name, _, _ in self._entry_arguments if self._scope.awaited else ():
                if early := self._scope.awaited.get(name.text):
                    message = f"'{name.text}' is used outside of the region whose argument it is"
                    raise self._scope.error(name.offset, message, Note(early.location, "it is used here"))
            self._add_arguments(self._scope.current_block(), self._entry_arguments)
            self._entry_arguments = ()

    def close_region(self, _: None) -> Region:
        return self._scope.close_region()

    def start_block(self, _: None, label: Name, arguments: Sequence[Argument] = ()) -> None:
        self._add_arguments(self._scope.start_block(label), arguments)

    def _add_arguments(self, block: Block, arguments: Sequence[Argument]) -> None:
        for name, type_, written in arguments:
            if "#" in name.text:
                raise self._scope.error(name.offset, "the name of an argument cannot have a '#'")
            location = Location(self._source, name.offset)
            if written is not None:
                self._write_location(location, written)
            self._scope.define(name.text, name.offset, block.add_argument(type_, location))

    def located_op(self, _: None, op: Operation, written: WrittenLocation) -> None:
        self._write_location(op.location, written)

    def _write_location(self, location: Location, written: WrittenLocation) -> None:
        if isinstance(written, LocationAlias):
            self.awaited_locations.append((location, written.name))
        else:
            location.written = written

    # The generic form

    def generic_head(self, *head: Any) -> tuple[Any, ...]:
        # MLIR goes on with the default dialect of the enclosing op, but prints by that of this one.
        self._default_dialects.append((head[1][0].default_dialect, self._default_dialects[-1][-1]))
        return head

    def generic_tail(
        self, head: tuple[Any, ...], regions: list[Region], attributes: DictAttr | None, signature: Type
    ) -> Operation:
        self._default_dialects.pop()
        _, start, names, successors, properties = head
        return self.generic_op(None, start, names, successors, properties, attributes, signature, regions)

    def generic_op(
        self,
        _: object,
        start: OpStart,
        names: Sequence[Name] | None,
        successors: Sequence[Name] | None,
        properties: DictAttr | None,
        attributes: DictAttr | None,
        signature: Type,
        regions: Sequence[Region] = (),
    ) -> Operation:
        (definition, location, results), names = start, names or ()
        if not isinstance(signature, FunctionType):
            fault = Invalid(f"needs a function type such as (i32) -> i32 after its ':', not {signature}")
            raise fault.about(definition.name, self._at_signature(location))
        if len(names) != len(signature.inputs):
            fault = Invalid(f"has {counted(len(names), 'operand')}, but {counted(len(signature.inputs), 'type')}")
            raise fault.about(definition.name, self._at_signature(location))
        definition, properties, attributes = sort_generic_attributes(definition, properties, attributes)
        scope = self._scope
        op = definition.view(
            definition,
            scope.use_all(names, signature.inputs),
            signature.results,
            properties,
            attributes,
            location,
            regions,
            [scope.labelled(label) for label in successors] if successors else (),
        )
        scope.add(op, results)
        return op

    def _at_signature(self, location: Location) -> Location:
        """The op, or the end of its type where that stands on a later line."""
        end = self._lexer.consumed
        return Location(self._source, end - 1) if "\n" in self._source.text[location.offset : end] else location

    # Custom forms

    def custom_head(self, _: object, start: OpStart, *parsed: Any) -> tuple[OpStart, Draft]:
        definition, location, _ = start
        read_head = builders_of(definition).head
        assert read_head is not None
        try:
            draft = read_head(location, parsed)
        except Invalid as fault:
            raise fault.about(definition.name, location) from None
        self._default_dialects.append((definition.default_dialect,))
        self._entry_arguments = draft.entry_arguments
        return start, draft

    def custom_tail(self, head: tuple[OpStart, Draft], *parsed: Any) -> Operation:
        self._default_dialects.pop()
        self._entry_arguments = ()
        return self.custom_op(None, head[0], *parsed, draft=head[1])

    def custom_op(self, _: object, start: OpStart, *parsed: Any, draft: Draft | None = None) -> Operation:
        (definition, location, results), scope = start, self._scope
        try:
            names, signature, draft = builders_of(definition).rest(location, draft, parsed)
            operand_types, result_types, properties, attributes = signature
            written = draft.regions if draft else _NO_REGIONS
            finish = None if written else definition.finish
            op = definition.view(
                definition,
                scope.use_all(names, operand_types),
                result_types,
                properties,
                attributes,
                location,
                self._regions(definition, written, location) if definition.regions and not finish else (),
                [scope.labelled(label) for label in draft.successors] if draft and draft.successors else (),
            )
            if finish:
                finish(op)
        except Invalid as fault:
            raise fault.about(definition.name, location) from None
        scope.add(op, results)
        return op

    def _regions(self, definition: OpDef, by_name: Mapping[str, list[Region]], location: Location) -> list[Region]:
        """Those that were written get the block and the terminator that custom form may leave out."""
        regions = []
        terminator = self._find(definition.terminator) if definition.terminator else None
        for name, shape in definition.regions.items():
            written = by_name.get(name)
            regions += ([] if shape.repeated else [Region()]) if written is None else written
            for region in written or ():
                if not region.blocks and (terminator or shape.fewest_blocks == shape.most_blocks):
                    region.append(Block())
                last = region.blocks[-1].last if terminator else None
                if terminator and (last is None or not last.definition.traits & Trait.TERMINATOR):
                    inner = [Region([Block()]) for kind in terminator.regions.values() if not kind.repeated] or ()
                    properties = DictAttr(terminator.defaults) if terminator.defaults else EMPTY
                    region.blocks[-1].append(terminator.view(terminator, [], (), properties, EMPTY, location, inner))
        return regions


@functools.lru_cache(maxsize=4096)
def sort_generic_attributes(
    definition: OpDef, written_properties: DictAttr | None, written_attributes: DictAttr | None
) -> tuple[OpDef, DictAttr, DictAttr]:
    """As mlir-opt does: take the op's own from either dictionary, add defaults, and drop properties that it lacks."""
    properties, attributes = written_properties or EMPTY, written_attributes or EMPTY
    if (
        definition.dialect
        and definition.dialect.is_open
        and not properties.entries.keys() <= definition.properties.keys()
    ):
        # An open dialect is only partly defined, so the property may well be real. As an opaque op, it loses nothing.
        definition = opaque_definition(definition.name)
    if definition.traits & Trait.OPAQUE:
        return definition, properties, attributes
    own, others = dict(definition.defaults), {}
    if definition.has_segments:
        own[SEGMENT_SIZES] = DenseArrayAttr([0] * len(definition.operands), I32)
    for is_property, dictionary in ((False, attributes), (True, properties)):
        for name, value in dictionary.items():
            name = SEGMENT_SIZES if name == "operand_segment_sizes" and definition.has_segments else name
            if name in definition.properties:
                own[name] = value
            elif not is_property:
                others[name] = value
    return definition, DictAttr(own), DictAttr(others)
