"""What `$name` in a format matches and prints, for each way that a Property can be spelled."""

from __future__ import annotations

from typing import Any, Final

from pyopt.ir.attributes import (
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    EnumAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.interning import name_or_quoted
from pyopt.ir.properties import Property, Spelling
from pyopt.ir.types import IntegerType

PROPERTY_RULES: Final[dict[Spelling, str]] = {
    "attribute": "ATTRIBUTE",
    "integer": "typed_integer",
    "integers": "integer_list",
    "symbol": "SYMBOL",
    "type": "TYPE",
    "keyword": "enum_keyword",
    "angled": "enum_angled",
    "presence": "",
    "bare_map": "affine_map_or_set",
}


def read_property(name: str, kind: Property, parsed: Any) -> Attribute:
    """The attribute that the value of its rule stands for. Raises Invalid, with a message that lacks its subject."""
    match kind.spelling:
        case "integer":
            value, written_type = parsed
            if written_type not in (None, kind.number_type) or IntegerAttr(value, kind.number_type).value != value:
                raise Invalid(f"needs '{name}' to be {kind.summary}")
            return IntegerAttr(value, kind.number_type)
        case "integers":
            assert isinstance(kind.number_type, IntegerType)
            return DenseArrayAttr(parsed, kind.number_type)
        case "symbol":
            return StringAttr(parsed)
        case "type":
            return TypeAttr(parsed)
        case "presence":
            return UNIT
        case "angled" if isinstance(parsed, StringAttr):
            raise Invalid(f"takes no string here; in MLIR 22 it is written <{parsed.value}>")
        case "keyword" | "angled" if not isinstance(parsed, Attribute):
            return read_case(name, kind, ",".join(word.text for word in parsed))
    assert isinstance(parsed, Attribute)
    return parsed


def read_case(name: str, kind: Property, case: str) -> Attribute:
    try:
        return kind.enum[case] if kind.enum else IntegerAttr(kind.cases.index(case), kind.number_type)
    except (KeyError, ValueError):
        cases = ", ".join(kind.enum.cases if kind.enum else kind.cases)
        raise Invalid(f"has no {name} '{case}'; it is one of {cases}") from None


def spell_property(kind: Property, value: Attribute) -> str | Attribute:
    """Its text, or the attribute to show in its place."""
    match kind.spelling, value:
        case "presence", _:
            return ""
        case "integer", IntegerAttr(number):
            return str(number)
        case "integers", DenseArrayAttr(numbers):
            return ArrayAttr([IntegerAttr(number) for number in numbers])
        case "symbol", StringAttr(name):
            return str(SymbolRefAttr(name))
        case "bare_map", _:
            return str(value).removeprefix("affine_map<").removesuffix(">")
        case "keyword", IntegerAttr(number):
            return name_or_quoted(kind.cases[number])
        case "keyword", EnumAttr(_, case):
            return case
        case "angled", EnumAttr(_, case):
            return f"<{case}>"
    return value
