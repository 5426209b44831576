"""The actions that make attributes, affine maps and locations. Numbers and elements are `elements_reader`'s."""

from __future__ import annotations

from typing import Any

from pyopt.ir.affine_expr import ADD, CEILDIV, FLOORDIV, MOD, MUL
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.attributes import (
    UNIT,
    ArrayAttr,
    Attribute,
    DictAttr,
    DistinctAttr,
    StridedLayoutAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.limits import MAX_NESTING
from pyopt.ir.locations import CallSiteLoc, FileLoc, Location, LocationAttr, NameLoc, UnknownLoc, fuse_locations
from pyopt.ir.types import DYNAMIC
from pyopt.syntax.affine_text import Binder, Written, WrittenSymbol, combine
from pyopt.syntax.draft import Name
from pyopt.syntax.lexer import Lexer

Inputs = tuple[list[Name], list[Name] | None]
Constraint = tuple[Written, bool]


class AttributeReader:
    type_attribute = TypeAttr
    string_attribute = StringAttr
    array_attribute = ArrayAttr
    unknown_location = UnknownLoc
    affine_symbol = WrittenSymbol
    copied = list

    def __init__(self, lexer: Lexer) -> None:
        self._lexer = lexer
        self._distinct: dict[int, DistinctAttr] = {}
        self._location_depths: dict[LocationAttr, int] = {}

    def unit_attribute(self) -> Attribute:
        return UNIT

    def symbol_attribute(self, root: str, *nested: str) -> Attribute:
        return SymbolRefAttr(root, nested)

    def dictionary(self, *entries: tuple[Name | str, Attribute | None] | None) -> Attribute:
        named: dict[str, Attribute] = {}
        for written, value in filter(None, entries):
            name = written if isinstance(written, str) else written.text
            if not name or name in named:
                at = None if isinstance(written, str) else Location(self._lexer.source, written.offset)
                raise Invalid(f"the dictionary has '{name}' twice" if name else "an attribute needs a name", at=at)
            named[name] = value or UNIT
        return DictAttr(named)

    def dynamic(self) -> int:
        return DYNAMIC

    def strided_layout(self, strides: list[int], offset: int | None) -> Attribute:
        if not all(DYNAMIC <= number < 2**63 for number in (*strides, offset or 0)):
            raise Invalid("strides and offsets must fit in 64 bits")
        return StridedLayoutAttr(map(int, strides), int(offset or 0))

    def distinct_attribute(self, number: int, referenced: Attribute | None) -> Attribute:
        found = self._distinct.setdefault(number, DistinctAttr(referenced or UNIT))
        if found.referenced is not (referenced or UNIT):
            raise Invalid(f"distinct[{number}] was given another attribute before: {found.referenced}")
        return found

    def untyped_integer(self, number: int) -> tuple[int, None]:
        return number, None

    def quoted_keyword(self, text: str) -> list[Name]:
        return [Name(text, self._lexer.consumed - len(text) - 2)]

    # Affine expressions, maps and sets

    def _combine(self, kind: str, lhs: Written, rhs: Written) -> Written:
        return combine(kind, lhs, rhs, self._lexer.source, self._lexer.consumed - 1)

    def affine_add(self, lhs: Written, rhs: Written) -> Written:
        return self._combine(ADD, lhs, rhs)

    def affine_subtract(self, lhs: Written, rhs: Written) -> Written:
        return self._combine(ADD, lhs, self.affine_negate(rhs))

    def affine_multiply(self, lhs: Written, rhs: Written) -> Written:
        return self._combine(MUL, lhs, rhs)

    def affine_floordiv(self, lhs: Written, rhs: Written) -> Written:
        return self._combine(FLOORDIV, lhs, rhs)

    def affine_ceildiv(self, lhs: Written, rhs: Written) -> Written:
        return self._combine(CEILDIV, lhs, rhs)

    def affine_mod(self, lhs: Written, rhs: Written) -> Written:
        return self._combine(MOD, lhs, rhs)

    def affine_negate(self, operand: Written) -> Written:
        return -operand if isinstance(operand, int) else self._combine(MUL, operand, -1)

    def at_least(self, lhs: Written, rhs: Written) -> Constraint:
        return self.affine_subtract(lhs, rhs), False

    def at_most(self, lhs: Written, rhs: Written) -> Constraint:
        return self.affine_subtract(rhs, lhs), False

    def equal_to(self, lhs: Written, rhs: Written) -> Constraint:
        return self.affine_subtract(lhs, rhs), True

    def _binder(self, inputs: Inputs) -> Binder:
        binder = Binder(self._lexer.source, takes_values=False)
        for names, are_symbols in zip(inputs, (False, True), strict=True):
            for name in names or ():
                binder.declare(name, are_symbols)
        return binder

    def affine_map(self, inputs: Inputs, results: list[Written]) -> Attribute:
        return self._binder(inputs).map_of(results)

    def integer_set(self, inputs: Inputs, *constraints: Constraint | None) -> Attribute:
        binder = self._binder(inputs)
        bound = [(binder.bind(expr), is_equality) for expr, is_equality in filter(None, constraints)]
        return IntegerSet(len(binder.dims), len(binder.symbols), bound)

    def map_attribute(self, found: Attribute) -> Attribute:
        if not isinstance(found, AffineMap):
            raise Invalid("this is a set, so write it as affine_set<...>")
        return found

    def set_attribute(self, found: Attribute) -> Attribute:
        if not isinstance(found, IntegerSet):
            raise Invalid("this is a map, so write it as affine_map<...>")
        return found

    # Locations

    def file_location(self, file: str, *numbers: Any) -> Attribute:
        if not all(number is None or 0 <= number < 2**32 for number in numbers):
            raise Invalid("a line or column must be from 0 to 4294967295")
        return FileLoc(file, *numbers)

    def name_location(self, name: str, child: LocationAttr | None) -> Attribute:
        return NameLoc(name, UnknownLoc()) if child is None else self._nested(NameLoc(name, child), child)

    def call_site_location(self, callee: LocationAttr, caller: LocationAttr) -> Attribute:
        return self._nested(CallSiteLoc(callee, caller), callee, caller)

    def fused_location(self, metadata: Attribute | None, parts: list[LocationAttr]) -> Attribute:
        return self._nested(fuse_locations(parts, metadata), *parts)

    def _nested(self, location: LocationAttr, *children: LocationAttr) -> LocationAttr:
        depths = self._location_depths
        if depths.setdefault(location, 1 + max([depths.get(child, 0) for child in children], default=0)) > MAX_NESTING:
            raise Invalid(f"locations may be nested {MAX_NESTING} deep at most")
        return location
