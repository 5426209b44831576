"""The text of types and attributes within one printed module, with the aliases and resources that it then needs."""

from __future__ import annotations

import functools
from typing import NamedTuple

from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.attributes import UNIT, DistinctAttr, OpaqueAttr
from pyopt.ir.elements import DenseElementsAttr, DenseResourceAttr, ElementsAttr, Resource
from pyopt.ir.interning import Interned, Show, Type, name_or_quoted
from pyopt.ir.locations import LocationAttr
from pyopt.ir.types import TupleType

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
        return text if text.startswith("loc(") else f"loc({text})"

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
        elif isinstance(subject, DenseElementsAttr) and len(subject.hex) > _BLOB_ABOVE:
            literal = (
                f'"0x{self.blob(subject.hex)}"' if subject.prints_as_stored else self.blob(subject.spell_literal())
            )
            return f"dense<{literal}> : {show(subject.type)}"
        return subject.spell(show)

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

    def resource_section(self, external: str) -> str:
        """`{-# ... #-}` with the blobs that were referred to, and the text of the input's external resources."""
        limit = self.options.elide_resources_above
        entries = [
            f'      {name_or_quoted(resource.name)}: "0x{self.blob(resource.literal)}"'
            for resource in self.resources
            if resource.literal is not None and (limit is None or len(resource.literal) + len('"0x"') <= limit)
        ]
        sections = (
            ["  dialect_resources: {\n    builtin: {\n" + ",\n".join(entries) + "\n    }\n  }"] if entries else []
        )
        sections += [external] if external else []
        # Like mlir-opt, keep the empty frame where every blob is elided.
        has_frame = sections or any(resource.literal is not None for resource in self.resources)
        return "\n{-#\n" + ",\n".join(sections) + "\n#-}\n" if has_frame else ""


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
