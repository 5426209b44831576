"""Where an op came from: its place in the text that was read, and the `loc(...)` written there, if any."""

from __future__ import annotations

import bisect
import functools
import re
from collections.abc import Iterable
from typing import Final, Self

from pyopt.ir.interning import Attribute, Show, intern, quoted


class Source:
    """One input text. Lines and columns are worked out on demand, since most runs never need them."""

    __slots__ = ("_line_starts", "name", "text")

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text
        self._line_starts: list[int] = []

    def line_and_column(self, offset: int) -> tuple[int, int]:
        """Both count from 1."""
        if not self._line_starts:
            self._line_starts = [0, *(found.end() for found in re.finditer("\n", self.text))]
        line = bisect.bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1


class Bytecode(Source):
    """An input that is not text. Its ops have only the locations that are stored with them."""

    __slots__ = ("data",)
    MAGIC: Final = b"ML\xefR"

    def __init__(self, name: str, data: bytes | bytearray) -> None:
        super().__init__(name, "")
        self.data = data


def source_of(name: str, data: bytes | bytearray) -> Source:
    if data.startswith(Bytecode.MAGIC):
        return Bytecode(name, data)
    return Source(name, data.decode("utf-8-sig", "surrogateescape"))


class Location:
    __slots__ = ("offset", "source", "written")

    def __init__(self, source: Source | None, offset: int, written: LocationAttr | None = None) -> None:
        self.source = source
        self.offset = offset
        self.written = written

    def as_attribute(self) -> LocationAttr:
        """What `--mlir-print-debuginfo` shows."""
        if self.written is not None:
            return self.written
        if self.source is None:
            return UnknownLoc()
        return FileLoc(self.source.name, *self.source.line_and_column(self.offset))

    @property
    def place(self) -> tuple[str, int, int] | None:
        """Its file, line and column in the text. For an op from bytecode, the first ones that are stored with it."""
        if self.source is not None:
            return self.source.name, *self.source.line_and_column(self.offset)
        written = self.written
        while written is not None and not isinstance(written, FileLoc):
            written = written.first_part()
        return None if written is None else (written.file, written.line, written.column)

    @property
    def file(self) -> str:
        """The name of the text that was read."""
        return (self.place or _NO_PLACE)[0]

    @property
    def line(self) -> int:
        """It counts from 1, as `column` does. Both are 0 for an op that came from no text."""
        return (self.place or _NO_PLACE)[1]

    @property
    def column(self) -> int:
        return (self.place or _NO_PLACE)[2]

    def __str__(self) -> str:
        return ":".join(map(str, self.place or _NO_PLACE))


_NO_PLACE: Final = ("<unknown>", 0, 0)
NOWHERE: Final = Location(None, 0)


class LocationAttr(Attribute):
    __slots__ = ()

    def spell(self, show: Show) -> str:
        return f"loc({self.spell_inner(show)})"

    def spell_inner(self, show: Show) -> str:
        """Its text without the `loc(` and `)`."""
        raise NotImplementedError

    def spell_pretty(self, show: Show) -> str:
        """Its text for `--mlir-pretty-debuginfo`."""
        raise NotImplementedError

    def first_name(self) -> str | None:
        """That of the first NameLoc in it."""
        return None

    def first_part(self) -> LocationAttr | None:
        return None


def _spell_nested(location: LocationAttr, show: Show) -> str:
    text = show(location)
    return text[4:-1] if text.startswith("loc(") else text


class UnknownLoc(LocationAttr):
    __slots__ = __match_args__ = ()

    def __new__(cls) -> Self:
        return intern(cls)

    def spell_inner(self, show: Show) -> str:
        return "unknown"

    def spell_pretty(self, show: Show) -> str:
        return "[unknown]"


