"""How --canonicalize simplifies conversion casts."""

from __future__ import annotations

from pyopt.dialects.builtin.ops import DIALECT
from pyopt.dialects.rewriting import Folded, Rules, producer
from pyopt.ir.core import Operation

RULES = Rules()

_CAST = DIALECT["unrealized_conversion_cast"]


@RULES.folder(_CAST)
def cast_to_earlier_types(op: Operation) -> Folded:
    wanted = [result.type for result in op.results]
    inner = producer(op.operands[0], _CAST) if op.operands else None
    for cast in [op, inner] if inner and inner.results == op.operands else [op]:
        if [operand.type for operand in cast.operands] == wanted:
            return list(cast.operands)
    return None
