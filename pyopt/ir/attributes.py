"""The builtin attributes, enum attributes, and an opaque attribute that keeps those of other dialects.

Dense, sparse and resource elements are in `elements`, maps and sets in `affine_map`, locations in `locations`.
"""

from __future__ import annotations

from collections.abc import ItemsView, Iterable, Mapping, Sequence
from typing import Final, Self

from pyopt.ir.interning import Attribute as Attribute
from pyopt.ir.interning import Interned, Show, intern, name_or_quoted, quoted
from pyopt.ir.types import DYNAMIC, F64, I1, I64, FloatType, IndexType, IntegerType, NoneType, Type, spell_pieces


def wrap_integer(value: int, type_: IntegerType | IndexType) -> int:
    """`value` at the type's width: unsigned for `uiN` and `i1`, and two's complement otherwise."""
    width = type_.width
    if type_.signedness == "u" or type_ is I1 or width == 0:
        return value & ((1 << width) - 1)
    if value.bit_length() < width:
        return value
    half = 1 << (width - 1)
    return ((value + half) & (2 * half - 1)) - half


def spell_integer(value: int, type_: Type) -> str:
    return ("true" if value else "false") if type_ is I1 else str(value)


class IntegerAttr(Attribute):
    __slots__ = __match_args__ = ("value", "type")
    value: int
    """As `wrap_integer` gives it, so `true` is 1."""
    type: IntegerType | IndexType

    def __new__(cls, value: int, type_: IntegerType | IndexType = I64) -> Self:
        return intern(cls, wrap_integer(int(value), type_), type_)

    def spell(self, show: Show) -> str:
        return spell_integer(self.value, I1) if self.type is I1 else f"{self.value} : {show(self.type)}"

    def spell_briefly(self, show: Show) -> str:
        return str(self.value) if self.type is I64 else show(self)


class FloatAttr(Attribute):
    """Keyed by bit pattern, so that NaNs and the two zeros stay apart."""

    __slots__ = __match_args__ = ("bits", "type")
    bits: int
    type: FloatType

    def __new__(cls, bits: int, type_: FloatType) -> Self:
        return intern(cls, bits, type_)

    @classmethod
    def of(cls, value: float, type_: FloatType) -> Self:
        return cls(type_.format.encode(value), type_)

    @property
    def value(self) -> float:
        return self.type.format.decode(self.bits)

    def spell(self, show: Show) -> str:
        return f"{self.type.format.spell(self.bits)} : {show(self.type)}"

    def spell_briefly(self, show: Show) -> str:
        text = show(self)
        return text.removesuffix(" : f64") if self.type is F64 and not text.startswith("0x") else text


class StringAttr(Attribute):
    """Bytes that are not UTF-8 are held as surrogate escapes."""

    __slots__ = __match_args__ = ("value", "type")
    value: str
    type: Type | None

    def __new__(cls, value: str, type_: Type | None = None) -> Self:
        return intern(cls, value, None if isinstance(type_, NoneType) else type_)

    def spell(self, show: Show) -> str:
        return quoted(self.value) + _spell_type_suffix(self.type, show)


class UnitAttr(Attribute):
    __slots__ = __match_args__ = ()

    def __new__(cls) -> Self:
        return intern(cls)

    def spell(self, show: Show) -> str:
        return "unit"


class TypeAttr(Attribute):
    __slots__ = __match_args__ = ("value",)
    value: Type

    def __new__(cls, value: Type) -> Self:
        return intern(cls, value)

    def spell(self, show: Show) -> str:
        return show(self.value)


class SymbolRefAttr(Attribute):
    __slots__ = __match_args__ = ("root", "nested")
    root: str
    nested: tuple[str, ...]

    def __new__(cls, root: str, nested: Iterable[str] = ()) -> Self:
        return intern(cls, root, tuple(nested))

    def spell(self, show: Show) -> str:
        return "::".join([f"@{name_or_quoted(name)}" for name in (self.root, *self.nested)])


class ArrayAttr(Attribute):
    __slots__ = __match_args__ = ("items",)
    items: tuple[Attribute, ...]

    def __new__(cls, items: Iterable[Attribute]) -> Self:
        return intern(cls, tuple(items))

    def spell(self, show: Show) -> str:
        return f"[{', '.join([item.spell_briefly(show) for item in self.items])}]"


class DenseArrayAttr(Attribute):
    """`array<i64: 1, 2>`. An array of floats holds their bit patterns."""

    __slots__ = __match_args__ = ("values", "element")
    values: tuple[int, ...]
    element: IntegerType | FloatType

    def __new__(cls, values: Iterable[int], element: IntegerType | FloatType = I64) -> Self:
        return intern(cls, tuple(values), element)

    def spell(self, show: Show) -> str:
        element = self.element
        if isinstance(element, FloatType):
            items = [element.format.spell(bits) for bits in self.values]
        else:
            items = [spell_integer(value, element) for value in self.values]
        return f"array<{show(element)}{': ' if items else ''}{', '.join(items)}>"


_dictionaries: dict[tuple[tuple[str, Attribute], ...], DictAttr] = {}


