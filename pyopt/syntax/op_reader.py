"""The actions that build ops, blocks and regions as their rules are reduced."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

from pyopt.ir.attributes import EMPTY, Attribute, DenseArrayAttr, DictAttr
from pyopt.ir.core import SEGMENT_SIZES, Block, Operation, Region
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import Invalid, Note, counted
from pyopt.ir.dialect import Registry
from pyopt.ir.locations import Location, LocationAttr
from pyopt.ir.signature import infer_types
from pyopt.ir.traits import Trait
from pyopt.ir.types import I32, FunctionType, Type
from pyopt.syntax.draft import Argument, Draft, LocationAlias, Name
from pyopt.syntax.format import format_of
from pyopt.syntax.lexer import Lexer
from pyopt.syntax.outlines import Outlines
from pyopt.syntax.repeats import Repeats
from pyopt.syntax.retyping import WrittenTypes
from pyopt.syntax.scope import Scope
from pyopt.syntax.statements import OpStart, Statements

WrittenLocation = LocationAttr | LocationAlias


class _GenericHead(NamedTuple):
    start: OpStart
    operands: list[Name]
    successors: list[Name] | None
    properties: DictAttr | None


class OpReader:
    argument = Argument

    def __init__(
        self, lexer: Lexer, registry: Registry, scope: Scope, repeats: Repeats, outlines: Outlines, starts: Statements
    ) -> None:
        self.awaited_locations: list[tuple[Location, Name]] = []
        """Each `loc(#alias)`. Those aliases may be defined at the end of the file."""
        self._lexer = lexer
        self._source = lexer.source
        self._find = functools.cache(registry.find)
        self._scope = scope
        self._repeats = repeats
        self._outlines = outlines
        self._default_dialects = starts.default_dialects
        self._entry_arguments: Sequence[Argument] = ()
        self._sorted: dict[tuple[OpDef, DictAttr | None, DictAttr | None], tuple[DictAttr, DictAttr]] = {}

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

    def usual_label(self, _: None, label: tuple[Name, Sequence[Argument]]) -> None:
        self.start_block(None, *label)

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

    def generic_head(self, _: None, start: OpStart, *parts: Any) -> _GenericHead:
        # MLIR goes on with the default dialect of the enclosing op, but prints by that of this one.
        self._default_dialects.append((start.definition.default_dialect, self._default_dialects[-1][-1]))
        return _GenericHead(start, *parts)

    def usual_generic_head(self, _: None, parts: tuple[Any, ...]) -> _GenericHead:
        return self.generic_head(None, *parts)

    def generic_op(
        self, head: _GenericHead, regions: list[Region] | None, attributes: DictAttr | None, signature: Type
    ) -> Operation:
        self._default_dialects.pop()
        start, names, successors, properties = head
        definition, location = start.definition, Location(self._source, start.offset)
        if not isinstance(signature, FunctionType):
            fault = Invalid(f"needs a function type such as (i32) -> i32 after its ':', not {signature}")
            raise fault.about(definition.name, self._at_signature(start))
        if len(names) != len(signature.inputs):
            fault = Invalid(f"has {counted(len(names), 'operand')}, but {counted(len(signature.inputs), 'type')}")
            raise fault.about(definition.name, self._at_signature(start))
        key = (definition, properties, attributes)
        if key not in self._sorted:
            self._sorted[key] = _sort_generic_attributes(definition, properties or EMPTY, attributes or EMPTY)
        op = definition.view(
            definition,
            list(map(self._scope.use, names, signature.inputs)),
            signature.results,
            *self._sorted[key],
            location,
            regions or (),
            [self._scope.labelled(label) for label in successors] if successors else (),
        )
        self._add(op, start)
        return op

    def _at_signature(self, start: OpStart) -> Location:
        """The op, or the end of its type where that stands on a later line."""
        end = self._lexer.consumed
        return Location(self._source, end - 1 if "\n" in self._source.text[start.offset : end] else start.offset)

    # Custom forms

    def custom_head(self, _: None, start: OpStart, *parsed: Any) -> tuple[OpStart, Draft]:
        self._outlines.learn(start.offset, parsed)
        return self.outlined_head(None, (start, parsed))

    def outlined_head(self, _: None, head: tuple[OpStart, Sequence[Any]]) -> tuple[OpStart, Draft]:
        start, parsed = head
        draft = Draft(start.definition, self._source, start.offset)
        try:
            format_of(start.definition).head.read(draft, parsed)
        except Invalid as fault:
            raise fault.about(start.definition.name, Location(self._source, start.offset)) from None
        self._default_dialects.append((start.definition.default_dialect,))
        self._entry_arguments = draft.entry_arguments
        return start, draft

    def custom_op(self, _: None, start: OpStart, *parsed: Any) -> Operation:
        return self.custom_tail(self.custom_head(None, start, *parsed))

    def outlined_op(self, _: None, head: tuple[OpStart, Sequence[Any]]) -> Operation:
        return self.custom_tail(self.outlined_head(None, head))

    def custom_tail(self, head: tuple[OpStart, Draft], *parsed: Any) -> Operation:
        self._default_dialects.pop()
        self._entry_arguments = ()
        start, draft = head
        definition, location = start.definition, Location(self._source, start.offset)
        try:
            format_of(definition).tail.read(draft, parsed)
            written = None if start.text is None or definition.regions else dict(draft.types)
            op = self._from_draft(draft, location)
        except Invalid as fault:
            raise fault.about(definition.name, location) from None
        self._add(op, start, written)
        return op

    def _from_draft(self, draft: Draft, location: Location) -> Operation:
        definition, types = draft.definition, draft.types
        counts = {group: len(draft.operands.get(group, ())) for group in definition.operands}
        properties = dict(definition.defaults)
        attributes: dict[str, Attribute] = {}
        for name, value in draft.attributes.items():
            (properties if name in definition.properties else attributes)[name] = value
        if definition.has_segments:
            properties[SEGMENT_SIZES] = DenseArrayAttr(counts.values(), I32)
        infer_types(definition, types, counts, properties)
        names: list[Name] = []
        operand_types: list[Type] = []
        for group, count in counts.items():
            if count != len(types[group]):
                raise Invalid(f"has {counted(count, 'value')} as '{group}', but {counted(len(types[group]), 'type')}")
            names += draft.operands.get(group, ())
            operand_types += types[group]
        is_bare = definition.finish is not None and not draft.regions
        op = definition.view(
            definition,
            list(map(self._scope.use, names, operand_types)),
            [type_ for group in definition.results for type_ in types[group]],
            DictAttr(properties) if properties else EMPTY,
            DictAttr(attributes) if attributes else EMPTY,
            location,
            () if is_bare or not definition.regions else self._regions(draft, location),
            [self._scope.labelled(label) for label in draft.successors] if draft.successors else (),
        )
        if is_bare and definition.finish is not None:
            definition.finish(op)
        return op

    def _regions(self, draft: Draft, location: Location) -> list[Region]:
        """Those that were written get the block and the terminator that custom form may leave out."""
        definition, regions = draft.definition, []
        terminator = self._find(definition.terminator) if definition.terminator else None
        for name, shape in definition.regions.items():
            written = draft.regions.get(name)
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

    def _add(self, op: Operation, start: OpStart, written: WrittenTypes | None = None) -> None:
        self._scope.current_block().append(op)
        if start.results:
            self._scope.define_results(op, start.results)
        if start.text is not None:
            self._repeats.learn(start.text, op, len(start.results), written)


def _sort_generic_attributes(
    definition: OpDef, properties: DictAttr, attributes: DictAttr
) -> tuple[DictAttr, DictAttr]:
    """As mlir-opt does: take the op's own from either dictionary, add defaults, and drop properties that it lacks."""
    if definition.traits & Trait.OPAQUE:
        return properties, attributes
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
    return DictAttr(own), DictAttr(others)
