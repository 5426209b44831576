"""Typed views of arith ops."""

from __future__ import annotations

from typing import Final

from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Operation

INTEGER_PREDICATES: Final = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
FLOAT_PREDICATES: Final = (
    "false",
    *("oeq", "ogt", "oge", "olt", "ole", "one", "ord"),
    *("ueq", "ugt", "uge", "ult", "ule", "une", "uno"),
    "true",
)


class Compare(Operation):
    """`arith.cmpi` and `arith.cmpf`."""

    __slots__ = ()

    @property
    def predicate(self) -> str:
        """As custom form spells it, such as "slt"."""
        return self.definition.properties["predicate"].cases[self.property_as("predicate", IntegerAttr).value]

    def set_predicate(self, predicate: str) -> None:
        self.set_property("predicate", IntegerAttr(self.definition.properties["predicate"].cases.index(predicate)))
