"""How each production makes its value from the top of the parser's stack, as grammar/README.md describes."""

from __future__ import annotations

import functools
from collections.abc import Callable
from operator import itemgetter
from typing import Any

from pyopt.syntax.table import Child, Production

Pick = Callable[[list[Any]], Any]
"""Takes the stack of values. Most are `itemgetter`s, which cost far less than a call of a Python function."""

Reduction = tuple[int, str, Pick, str | None]
"""The production's length and the key of its rule; then either a Pick for its value and None, or a Pick for the
arguments of an action and that action's name."""


def reduction_of(production: Production) -> Reduction:
    rule, length, action, is_inlined, children = production
    places = [child - length for child in children if isinstance(child, int) and child >= 0]
    is_plain = len(places) == len(children)
    gather = _as_list(places) if is_plain else functools.partial(_gather, length, children)
    pick: Pick
    match action or ("inlined" if is_inlined else "list"):
        case "nothing":
            pick = _nothing
        case "inlined" if not children:
            pick = _nothing
        case "only" | "inlined" if is_plain and len(places) == 1:
            pick = itemgetter(places[0])
        case "inlined":
            pick = functools.partial(_inlined, gather)
        case "list":
            pick = gather
        case "items":
            pick = functools.partial(_items, gather)
        case "extend":
            pick = _extender(*places)
        case _:
            return length, rule, itemgetter(*places) if is_plain and len(places) > 1 else gather, action
    return length, rule, pick, None


def _as_list(places: list[int]) -> Pick:
    if not places:
        return itemgetter(slice(0))
    step = places[1] - places[0] if len(places) > 1 else 1
    if places == list(range(places[0], places[-1] + 1, step)):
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


def _nothing(values: list[Any]) -> None:
    return None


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
