"""What the elementwise ops of arith and math have in common: their types, their flags and their usual shape."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Final, NamedTuple

from pyopt.ir.attributes import Enum
from pyopt.ir.constraints import BOOL, FLOAT, INTEGER_OR_INDEX, TypeConstraint, like
from pyopt.ir.definition import Derived, OpDef
from pyopt.ir.dialect import Dialect
from pyopt.ir.properties import FLAG, Property, enum_of, numbered
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1, I32, with_element

BOOLS: Final = like(BOOL)
FLOATS: Final = like(FLOAT)
INTEGERS: Final = like(INTEGER_OR_INDEX)
ELEMENTWISE: Final = Trait.PURE | Trait.ELEMENTWISE

FASTMATH: Final = Enum(
    "arith.fastmath",
    ("none", "reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"),
    flag_separator=",",
    combined="fast",
)
OVERFLOW: Final = Enum("arith.overflow", ("none", "nsw", "nuw"), flag_separator=", ")
ROUNDING_MODES: Final = ("to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away")


class Flags(NamedTuple):
    """Properties that refine an op's arithmetic, and the part of its format that follows the operands."""

    syntax: str
    properties: Mapping[str, Property]


NO_FLAGS: Final = Flags("", {})
EXACT: Final = Flags("{ exact$isExact}", {"isExact": FLAG})
WRAPPING: Final = Flags("{ overflow$overflowFlags}", {"overflowFlags": enum_of(OVERFLOW).defaulting(OVERFLOW["none"])})
FAST: Final = Flags("{ fastmath$fastmath}", {"fastmath": enum_of(FASTMATH).defaulting(FASTMATH["none"])})
MAYBE_FAST: Final = Flags(FAST.syntax, {"fastmath": enum_of(FASTMATH).optional()})
"""Float casts have no default, so they keep a `fastmath<none>` that was written."""
ROUNDED: Final = Flags(
    "{ $roundingmode}" + MAYBE_FAST.syntax,
    {"roundingmode": numbered(ROUNDING_MODES, I32).optional(), **MAYBE_FAST.properties},
)


def bools_shaped_like(source: str) -> Derived:
    return Derived(lambda type_: with_element(type_, I1), source)


def define_uniform(
    dialect: Dialect,
    mnemonic: str,
    operands: Sequence[str],
    types: TypeConstraint,
    flags: Flags = NO_FLAGS,
    traits: int = 0,
    **fields: Any,
) -> OpDef:
    """Define an elementwise op whose operands and result all have one type. The fields are OpDef's."""
    return dialect.op(
        mnemonic,
        f" ${', $'.join(operands)}{flags.syntax}@attrs : @type(result)",
        operands=dict.fromkeys(operands, types),
        results={"result": types},
        properties=flags.properties,
        same_type=(*operands, "result"),
        traits=ELEMENTWISE | traits,
        **fields,
    )
