"""How each production makes its value from the top of the parser's stack, as grammar/README.md describes."""

from __future__ import annotations

import functools
from collections.abc import Callable
from operator import itemgetter
from typing import Any, Final, TypeGuard

from pyopt.syntax.table import Child, Production

Pick = Callable[[list[Any]], Any]
"""Takes the stack of values. Most are `itemgetter`s, which cost far less than a call of a Python function."""

_NONE: Final = 0
"""A place on the stack of values that always holds None."""


class Rule:
    """A row has the number of the state that follows a rule under its `key`, and keeps that state's row under this."""

    __slots__ = ("key",)

    def __init__(self, key: str) -> None:
        self.key = key


_rule: Final = functools.cache(Rule)

Reduction = tuple[int, Rule, Pick, str | None]
"""The production's length and its rule; then either a Pick for its value and None, or a Pick for the arguments of an
action and that action's name."""


def reduction_of(production: Production) -> Reduction:
    key, length, action, is_inlined, children = production
    places = [_NONE if child is None else child - length for child in children if _is_one_value(child)]
    is_plain = len(places) == len(children)
    gather = _as_list(places) if is_plain else functools.partial(_gather, length, children)
    pick: Pick
    match action or ("inlined" if is_inlined else "list"):
        case "nothing":
            pick = itemgetter(_NONE)
        case "inlined" if not children:
            pick = itemgetter(_NONE)
        case "only" | "inlined" if is_plain and len(places) == 1:
            pick = itemgetter(places[0])
        case "inlined" if is_plain:
            pick = gather
        case "inlined":
            pick = functools.partial(_inlined, gather)
        case "list":
            pick = gather
        case "items":
            pick = functools.partial(_items, gather)
        case "extend":
            pick = _extender(*places)
        case _:
            return length, _rule(key), itemgetter(*places) if is_plain and len(places) > 1 else gather, action
    return length, _rule(key), pick, None


def _is_one_value(child: Child) -> TypeGuard[int | None]:
    return child is None or (isinstance(child, int) and child >= 0)


def _as_list(places: list[int]) -> Pick:
    if len(places) < 2:
        return itemgetter(slice(places[0], places[0] + 1 or None) if places else slice(0))
    step = places[1] - places[0]
    if _NONE not in places and places == list(range(places[0], places[-1] + 1, step)):
        return itemgetter(slice(places[0], places[-1] + 1 or None, step))
    pick = itemgetter(*places)
    return lambda values: list(pick(values))


def _gather(length: int, children: tuple[Child, ...], values: list[Any]) -> list[Any]:
    gathered: list[Any] = []
    for child in children:
        if not isinstance(child, int):
            gathered.append(child)
        elif child >= 0:
            gathered.append(values[child - length])
        elif gathered:
            gathered += values[~child - length]
        else:
            gathered = values[~child - length]  # Taking the list over keeps a left-recursive rule linear.
    return gathered


def _inlined(gather: Pick, values: list[Any]) -> Any:
    children = gather(values)
    return children if len(children) > 1 else children[0] if children else None


def _items(gather: Pick, values: list[Any]) -> Any:
    """The children of `[x ("," x)*]`, without the None that stands for no x."""
    children = gather(values)
    return [] if children[0] is None else children


def _extender(list_place: int, item_place: int) -> Pick:
    def extend(values: list[Any]) -> Any:
        items = values[list_place]
        items.append(values[item_place])
        return items

    return extend
