"""The ops that a reduction may apply in any order, each with its neutral element."""

from __future__ import annotations

from collections.abc import Callable
from math import inf, nan
from typing import Final, NamedTuple

from pyopt.dialects.arith import ops as arith
from pyopt.ir.attributes import FloatAttr, IntegerAttr
from pyopt.ir.definition import OpDef
from pyopt.ir.types import FloatType, IndexType, IntegerType, Type


class Combiner(NamedTuple):
    kind: str
    """Its name in the vector dialect."""
    neutral_number: Callable[[int], float]
    """Given the width of the type."""
    rounds: bool = False
    """Whether another order may round differently."""

    def neutral(self, type_: Type) -> IntegerAttr | FloatAttr:
        if isinstance(type_, FloatType):
            return FloatAttr.of(self.neutral_number(type_.width), type_)
        assert isinstance(type_, IntegerType | IndexType)
        return IntegerAttr(int(self.neutral_number(type_.width)), type_)


COMBINERS: Final[dict[OpDef, Combiner]] = {
    arith.ADDI: Combiner("add", lambda width: 0),
    arith.MULI: Combiner("mul", lambda width: 1),
    arith.ANDI: Combiner("and", lambda width: -1),
    arith.ORI: Combiner("or", lambda width: 0),
    arith.XORI: Combiner("xor", lambda width: 0),
    arith.MINSI: Combiner("minsi", lambda width: (1 << width - 1) - 1),
    arith.MAXSI: Combiner("maxsi", lambda width: -(1 << width - 1)),
    arith.MINUI: Combiner("minui", lambda width: -1),
    arith.MAXUI: Combiner("maxui", lambda width: 0),
    arith.ADDF: Combiner("add", lambda width: -0.0, rounds=True),
    arith.MULF: Combiner("mul", lambda width: 1.0, rounds=True),
    arith.MINIMUMF: Combiner("minimumf", lambda width: inf),
    arith.MAXIMUMF: Combiner("maximumf", lambda width: -inf),
    arith.MINNUMF: Combiner("minnumf", lambda width: nan),
    arith.MAXNUMF: Combiner("maxnumf", lambda width: nan),
}
