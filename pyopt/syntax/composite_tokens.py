"""A shortcut past the parser, for dictionaries and function types that are new only in how they mix known parts.

The generic form has one of each for nearly every function. Each helper gives None for any unusual spelling.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyopt.ir.attributes import Attribute, DictAttr, StringAttr, TypeAttr
from pyopt.ir.types import FunctionType, Type
from pyopt.syntax.tokens import WORD, pattern

_ENTRY = rf'({WORD}) = (?:"([\w.]*+)"(?=[,}}])|(?=\()()|(?=[\w#\[]))'


def function_type(text: str, known: dict[str, Type]) -> FunctionType | None:
    inputs, _, results = text[1:].partition(") -> ")
    sides = inputs, results.removeprefix("(").removesuffix(")")
    try:
        return FunctionType(*[[known[part] for part in side.split(", ")] if side else () for side in sides])
    except KeyError:
        return None


def dictionary(
    text: str, at: int, end: int, whole: Callable[[str, int], tuple[Any, int]]
) -> tuple[DictAttr, int] | None:
    """The `{a = ..., b = ...}` at `at`, and where it ends. `whole` reads one type or attribute."""
    entries: dict[str, Attribute] = {}
    match, at = pattern(_ENTRY).match, at + 1
    while (entry := match(text, at, end)) and entry[1] not in entries:
        if entry[2] is not None:
            entries[entry[1]], at = StringAttr(entry[2]), entry.end()
        elif entry[3] is not None:
            type_, at = whole("$TYPE", entry.end())
            entries[entry[1]] = TypeAttr(type_)
        else:
            entries[entry[1]], at = whole("$ATTRIBUTE", entry.end())
        if text.startswith("}", at, end):
            return DictAttr(entries), at + 1
        if not text.startswith(", ", at, end):
            break
        at += len(", ")
    return None
