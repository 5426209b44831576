"""Reads a bytecode file: its sections, the tables in them, and then its ops."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from pyopt.bytecode.decoding import Decoder, Entry, Tables
from pyopt.bytecode.layout import NEWEST, ResourceKind, Section, Version
from pyopt.bytecode.op_reader import OpName, OpReader
from pyopt.bytecode.stream import Corrupt, Cursor, hex_of, text_of
from pyopt.ir.diagnostics import DiagnosticError, Invalid
from pyopt.ir.dialect import Registry
from pyopt.ir.elements import Resource
from pyopt.ir.interning import Interned
from pyopt.ir.limits import room_to_recurse
from pyopt.ir.locations import Bytecode, FileLoc, Location
from pyopt.syntax import parser
from pyopt.syntax.resources import SECTIONS
from pyopt.syntax.tokens import HexString

_REQUIRED: Final = (Section.STRINGS, Section.DIALECTS, Section.ENTRIES, Section.ENTRY_SIZES, Section.OPS)


def read_bytecode(
    source: Bytecode, registry: Registry, *, implicit_module: bool = True, allow_unknown_ops: bool = False
) -> parser.Parsed:
    """Raises DiagnosticError. The result is not verified yet."""
    file = Location(None, 0, FileLoc(source.name, 0, 0))
    try:
        with room_to_recurse():
            contents = _File(memoryview(source.data), registry, allow_unknown_ops)
            top_level = contents.op_reader().top_level(contents.sections[Section.OPS])
    except Invalid as fault:
        raise DiagnosticError(file, fault.message) from None
    return parser.Parsed(parser.root_of(top_level, registry, file, implicit_module), contents.external)


class _File:
    def __init__(self, data: memoryview, registry: Registry, allow_unknown_ops: bool) -> None:
        self._registry = registry
        self._allow_unknown_ops = allow_unknown_ops
        self._size = len(data)
        cursor = Cursor(data, len(Bytecode.MAGIC), len(data))
        self._version = cursor.number()
        if self._version > NEWEST:
            raise Invalid(
                f"this is bytecode of version {self._version}, which is newer than MLIR 22's version {NEWEST}"
            )
        while cursor.byte():  # The name of the tool that wrote it.
            pass
        self.sections = _sections(cursor)
        self._strings = _strings(self.sections[Section.STRINGS])
        self._dialects: list[str] = []
        self._op_names = self._read_names(self.sections[Section.DIALECTS])
        self._named: dict[str, Resource] = {}
        self._resources: list[Resource | None] = []
        self.external: dict[tuple[str, str], dict[str, bool | str | HexString]] = {}
        if Section.RESOURCE_SIZES in self.sections and Section.RESOURCES in self.sections:
            self._read_resources(self.sections[Section.RESOURCE_SIZES], self.sections[Section.RESOURCES])

    def op_reader(self) -> OpReader:
        sizes, contents = self.sections[Section.ENTRY_SIZES], self.sections[Section.ENTRIES]
        attribute_count, type_count, entries = sizes.number(), sizes.number(), []
        for dialect in self._grouped(sizes):
            size, is_encoded = sizes.flagged()
            entries.append(Entry(dialect, is_encoded, contents.part(size)))
        if len(entries) != attribute_count + type_count:
            raise Corrupt("its table of attributes and types is not as long as it says")
        tables = Tables(self._strings, entries[:attribute_count], entries[attribute_count:], self._resources)
        stored = self.sections.get(Section.PROPERTIES)
        properties = stored.listed(lambda: stored.part(stored.number())) if stored and not stored.is_done else []
        decoder = Decoder(tables, self._size, self._parse)
        return OpReader(self._version, decoder, self._op_names, properties, self._registry, self._allow_unknown_ops)

    def _parse(self, text: str, is_type: bool) -> Interned:
        try:
            return parser.parse_alone(text, is_type, self._registry, self._named, self._allow_unknown_ops)
        except DiagnosticError as error:
            raise Invalid(f"cannot read '{text[:200]}' in the bytecode: {error.diagnostic.message}") from None

    def _grouped(self, cursor: Cursor) -> Iterator[str]:
        """The rest of `cursor` holds items in groups by dialect. Gives the dialect before each item is read."""
        while not cursor.is_done:
            dialect = cursor.pick(self._dialects, "dialect")
            for _ in range(cursor.number()):
                yield dialect

    def _read_names(self, cursor: Cursor) -> list[OpName]:
        def flagged_name(since: Version) -> tuple[str, bool]:
            index, flag = cursor.flagged() if self._version >= since else (cursor.number(), False)
            return cursor.pick(self._strings, "string", index), flag

        for _ in range(cursor.number()):
            name, has_version = flagged_name(Version.DIALECT_VERSIONS)
            self._dialects.append(name)
            if has_version:
                cursor.section()
        if self._version >= Version.OPTIONAL_LOCATIONS:
            cursor.number()  # How many op names follow.
        return [OpName(dialect, *flagged_name(Version.PROPERTIES)) for dialect in self._grouped(cursor)]

    def _read_resources(self, sizes: Cursor, contents: Cursor) -> None:
        own_section, external_section = SECTIONS

        for _ in range(sizes.number()):
            self._read_group((external_section, sizes.pick(self._strings, "owner of resources")), sizes, contents)
        while not sizes.is_done:
            group = own_section, sizes.pick(self._dialects, "owner of resources")
            self._resources += self._read_group(group, sizes, contents)

    def _read_group(self, group: tuple[str, str], sizes: Cursor, contents: Cursor) -> list[Resource | None]:
        """Gives an item for each resource, which is None unless it is the builtin dialect's."""
        found: list[Resource | None] = []
        for _ in range(sizes.number()):
            name, part = sizes.pick(self._strings, "string"), contents.part(sizes.number())
            value, resource = self._resource_value(sizes.byte(), part), None
            if group == (SECTIONS[0], "builtin"):
                resource = self._named.setdefault(name, Resource(name))
                resource.literal = value.digits if isinstance(value, HexString) else None
            elif value is not None:
                self.external.setdefault(group, {})[name] = value
            found.append(resource)
        return found

    def _resource_value(self, kind: int, cursor: Cursor) -> bool | str | HexString | None:
        """None for a resource that is only declared."""
        if cursor.is_done:
            return None
        if kind == ResourceKind.BOOLEAN:
            return bool(cursor.byte())
        if kind == ResourceKind.STRING:
            return cursor.pick(self._strings, "string")
        alignment, size = cursor.number(), cursor.number()
        cursor.align(alignment)
        return HexString(hex_of(cursor.take(size), alignment.to_bytes(4, "little").hex().upper()))


def _sections(cursor: Cursor) -> dict[int, Cursor]:
    sections: dict[int, Cursor] = {}
    while not cursor.is_done:
        kind, contents = cursor.section()
        if kind in sections or kind > max(Section):
            raise Corrupt(f"section {kind} is not known, or stands twice")
        sections[kind] = contents
    for kind in _REQUIRED:
        if kind not in sections:
            raise Invalid(f"the bytecode is cut short or corrupt: it lacks its section of {kind.name.lower()}")
    return sections


def _strings(cursor: Cursor) -> list[str]:
    """The sizes are listed from the last string to the first, and count the NUL that ends each."""
    return [text_of(cursor.take(size)[:-1]) for size in reversed(cursor.listed(cursor.number))]
