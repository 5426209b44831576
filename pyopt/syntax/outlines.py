"""A shortcut past the parser, for custom ops that differ from an earlier one only in names and shaped types.

An op's text up to its first region, with those taken out, is its outline. The grammar gives the same nest of values
for every op of one outline, so that nest is remembered with holes in it, and later ops only fill the holes.
`repeats` is faster still, but needs the types to be the same too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from operator import itemgetter
from typing import Any, NamedTuple

from pyopt.ir.types import Type
from pyopt.syntax.draft import Name
from pyopt.syntax.lexer import Lexer
from pyopt.syntax.tokens import FOLLOWER, LONGEST_LINE, MOST_EXACT_TEXTS, SHAPED_TYPE, VALUE, WORD, SymbolName, pattern

_MOST_LINES = 4
_first_letter = itemgetter(0)
_new = tuple.__new__
"""Makes a named tuple in half the time that its own constructor takes."""
_split_at_holes = pattern(rf"({VALUE}|@{WORD}|{SHAPED_TYPE})").split

_Step = tuple[int, Callable[[Any], Any], Callable[[list[Any]], Any]]
"""Makes one list or tuple of the nest: the slot to put it in, its constructor, and what picks its items' slots."""


class _Filler(NamedTuple):
    slots: list[Any]
    """The holes, then the constants, and room for what the steps make. The last is the whole nest."""
    steps: list[_Step]


_Prepared = tuple[list[Any], list[tuple[int, str, int]], list[_Step]]
"""For one exact text: the slots; the slot, text and column of each name; and the steps."""


class _Text(NamedTuple):
    outline: object
    offsets: list[int]
    """Of its holes."""
    start: int
    end: int


class Outlines:
    def __init__(self, lexer: Lexer) -> None:
        self._lexer = lexer
        self._fillers: dict[object, _Filler | None] = {}
        """None for an outline that has been met once: learning it costs more than reading it, and may not pay."""
        self._unknown: _Text | None = None
        self._prepared: dict[str, _Prepared] = {}

    def read(self, start: int, has_region: bool) -> tuple[Sequence[Any], int] | None:
        """The values of the op's rule, or of its head, and where that ends. `start` is the offset of its name."""
        lexer, end = self._lexer, self._extent(start, has_region)
        self._unknown = None
        if end is None:
            return None
        written = lexer.text[start:end]
        prepared = self._prepared.get(written) or self._prepare(written, start)
        if prepared is None:
            return None
        slots, names, steps = prepared
        slots = slots.copy()
        for place, name, column in names:
            slots[place] = _new(Name, (name, start + column))
        for place, make, pick in steps:
            slots[place] = make(pick(slots))
        return slots[-1], end

    def _prepare(self, written: str, start: int) -> _Prepared | None:
        """Fill the holes that do not depend on where the text stands."""
        parts = _split_at_holes(written)
        holes, columns = parts[1::2], list(accumulate(map(len, parts)))[:-1:2]
        outline = (*parts[::2], *map(_first_letter, holes))
        filler = self._fillers.get(outline)
        if filler is None:
            if outline in self._fillers:
                self._lexer.variable_tokens.clear()
                self._unknown = _Text(outline, [start + column for column in columns], start, start + len(written))
            self._fillers[outline] = None
            return None
        slots, names = filler.slots.copy(), []
        for place, hole in enumerate(holes):
            if hole[0] == "%":
                names.append((place, hole, columns[place]))
            elif hole[0] == "@":
                slots[place] = hole[1:]
            elif (type_ := self._lexer.type_spelled(hole, start + columns[place])) is None:
                return None
            else:
                slots[place] = type_
        if len(self._prepared) < MOST_EXACT_TEXTS:
            self._prepared[written] = slots, names, filler.steps
        return slots, names, filler.steps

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
        places = {offset: place for place, offset in enumerate(text.offsets)}
        tokens = [offset for offset in lexer.variable_tokens if start <= offset < text.end]
        if places.keys() <= set(tokens) and _count_variables(parsed) == len(tokens):
            filler = self._fillers[text.outline] = _Filler([None] * len(places), [])
            _add_steps(list(parsed), iter([places.get(offset) for offset in tokens]), *filler)


def _is_variable(value: object) -> bool:
    """Whether it came from a VALUE, TYPE or SYMBOL token."""
    return isinstance(value, Type | SymbolName) or (isinstance(value, Name) and value.text.startswith("%"))


def _count_variables(value: object) -> int:
    if _is_variable(value):
        return 1
    return sum([_count_variables(item) for item in value]) if isinstance(value, list | tuple) else 0


def _add_steps(nest: Sequence[Any], places: Iterator[int | None], slots: list[Any], steps: list[_Step]) -> int:
    """Add the steps that build `nest`, and give the slot that it ends up in.

    Variables stand in the nest in the order of their tokens. `places` has the hole of each, where it has one.
    """
    parts = []
    for item in nest:
        if _is_variable(item) and (place := next(places)) is not None:
            parts.append(place)
        elif isinstance(item, list | tuple) and not isinstance(item, Name):
            parts.append(_add_steps(item, places, slots, steps))
        else:
            parts.append(len(slots))
            slots.append(item)
    # A slice keeps itemgetter from giving one item bare.
    pick = itemgetter(*parts) if len(parts) > 1 else itemgetter(slice(parts[0], parts[0] + 1) if parts else slice(0))
    kind: Any = type(nest)
    steps.append((len(slots), kind if kind is list else partial(_new, kind), pick))
    slots.append(None)
    return len(slots) - 1
