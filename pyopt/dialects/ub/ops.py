"""The op table of the ub dialect."""

from __future__ import annotations

from typing import Self

from pyopt.ir.attributes import Attribute, OpaqueAttr
from pyopt.ir.constraints import ANY
from pyopt.ir.dialect import Dialect
from pyopt.ir.interning import Show, intern
from pyopt.ir.properties import attribute_of
from pyopt.ir.traits import Trait


class PoisonAttr(Attribute):
    """A value that is poison in every element. Other dialects may define attributes for partial poison."""

    __slots__ = __match_args__ = ()

    def __new__(cls) -> Self:
        return intern(cls)

    def spell(self, show: Show) -> str:
        return "#ub.poison"


DIALECT = Dialect("ub")
DIALECT.constants["poison"] = PoisonAttr()

POISON = DIALECT.op(
    "poison",
    "@attrs{ <$value>} : @type(result)",
    results={"result": ANY},
    properties={"value": attribute_of("a poison attribute", PoisonAttr, OpaqueAttr).defaulting(PoisonAttr())},
    traits=Trait.PURE | Trait.CONSTANT,
)

DIALECT.op("unreachable", "@attrs", traits=Trait.TERMINATOR)
