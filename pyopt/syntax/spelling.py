"""The text of types and attributes within one printed module, with the aliases and resources that it then needs."""

from __future__ import annotations

import functools
import sys
from collections.abc import Mapping
from typing import NamedTuple

from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.attributes import UNIT, DistinctAttr, OpaqueAttr
from pyopt.ir.elements import (
    HEX_ABOVE,
    DenseElementsAttr,
    DenseResourceAttr,
    ElementsAttr,
    Resource,
    SparseElementsAttr,
)
from pyopt.ir.interning import Interned, Show, Type, name_or_quoted, quoted
from pyopt.ir.locations import LocationAttr
from pyopt.ir.types import TupleType
from pyopt.syntax.resources import SECTIONS, ExternalResources
from pyopt.syntax.tokens import HexString

BLOB_MARK = "\x01"
"""Stands on both sides of a blob's number, in place of its text, so that weights are not copied at every level."""
_BLOB_ABOVE = 1 << 16
_LONGEST_PLAIN_TUPLE = 16


class PrintOptions(NamedTuple):
    generic: bool = False
    local_scope: bool = False
    """No aliases: every attribute is spelled where it is used."""
    debug_info: bool = False
    elide_elements_above: int | None = None
    elide_resources_above: int | None = None
    hex_above: int | None = HEX_ABOVE
    """Dense elements are one hexadecimal string if there are more than this many. None is never."""
    unique_names: bool = False
    """Values are numbered through the whole module, as in generic form."""
    names_from_locations: bool = False
    pretty_locations: bool = False
    """Locations in a form for people, which cannot be read back."""


class _Alias(NamedTuple):
    depth: int
    """1 more than that of the deepest alias inside it. Definitions stand in this order, so each precedes its uses."""
    sigil: str
    stem: str
    visit: int
    subject: Interned


