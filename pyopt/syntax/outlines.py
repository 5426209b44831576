"""A shortcut past the parser, for custom ops that differ from an earlier one only in names and shaped types.

An op's text up to its first region, with those taken out, is its outline. The grammar gives the same nest of values
for every op of one outline, so that nest is remembered with holes in it, and later ops only fill the holes.
`known_lines` is faster still, but needs the types to be the same too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from operator import itemgetter
from typing import Any, NamedTuple

from pyopt.ir.types import Type
from pyopt.syntax.draft import Name
from pyopt.syntax.lexer import Lexer
from pyopt.syntax.tokens import FOLLOWER, LONGEST_LINE, VALUE, WORD, SymbolName, pattern

_MOST_LINES = 4
_split_at_holes = pattern(rf"({VALUE}|@{WORD}|tensor<[^<>]*+>|memref<[^<>]*+>|vector<[^<>]*+>)").split

Filler = Callable[[Sequence[Any]], Any]
"""From the values of the holes to one value of the nest."""


class _Text(NamedTuple):
    outline: object
    holes: list[str]
    offsets: list[int]
    start: int
    end: int


class Outlines:
    def __init__(self, lexer: Lexer) -> None:
        self._lexer = lexer
        self._fillers: dict[object, Filler | None] = {}
        """None for an outline that has been met once: learning it costs more than reading it, and may not pay."""
        self._unknown: _Text | None = None

    def read(self, start: int, has_region: bool) -> tuple[Sequence[Any], int] | None:
        """The values of the op's rule, or of its head, and where that ends. `start` is the offset of its name."""
        lexer, end = self._lexer, self._extent(start, has_region)
        self._unknown = None
        if end is None:
            return None
        parts = _split_at_holes(lexer.text[start:end])
        holes, offsets = parts[1::2], list(accumulate(map(len, parts), initial=start))[1::2]
        outline = (*parts[::2], *map(itemgetter(0), holes))
        filler = self._fillers.get(outline)
        if filler is None:
            if outline in self._fillers:
                self._unknown = _Text(outline, holes, offsets, start, end)
            self._fillers[outline] = None
            return None
        values: list[Any] = []
        for hole, offset in zip(holes, offsets, strict=False):
            if hole[0] == "%":
                values.append(Name(hole, offset))
                lexer.value_count += 1
            elif hole[0] == "@":
                values.append(hole[1:])
            else:
                type_, after = lexer.whole("$TYPE", offset)
                if after != offset + len(hole):
                    return None
                values.append(type_)
        return filler(values), end

    def _extent(self, start: int, has_region: bool) -> int | None:
        """Where the op, or its head, ends if it is laid out in the usual way."""
        lexer, end = self._lexer, start
        for _ in range(_MOST_LINES):
            end = lexer.text.find("\n", end + 1, start + LONGEST_LINE)
            if not 0 <= end <= lexer.end:
                break
            brace = lexer.text.rfind("{", end - 2, end)
            if brace >= 0 and lexer.text[brace + 1] in "\r\n":
                return brace if has_region and not lexer.starts_dictionary(brace) else None
            if FOLLOWER.match(lexer.text, end, lexer.end):
                return None if has_region else end
        return None

    def learn(self, start: int, parsed: Sequence[Any]) -> None:
        """Remember what the grammar gave for the op, or the head, that has just been reduced."""
        text, lexer = self._unknown, self._lexer
        self._unknown = None
        if text is None or text.start != start or not lexer.has_consumed_all_before(text.end):
            return
        # Each hole must have been a token of its own, and not a part of a string or of an attribute.
        places = {offset: place for place, offset in enumerate(text.offsets[: len(text.holes)])}
        tokens = [offset for offset in lexer.variable_tokens if start <= offset < text.end]
        if places.keys() <= set(tokens) and _count_variables(parsed) == len(tokens):
            self._fillers[text.outline] = _filler(list(parsed), iter([places.get(offset) for offset in tokens]))


def _is_variable(value: object) -> bool:
    """Whether it came from a VALUE, TYPE or SYMBOL token."""
    return isinstance(value, Type | SymbolName) or (isinstance(value, Name) and value.text.startswith("%"))


def _count_variables(value: object) -> int:
    if _is_variable(value):
        return 1
    return sum([_count_variables(item) for item in value]) if isinstance(value, list | tuple) else 0


def _filler(value: Any, places: Iterator[int | None]) -> Filler:
    """Variables stand in the nest in the order of their tokens. `places` has the hole of each, where it has one."""
    if _is_variable(value) and (place := next(places)) is not None:
        return itemgetter(place)
    if isinstance(value, list) and not any(isinstance(item, list | tuple | Type | SymbolName) for item in value):
        kept = tuple(value)
        return lambda _: list(kept)
    if isinstance(value, Name) or not isinstance(value, list | tuple):
        return lambda _: value
    parts = [_filler(item, places) for item in value]
    if isinstance(value, list):
        return lambda holes: [part(holes) for part in parts]
    kind = type(value)
    return lambda holes: tuple.__new__(kind, [part(holes) for part in parts])
