"""The common ground of types and attributes: immutable, one object per value, compared by identity."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, TypeVar

_T = TypeVar("_T")
_instances: dict[tuple[object, ...], Any] = {}


def intern(cls: type[_T], *fields: object) -> _T:
    """The one instance of `cls` whose `__match_args__` hold `fields`."""
    key = (cls, fields)
    found: _T | None = _instances.get(key)
    if found is None:
        found = object.__new__(cls)
        for name, field in zip(cls.__match_args__, fields, strict=True):  # type: ignore[attr-defined]
            setattr(found, name, field)
        found = _instances.setdefault(key, found)
    return found


class Interned:
    """A type or an attribute. `str()` gives its MLIR text without aliases."""

    __slots__ = ()

    def spell(self, show: Show) -> str:
        """Its MLIR text. `show` spells the types and attributes inside it, so that a printer can use aliases."""
        raise NotImplementedError

    def __str__(self) -> str:
        return self.spell(str)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"


Show = Callable[[Interned], str]


class Type(Interned):
    __slots__ = ()


class Attribute(Interned):
    __slots__ = ()

    def spell_briefly(self, show: Show) -> str:
        """Its text inside an array or a memref type, where `: i64` and `: f64` go without saying."""
        return show(self)


_BARE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_$.]*")
_NEEDS_ESCAPE = re.compile(r"[^ !#-\[\]-~]")


def _escape(found: re.Match[str]) -> str:
    if found[0] == "\\":
        return "\\\\"
    return "".join(f"\\{byte:02X}" for byte in found[0].encode("utf-8", "surrogateescape"))


def quoted(text: str) -> str:
    """`text` as an MLIR string literal, which is always printable ASCII."""
    return f'"{_NEEDS_ESCAPE.sub(_escape, text)}"'


def name_or_quoted(name: str) -> str:
    return name if _BARE_NAME.fullmatch(name) else quoted(name)
