"""An op in custom form while it is being read: names and types, not yet values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Region
from pyopt.ir.definition import OpDef
from pyopt.ir.locations import Location, LocationAttr, Source
from pyopt.ir.types import Type


class Name(NamedTuple):
    """A `%value`, `^block` or bare word as written, sigil included."""

    text: str
    offset: int


class LocationAlias(NamedTuple):
    """`loc(#name)`, where the alias is defined further down the file."""

    name: Name


class Argument(NamedTuple):
    name: Name
    type: Type
    written_location: LocationAttr | LocationAlias | None = None


class Draft:
    """What the directives of a format fill in. `pyopt.syntax.builders` completes it."""

    __slots__ = (
        "attributes",
        "definition",
        "entry_arguments",
        "offset",
        "operands",
        "regions",
        "source",
        "successors",
        "types",
    )

    def __init__(self, definition: OpDef, source: Source, offset: int) -> None:
        self.definition = definition
        self.source = source
        self.offset = offset
        self.operands: dict[str, Sequence[Name]] = {}
        """By group. A missing group is empty."""
        self.types: dict[str, list[Type]] = {}
        """By group of operands or results. Missing groups are inferred from the definition."""
        self.attributes: dict[str, Attribute] = {}
        """Properties and discardable attributes alike; the definition tells them apart."""
        self.entry_arguments: list[Argument] = []
        """Arguments that the text names ahead of the op's first region. They go to that region's entry block."""
        self.regions: dict[str, list[Region]] = {}
        """By name. A missing region is empty."""
        self.successors: list[Name] = []

    def locate(self, name: Name) -> Location:
        """For `Invalid(..., at=...)`."""
        return Location(self.source, name.offset)
