"""How --canonicalize simplifies calls."""

from __future__ import annotations

from pyopt.dialects.func.ops import CALL, DIALECT
from pyopt.dialects.rewriting import Rewriter, Rules
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import constant_of

RULES = Rules()


@RULES.pattern(DIALECT["call_indirect"])
def known_callee(op: Operation, rewriter: Rewriter) -> bool:
    callee = constant_of(op.operands[0])
    if not isinstance(callee, SymbolRefAttr):
        return False
    return rewriter.replace_with_new(op, CALL, callee=callee, operands=op.operands[1:], **op.properties.entries)