class Speller(dict[Interned, str]):
    """Maps a type or attribute to its text. An alias is numbered when it is first asked for."""

    def __init__(self, options: PrintOptions, final_names: dict[Interned, str] | None = None) -> None:
        super().__init__()
        self.options = options
        self.show = self.__getitem__
        self.blobs: list[str] = []
        self.resources: dict[Resource, None] = {}
        self.needed_early: set[Interned] = set()
        """Locations that an attribute uses. Aliases of the others are defined after the module."""
        self._final_names = final_names or {}
        self._aliases: list[_Alias] = []
        self._bodies: dict[Interned, str] = {}
        self._counts: dict[str, int] = {}
        self._depths: dict[Interned, int] = {}
        self._children: dict[Interned, list[Interned]] = {}
        self._trailing: dict[Interned, str] = {}
        self._late: dict[int, Interned] = {}
        self._distinct_numbers: set[int] = set()
        """The blobs that stand for the number of a distinct attribute."""

    def __missing__(self, subject: Interned) -> str:
        text = self[subject] = self._trailing.get(subject) or self._spell(subject)
        if self._children[subject]:
            self._mark_needed_early(subject)
        return text

    def trailing_location(self, location: LocationAttr) -> str:
        """The `loc(...)` after an op."""
        text = self._show_deferred(location)
        if self.options.pretty_locations:
            return self._bodies.get(location, text)
        return text if text.startswith("loc(") else f"loc({text})"

    def argument_location(self, location: LocationAttr) -> str:
        """That of a block argument. mlir-opt defines an alias for it, and then spells it out all the same."""
        text = self[location]
        return self._bodies.get(location, text)

    def _show_deferred(self, subject: Interned) -> str:
        text = self.get(subject) or self._trailing.get(subject)
        if text is None:
            text = self._trailing[subject] = self._spell(subject)
        return text

    def _mark_needed_early(self, subject: Interned) -> None:
        pending = [subject]
        while pending:
            current = pending.pop()
            if current not in self.needed_early:
                self.needed_early.add(current)
                pending += self._children[current]

    def _spell(self, subject: Interned) -> str:
        stem = "" if self.options.local_scope else _alias_stem(subject)
        visit = self._counts.get(stem, 0)
        self._counts[stem] = visit + 1
        children: list[Interned] = []

        def show(child: Interned) -> str:
            text = self._show_deferred(child)
            if self._depths[child]:
                children.append(child)
            return text

        text = self._spell_in_full(subject, show)
        self._children[subject] = children
        depth = max([self._depths[child] for child in children], default=0)
        self._depths[subject] = depth + 1 if depth or stem else 0
        if not stem:
            return text
        sigil = "!" if isinstance(subject, Type) else "#"
        self._aliases.append(_Alias(depth + 1, sigil, stem, visit, subject))
        self._bodies[subject] = text
        return self._final_names.get(subject) or f"{sigil}{stem}{visit or ''}"

    def _spell_in_full(self, subject: Interned, show: Show) -> str:
        if isinstance(subject, DistinctAttr):
            self._distinct_numbers.add(len(self.blobs))
            return subject.spell(show, self.blob(""))
        if isinstance(subject, DenseResourceAttr):
            self.resources[subject.resource] = None
        elif isinstance(subject, ElementsAttr) and self._is_elided(subject):
            return f"dense_resource<__elided__> : {show(subject.type)}"
        elif isinstance(subject, DenseElementsAttr):
            return f"dense<{self._dense_literal(subject)}> : {show(subject.type)}"
        elif isinstance(subject, SparseElementsAttr):
            return subject.spell(show, self.options.hex_above)
        elif isinstance(subject, LocationAttr) and self.options.pretty_locations:
            return subject.spell_pretty(show)
        return subject.spell(show)

    def _dense_literal(self, elements: DenseElementsAttr) -> str:
        hex_above = self.options.hex_above
        if len(elements.hex) <= _BLOB_ABOVE:
            return elements.spell_literal(hex_above)
        if elements.prints_as_stored(hex_above):
            return f'"0x{self.blob(elements.hex)}"'
        return self.blob(elements.spell_literal(hex_above))

    def _is_elided(self, elements: ElementsAttr) -> bool:
        limit = self.options.elide_elements_above
        return limit is not None and elements.type.element_count > limit and not getattr(elements, "is_splat", False)

    def without_new_aliases(self, subject: Interned) -> str:
        """Its text, using only those aliases that the rest of the module turns out to need."""
        if isinstance(subject, AffineMap | IntegerSet):
            self._late[len(self.blobs)] = subject
            return self.blob("")
        if isinstance(subject, DistinctAttr | ElementsAttr | DenseResourceAttr) or not _holds_map(subject):
            return self[subject]
        return subject.spell(self.without_new_aliases)

    def spell_late_ones(self) -> None:
        for index, subject in self._late.items():
            self.blobs[index] = self._show_deferred(subject) if subject in self._bodies else str(subject)

    def with_blobs(self, text: str) -> list[str]:
        """The whole output in pieces. Distinct attributes are numbered only now, in the order in which they stand."""
        pieces, count = text.split(BLOB_MARK), 0
        for at in range(1, len(pieces), 2):
            index = int(pieces[at])
            if index in self._distinct_numbers and not self.blobs[index]:
                self.blobs[index], count = str(count), count + 1
            pieces[at] = self.blobs[index]
        return pieces

    def blob(self, text: str) -> str:
        self.blobs.append(text)
        return f"{BLOB_MARK}{len(self.blobs) - 1}{BLOB_MARK}"

    def corrected_names(self) -> dict[Interned, str] | None:
        """The names in order of definition, where nested aliases make that differ from the order of first use."""
        counts: dict[str, int] = {}
        names: dict[Interned, str] = {}
        is_reordered = False
        for alias in self._in_order():
            number = counts[alias.stem] = counts.get(alias.stem, -1) + 1
            names[alias.subject] = f"{alias.sigil}{alias.stem}{number or ''}"
            is_reordered |= number != alias.visit
        return names if is_reordered else None

    def _in_order(self) -> list[_Alias]:
        return sorted(self._aliases, key=lambda alias: alias[:4])

    def definitions(self, early: bool) -> str:
        """The alias definitions that stand before the module, or those that stand after it."""
        return "".join(
            [
                f"{self._show_deferred(alias.subject)} = {self._bodies[alias.subject]}\n"
                for alias in self._in_order()
                if (alias.subject in self or alias.subject in self.needed_early) == early
            ]
        )

    def resource_section(self, external: ExternalResources) -> str:
        """`{-# ... #-}` with the blobs that were referred to, and the input's external resources."""
        limit = self.options.elide_resources_above
        longest = sys.maxsize if limit is None else limit - len('"0x"')
        blobs = {resource.name: resource.literal for resource in self.resources if resource.literal is not None}
        kept = {name: HexString(hex_) for name, hex_ in blobs.items() if len(hex_) <= longest}
        groups = {(SECTIONS[0], "builtin"): kept, **external} if kept else external
        sections = []
        for section in SECTIONS:
            texts = [self._resource_group(name, entries) for (of, name), entries in groups.items() if of == section]
            sections += [f"  {section}: {{\n" + ",\n".join(texts) + "\n  }"] if texts else []
        # Like mlir-opt, keep the empty frame where every blob is elided.
        return "\n{-#\n" + ",\n".join(sections) + "\n#-}\n" if sections or blobs else ""

    def _resource_group(self, name: str, entries: Mapping[str, bool | str | HexString]) -> str:
        lines = [f"      {name_or_quoted(key)}: {self._resource_value(value)}" for key, value in entries.items()]
        return f"    {name_or_quoted(name)}: {{\n" + ",\n".join(lines) + "\n    }"

    def _resource_value(self, value: bool | str | HexString) -> str:
        if isinstance(value, HexString):
            return f'"0x{self.blob(value.digits)}"'
        return quoted(value) if isinstance(value, str) else str(value).lower()


@functools.lru_cache(maxsize=256)
def _holds_map(subject: Interned) -> bool:
    return "affine_" in str(subject)


def _alias_stem(subject: Interned) -> str:
    match subject:
        case AffineMap():
            return "map"
        case IntegerSet():
            return "set"
        case LocationAttr():
            return "loc"
        case DistinctAttr() if subject.referenced is not UNIT:
            return "distinct"
        case TupleType(members) if len(members) > _LONGEST_PLAIN_TUPLE:
            return "tuple"
        case OpaqueAttr():
            return subject.alias
    return ""
