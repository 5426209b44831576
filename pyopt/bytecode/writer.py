"""Writes verified IR as bytecode of the newest version that MLIR 22 has."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import groupby
from typing import Final

from pyopt.bytecode import layout
from pyopt.bytecode.encoding import Encoder
from pyopt.bytecode.layout import NEWEST, ResourceKind, Section
from pyopt.bytecode.properties import layout_of, write_properties
from pyopt.bytecode.stream import Emitter, bytes_of
from pyopt.ir.attributes import DictAttr
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import DiagnosticError, Invalid
from pyopt.ir.dialect import UPSTREAM_DIALECTS
from pyopt.ir.limits import room_to_recurse
from pyopt.ir.locations import Bytecode, UnknownLoc
from pyopt.ir.traits import Trait
from pyopt.syntax.resources import SECTIONS, ExternalResources, blob_digits
from pyopt.syntax.tokens import HexString
from pyopt.version import __version__

MAX_ALIGNMENT: Final = 4096
"""A file is mapped at the start of a page, so no greater alignment could be kept."""


def write_bytecode(root: Operation, external: ExternalResources | None = None) -> list[bytes | bytearray | memoryview]:
    """The file in pieces. Raises DiagnosticError for an op that cannot be stored."""
    if root.results:
        raise DiagnosticError(root.location, "the outermost op of a bytecode file cannot have results")
    with room_to_recurse():
        return _Writer().file(root, external or {}).finished()


class _Writer:
    def __init__(self) -> None:
        self._encoder = Encoder()
        self._dialects = {"builtin": 0}
        self._op_names: dict[OpDef, int] = {}
        self._properties: dict[tuple[OpDef, DictAttr], int] = {}
        self._stored_properties = Emitter()
        self._values: dict[Value, int] = {}
        self._blocks: dict[Block, int] = {}
        self._alignment = 1

    def file(self, root: Operation, external: ExternalResources) -> Emitter:
        # Each of these adds to the tables of those after it.
        ops = Emitter()
        ops.flagged(1, False)
        self._op(ops, root, 0)
        resource_sizes, resources = self._resources(external)
        names = self._names()
        entry_sizes, entries = self._entries()

        properties, out = Emitter(), Emitter()
        properties.number(len(self._properties))
        properties.append(self._stored_properties)
        out.raw(Bytecode.MAGIC)
        out.number(NEWEST)
        out.raw(f"pyopt{__version__}\0".encode())
        out.section(Section.DIALECTS, names)
        out.section(Section.ENTRY_SIZES, entry_sizes)
        out.section(Section.ENTRIES, entries)
        out.section(Section.OPS, ops)
        out.section(Section.RESOURCE_SIZES, resource_sizes)
        out.section(Section.RESOURCES, resources, self._alignment)
        out.section(Section.STRINGS, self._strings())
        out.section(Section.PROPERTIES, properties)
        return out

    # Ops

    def _op(self, out: Emitter, op: Operation, value_count: int) -> None:
        """`value_count` values are numbered in the regions around it."""
        encoder, definition = self._encoder, op.definition
        attributes = op.attributes if definition.generic_attributes is None else definition.generic_attributes(op)
        properties = self._number_of_properties(op)
        out.number(self._op_names.setdefault(definition, len(self._op_names)))
        out.byte(
            layout.HAS_ATTRIBUTES * bool(attributes.entries)
            | layout.HAS_PROPERTIES * (properties is not None)
            | layout.HAS_RESULTS * bool(op.results)
            | layout.HAS_OPERANDS * bool(op.operands)
            | layout.HAS_SUCCESSORS * bool(op.successors)
            | layout.HAS_REGIONS * bool(op.regions)
        )
        out.number(encoder.attribute(op.location.as_attribute()))
        if attributes.entries:
            out.number(encoder.attribute(attributes))
        if properties is not None:
            out.number(properties)
        if op.results:
            out.listed([encoder.type(result.type) for result in op.results])
        if op.operands:
            out.listed([self._values[operand] for operand in op.operands])
        if op.successors:
            out.listed([self._blocks[successor] for successor in op.successors])
        if op.regions:
            is_isolated = op.has(Trait.ISOLATED)
            out.flagged(len(op.regions), is_isolated)
            inner = Emitter() if is_isolated else out
            for region in op.regions:
                self._region(inner, region, 0 if is_isolated else value_count)
            if is_isolated:
                out.section(Section.OPS, inner)

    def _region(self, out: Emitter, region: Region, first: int) -> None:
        out.number(len(region.blocks))
        values: list[Value] = []
        for number, block in enumerate(region.blocks):
            self._blocks[block] = number
            values += [*block.arguments, *(result for op in block for result in op.results)]
        self._values.update({value: first + at for at, value in enumerate(values)})
        if region.blocks:
            out.number(len(values))
        for block in region.blocks:
            ops = list(block)
            out.flagged(len(ops), bool(block.arguments))
            if block.arguments:
                self._arguments(out, block)
            for op in ops:
                self._op(out, op, first + len(values))

    def _arguments(self, out: Emitter, block: Block) -> None:
        out.number(len(block.arguments))
        for argument in block.arguments:
            location = argument.location.as_attribute()
            out.flagged(self._encoder.type(argument.type), has_location := location is not UnknownLoc())
            if has_location:
                out.number(self._encoder.attribute(location))
        out.byte(0)  # No order of uses follows.

    def _number_of_properties(self, op: Operation) -> int | None:
        definition, properties = key = op.definition, op.properties
        if not (layout_of(definition, NEWEST) if _is_registered(definition) else properties.entries):
            return None
        if key not in self._properties:
            out = Emitter()
            if _is_registered(definition):
                write_properties(out, definition, properties, self._encoder.attribute)
            elif definition.name.partition(".")[0] in UPSTREAM_DIALECTS:
                reason = "pyopt does not know how MLIR stores its properties; print text, and pipe it through mlir-opt"
                raise DiagnosticError(op.location, f"'{op.name}' op cannot be written as bytecode: {reason}")
            else:
                out.number(self._encoder.attribute(properties))
            self._stored_properties.number(out.size)
            self._stored_properties.append(out)
            self._properties[key] = len(self._properties)
        return self._properties[key]

    # Tables

    def _dialect(self, name: str) -> int:
        return self._dialects.setdefault(name, len(self._dialects))

    def _names(self) -> Emitter:
        string, groups, out = self._encoder.string, Emitter(), Emitter()
        for dialect, run in groupby(self._op_names, lambda definition: definition.name.partition(".")[0]):
            definitions = list(run)
            groups.numbers(self._dialect(dialect), len(definitions))
            for definition in definitions:
                groups.flagged(string(definition.name.partition(".")[2]), _is_registered(definition))
        out.number(len(self._dialects))
        for dialect in self._dialects:
            out.flagged(string(dialect), False)
        out.number(len(self._op_names))
        out.append(groups)
        return out

    def _entries(self) -> tuple[Emitter, Emitter]:
        sizes, contents, tables = Emitter(), Emitter(), (self._encoder.attributes, self._encoder.types)
        sizes.numbers(*map(len, tables))
        for table in filter(None, tables):
            # A reader looks at the dialect only for an entry that is not text.
            sizes.numbers(self._dialect("builtin"), len(table))
            for entry in table:
                sizes.flagged(entry.contents.size, not entry.is_text)
                contents.append(entry.contents)
        return sizes, contents

    def _strings(self) -> Emitter:
        out, strings = Emitter(), [bytes_of(text) + b"\0" for text in self._encoder.strings]
        out.listed([len(string) for string in reversed(strings)])
        for string in strings:
            out.raw(string)
        return out

    def _resources(self, external: ExternalResources) -> tuple[Emitter, Emitter]:
        sizes, contents, string = Emitter(), Emitter(), self._encoder.string
        own_section, external_section = SECTIONS

        def group(owner: int, entries: Mapping[str, bool | str | HexString | None]) -> None:
            sizes.numbers(owner, len(entries))
            for name, value in entries.items():
                start = contents.size
                kind = self._resource_value(contents, value)
                sizes.numbers(string(name), contents.size - start)
                sizes.byte(kind)

        groups = {
            section: [(name, each) for (of, name), each in external.items() if of == section] for section in SECTIONS
        }
        sizes.number(len(groups[external_section]))
        for name, entries in groups[external_section]:
            group(string(name), entries)
        if own := {each.name: each.literal and HexString(each.literal) for each in self._encoder.resources}:
            group(self._dialect("builtin"), own)
        for name, entries in groups[own_section]:
            group(self._dialect(name), entries)
        return sizes, contents

    def _resource_value(self, out: Emitter, value: bool | str | HexString | None) -> ResourceKind:
        if isinstance(value, bool):
            out.byte(value)
            return ResourceKind.BOOLEAN
        if isinstance(value, HexString) and not _is_blob(value):
            value = f"0x{value.digits}"
        if isinstance(value, str):
            out.number(self._encoder.string(value))
            return ResourceKind.STRING
        if value is not None:
            blob = memoryview(bytes.fromhex(value.digits))
            alignment = min(max(int.from_bytes(blob[:4], "little"), 1), MAX_ALIGNMENT)
            self._alignment = max(self._alignment, alignment)
            out.numbers(alignment, len(blob) - 4)
            out.align(alignment)
            out.raw(blob[4:])
        return ResourceKind.BLOB


def _is_blob(string: HexString) -> bool:
    """The resources of other tools are kept unchecked, so one may be a string that only starts like a blob."""
    try:
        blob_digits(string)
    except Invalid:
        return False
    return True


def _is_registered(definition: OpDef) -> bool:
    """Whether both pyopt and MLIR know the op. A plugin's is stored as one that nobody knows, with its names."""
    return definition.dialect is not None and definition.dialect.name in UPSTREAM_DIALECTS