class FileLoc(LocationAttr):
    __slots__ = __match_args__ = ("file", "line", "column", "end_line", "end_column")
    file: str
    line: int
    column: int
    end_line: int
    end_column: int

    def __new__(
        cls, file: str, line: int, column: int = 0, end_line: int | None = None, end_column: int | None = None
    ) -> Self:
        end = (line if end_line is None else end_line, column if end_column is None else end_column)
        return intern(cls, file, line, column, *end)

    def spell_inner(self, show: Show) -> str:
        return self._spell_with(quoted(self.file))

    def spell_pretty(self, show: Show) -> str:
        return self._spell_with(self.file if self.file.isprintable() else quoted(self.file)[1:-1])

    def _spell_with(self, file: str) -> str:
        start = f"{file}:{self.line}:{self.column}"
        if self.end_line != self.line:
            return f"{start} to {self.end_line}:{self.end_column}"
        return start if self.end_column == self.column else f"{start} to :{self.end_column}"


class NameLoc(LocationAttr):
    __slots__ = __match_args__ = ("name", "child")
    name: str
    child: LocationAttr

    def __new__(cls, name: str, child: LocationAttr) -> Self:
        return intern(cls, name, child)

    def spell_inner(self, show: Show) -> str:
        child = "" if isinstance(self.child, UnknownLoc) else f"({_spell_nested(self.child, show)})"
        return quoted(self.name) + child

    def spell_pretty(self, show: Show) -> str:
        return quoted(self.name) + ("" if isinstance(self.child, UnknownLoc) else f"({show(self.child)})")

    def first_name(self) -> str | None:
        return self.name

    def first_part(self) -> LocationAttr | None:
        return self.child


class CallSiteLoc(LocationAttr):
    __slots__ = __match_args__ = ("callee", "caller")
    callee: LocationAttr
    caller: LocationAttr

    def __new__(cls, callee: LocationAttr, caller: LocationAttr) -> Self:
        return intern(cls, callee, caller)

    def spell_inner(self, show: Show) -> str:
        return f"callsite({_spell_nested(self.callee, show)} at {_spell_nested(self.caller, show)})"

    def spell_pretty(self, show: Show) -> str:
        gap = "" if isinstance(self.callee, NameLoc) and isinstance(self.caller, FileLoc) else "\n"
        return f"{show(self.callee)}{gap} at {show(self.caller)}"

    def first_name(self) -> str | None:
        return _first_name(self.callee, self.caller)

    def first_part(self) -> LocationAttr | None:
        return self.callee


class FusedLoc(LocationAttr):
    """Made by `fuse_locations`."""

    __slots__ = __match_args__ = ("parts", "metadata")
    parts: tuple[LocationAttr, ...]
    metadata: Attribute | None

    def __new__(cls, parts: Iterable[LocationAttr], metadata: Attribute | None) -> Self:
        return intern(cls, tuple(parts), metadata)

    def spell_inner(self, show: Show) -> str:
        metadata = "" if self.metadata is None else f"<{show(self.metadata)}>"
        return f"fused{metadata}[{', '.join([_spell_nested(part, show) for part in self.parts])}]"

    def spell_pretty(self, show: Show) -> str:
        metadata = "" if self.metadata is None else f"<{show(self.metadata)}>"
        return f"{metadata}[{', '.join([show(part) for part in self.parts])}]"

    def first_name(self) -> str | None:
        return _first_name(*self.parts, self.metadata)

    def first_part(self) -> LocationAttr | None:
        return next(iter(self.parts), None)


@functools.lru_cache(maxsize=4096)  # Aliases can make one location a part of another along very many paths.
def _first_name(*parts: Attribute | None) -> str | None:
    for part in parts:
        if isinstance(part, LocationAttr) and (name := part.first_name()) is not None:
            return name
    return None


def fuse_locations(locations: Iterable[LocationAttr], metadata: Attribute | None = None) -> LocationAttr:
    """One location for several, without repeats, unknown parts or needless nesting."""
    parts: dict[LocationAttr, None] = {}
    for location in locations:
        if isinstance(location, FusedLoc) and location.metadata is metadata:
            parts.update(dict.fromkeys(location.parts))
        elif not isinstance(location, UnknownLoc):
            parts[location] = None
    kept = list(parts) or [UnknownLoc()]
    return kept[0] if len(kept) == 1 and metadata is None else FusedLoc(kept, metadata)
