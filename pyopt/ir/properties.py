"""What an op's definition can demand of its properties, and how custom syntax spells each kind."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final, Literal, NamedTuple

from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.attributes import (
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DictAttr,
    Enum,
    EnumAttr,
    IntegerAttr,
    OpaqueAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    UnitAttr,
    type_of,
)
from pyopt.ir.types import I1, I32, I64, INDEX, IndexType, IntegerType

Spelling = Literal["attribute", "integer", "integers", "symbol", "type", "keyword", "angled", "presence", "bare_map"]
"""How `$name` reads in a format.

attribute: in full. integer: `4`. integers: `[1, 2]`. symbol: `@name`, for a string. type: a type.
keyword: an enum's case, bare. angled: an enum's case as `<case>`. presence: nothing; its optional group stands for it.
bare_map: an affine map as `(d0) -> (d0)`.
"""


class Property(NamedTuple):
    summary: str
    """Completes "must be ..."."""
    accepts: Callable[[Attribute], bool]
    spelling: Spelling = "attribute"
    number_type: IntegerType | IndexType = I64
    enum: Enum | None = None
    cases: Sequence[str] = ()
    """The names of 0, 1, 2, ... for an enum that is stored as an integer."""
    required: bool = True
    default: Attribute | None = None
    """Custom syntax leaves this value out. A required property that is missing is given it."""

    def optional(self, default: Attribute | None = None) -> Property:
        """May be absent, and then stays so in generic form."""
        return self._replace(required=False, default=default)

    def defaulting(self, default: Attribute) -> Property:
        """Filled in when absent, so that generic form always shows it."""
        return self._replace(default=default)

    def spelled(self, spelling: Spelling) -> Property:
        return self._replace(spelling=spelling)

    def where(self, summary: str, test: Callable[[Attribute], bool]) -> Property:
        """Narrowed by `test`, which sees only attributes that were accepted before."""
        accepts = self.accepts
        return self._replace(summary=summary, accepts=lambda attribute: accepts(attribute) and test(attribute))


def attribute_of(summary: str, *kinds: type[Attribute]) -> Property:
    return Property(summary, lambda attribute: isinstance(attribute, kinds))


def integer(type_: IntegerType | IndexType, at_least: int | None = None) -> Property:
    def accepts(attribute: Attribute) -> bool:
        if not isinstance(attribute, IntegerAttr) or attribute.type is not type_:
            return False
        return at_least is None or attribute.value >= at_least

    bound = "" if at_least is None else f" that is at least {at_least}"
    return Property(f"an integer of type {type_}{bound}", accepts, "integer", type_)


def integers(type_: IntegerType) -> Property:
    def accepts(attribute: Attribute) -> bool:
        return isinstance(attribute, DenseArrayAttr) and attribute.element is type_

    return Property(f"an array<{type_}>", accepts, "integers", type_)


def array_of(item: Property) -> Property:
    def accepts(attribute: Attribute) -> bool:
        return isinstance(attribute, ArrayAttr) and all(item.accepts(member) for member in attribute.items)

    return Property(f"an array in which each item is {item.summary}", accepts)


def enum_of(enum: Enum) -> Property:
    def accepts(attribute: Attribute) -> bool:
        return isinstance(attribute, EnumAttr) and attribute.enum is enum

    return Property(f"a #{enum.dialect}.{enum.mnemonic}", accepts, "angled", enum=enum)


def numbered(cases: Sequence[str], type_: IntegerType = I64) -> Property:
    """An enum that generic form shows as an integer, and custom form as a keyword."""

    def accepts(attribute: Attribute) -> bool:
        return isinstance(attribute, IntegerAttr) and attribute.type is type_ and 0 <= attribute.value < len(cases)

    return Property(f"an {type_} from 0 to {len(cases) - 1}", accepts, "keyword", type_, cases=cases)


ANY_ATTRIBUTE: Final = Property("any attribute", lambda attribute: True)
TYPED: Final = Property("an attribute with a type", lambda attribute: type_of(attribute) is not None)
FOREIGN_ATTRIBUTE: Final = attribute_of("an attribute of another dialect", OpaqueAttr, EnumAttr)
FLAG: Final = attribute_of("a unit attribute", UnitAttr).spelled("presence").optional()
BOOLEAN: Final = integer(I1)._replace(summary="true or false", spelling="attribute")
INT32: Final = integer(I32)
INT64: Final = integer(I64)
INDEX_VALUE: Final = integer(INDEX)
INT32S: Final = integers(I32)
INT64S: Final = integers(I64)
STRING: Final = attribute_of("a string", StringAttr)
SYMBOL_NAME: Final = STRING.spelled("symbol")
SYMBOL_REFERENCE: Final = Property(
    "a symbol such as @name", lambda attribute: isinstance(attribute, SymbolRefAttr) and not attribute.nested
)
NESTED_SYMBOL_REFERENCE: Final = attribute_of("a symbol such as @name or @module::@name", SymbolRefAttr)
TYPE: Final = attribute_of("a type", TypeAttr).spelled("type")
ARRAY: Final = attribute_of("an array", ArrayAttr)
DICTIONARY: Final = attribute_of("a dictionary", DictAttr)
MAP: Final = attribute_of("an affine map", AffineMap)
SET: Final = attribute_of("an integer set", IntegerSet)