class DictAttr(Attribute):
    """Named attributes, sorted by name. An op's properties and its discardable attributes are one of these each."""

    __slots__ = ("entries",)
    entries: dict[str, Attribute]
    """Never to be changed: `updated` makes another DictAttr."""

    def __new__(cls, entries: Mapping[str, Attribute]) -> DictAttr:
        key = tuple(sorted(entries.items()))
        found = _dictionaries.get(key)
        if found is None:
            found = object.__new__(cls)
            found.entries = dict(key)
            found = _dictionaries.setdefault(key, found)
        return found

    def __getitem__(self, name: str) -> Attribute:
        return self.entries[name]

    def __contains__(self, name: str) -> bool:
        return name in self.entries

    def get(self, name: str) -> Attribute | None:
        return self.entries.get(name)

    def items(self) -> ItemsView[str, Attribute]:
        return self.entries.items()

    def updated(self, changes: Mapping[str, Attribute | None]) -> DictAttr:
        """These entries with `changes` applied. None removes a name."""
        return DictAttr({name: value for name, value in {**self.entries, **changes}.items() if value is not None})

    def spell(self, show: Show) -> str:
        return spell_entries(self.entries.items(), show)


def spell_entries(entries: Iterable[tuple[str, Attribute]], show: Show) -> str:
    parts = [name_or_quoted(name) + ("" if value is UNIT else f" = {show(value)}") for name, value in entries]
    return f"{{{', '.join(parts)}}}"


class StridedLayoutAttr(Attribute):
    __slots__ = __match_args__ = ("strides", "offset")
    strides: tuple[int, ...]
    offset: int

    def __new__(cls, strides: Iterable[int], offset: int = 0) -> Self:
        return intern(cls, tuple(strides), offset)

    def spell(self, show: Show) -> str:
        *strides, offset = ["?" if number == DYNAMIC else str(number) for number in (*self.strides, self.offset)]
        return f"strided<[{', '.join(strides)}]{f', offset: {offset}' if self.offset else ''}>"


class DistinctAttr(Attribute):
    """`distinct[0]<...>`: unlike every other attribute, equal only to itself. The printer numbers them."""

    __slots__ = ("referenced",)

    def __init__(self, referenced: Attribute) -> None:
        self.referenced = referenced

    def spell(self, show: Show, number: str = "0") -> str:
        return f"distinct[{number}]<{'' if self.referenced is UNIT else show(self.referenced)}>"


class Enum:
    """The cases of one enum attribute of a dialect, such as `#vector.kind<add>`."""

    __slots__ = ("cases", "combined", "dialect", "flag_separator", "mnemonic", "nested")

    def __init__(
        self,
        name: str,
        cases: Sequence[str],
        *,
        flag_separator: str | None = None,
        combined: str | None = None,
        nested: bool = False,
    ) -> None:
        """With a `flag_separator` cases combine: the first is the empty set, and `combined` names the full one.

        A `nested` enum is spelled `#dialect<mnemonic case>`.
        """
        self.dialect, self.mnemonic = name.split(".")
        self.cases = tuple(cases)
        self.flag_separator = flag_separator
        self.combined = combined
        self.nested = nested

    def __getitem__(self, case: str) -> EnumAttr:
        """The attribute for `case`, or for comma-separated flags. Raises KeyError for an unknown one."""
        if self.flag_separator is None:
            if case not in self.cases:
                raise KeyError(case)
            return EnumAttr(self, case)
        written = {flag.strip() for flag in case.split(",")}
        for unknown in sorted(written - {*self.cases, self.combined}):
            raise KeyError(unknown)
        flags = [flag for flag in self.cases[1:] if flag in written or self.combined in written]
        if self.combined and len(flags) == len(self.cases) - 1:
            return EnumAttr(self, self.combined)
        return EnumAttr(self, self.flag_separator.join(flags) or self.cases[0])


class EnumAttr(Attribute):
    """Made by indexing its Enum."""

    __slots__ = __match_args__ = ("enum", "value")
    enum: Enum
    value: str

    def __new__(cls, enum: Enum, value: str) -> Self:
        return intern(cls, enum, value)

    def spell(self, show: Show) -> str:
        enum = self.enum
        if enum.nested:
            return f"#{enum.dialect}<{enum.mnemonic} {self.value}>"
        return f"#{enum.dialect}.{enum.mnemonic}<{self.value}>"


class OpaqueAttr(Attribute):
    """An attribute of another dialect: its text, with the things that aliases in it stood for."""

    __slots__ = __match_args__ = ("pieces", "type")
    pieces: tuple[str | Interned, ...]
    type: Type | None

    def __new__(cls, pieces: Iterable[str | Interned], type_: Type | None = None) -> Self:
        return intern(cls, tuple(pieces), None if isinstance(type_, NoneType) else type_)

    @property
    def alias(self) -> str:
        """The stem of the alias by which it is printed, if any."""
        return ""

    def spell(self, show: Show) -> str:
        return spell_pieces(self.pieces, show) + _spell_type_suffix(self.type, show)


def _spell_type_suffix(type_: Type | None, show: Show) -> str:
    return "" if type_ is None else f" : {show(type_)}"


def type_of(attribute: Attribute) -> Type | None:
    """The type of a typed attribute, such as a number or dense elements."""
    return getattr(attribute, "type", None)


UNIT: Final = UnitAttr()
TRUE: Final = IntegerAttr(1, I1)
FALSE: Final = IntegerAttr(0, I1)
EMPTY: Final = DictAttr({})
