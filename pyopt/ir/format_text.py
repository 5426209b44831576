"""The notation that the formats of ops, types and attributes share: literals, `$name`, `@call(a, b)` and `{ ... }`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_ITEM = r"\$(?P<field>\w+)|@(?P<directive>\w+)(?:\((?P<names>[\w+, ]*)\))?|[{}]|[^$@{}]+"
_LITERAL = r"->|[A-Za-z_][\w.]*|\S"


class FormatCall(NamedTuple):
    directive: str
    """Empty for `$name`."""
    names: list[str]


FormatItem = str | FormatCall | list["FormatItem"]
"""Literal text, a field or directive, or an optional group."""


def parse_format(text: str) -> list[FormatItem]:
    return _items(re.finditer(_ITEM, text))


def _items(matches: Iterator[re.Match[str]]) -> list[FormatItem]:
    items: list[FormatItem] = []
    for found in matches:
        if found[0] == "}":
            break
        if found[0] == "{":
            items.append(_items(matches))
        elif found["field"] or found["directive"]:
            names = found["field"] or found["names"] or ""
            items.append(FormatCall(found["directive"] or "", names.replace(",", " ").split()))
        else:
            items.append(found[0])
    return items


def literal_symbols(text: str) -> list[str]:
    """The grammar's symbols for some literal text."""
    return [f'"{word}"' for word in re.findall(_LITERAL, text)]
