"""Keeps the operands of affine ops valid when the ops that define them are moved or wrapped."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects.affine import ops as affine
from pyopt.dialects.affine.validity import Validity
from pyopt.dialects.affine.views import MapOp
from pyopt.dialects.arith import build as arith_build
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.rewriting import Rewriter
from pyopt.ir.core import Operation, Value
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX

_MAX_FOLLOWED: Final = 64


def may_serve_as_symbol(values: Sequence[Value]) -> bool:
    """Whether an affine op uses one of `values`, or an index that is computed from one."""
    indices = [value for value in values if value.type is INDEX]
    for index in indices:
        for user in index.uses:
            if user.definition.dialect is affine.DIALECT and not user.has(Trait.TERMINATOR):
                return True
            indices += [result for result in user.results if result.type is INDEX and user.has(Trait.PURE)]
            if len(indices) > _MAX_FOLLOWED:
                return True
    return False


def repair_applies(roots: Sequence[Operation], rewriter: Rewriter) -> bool:
    """affine.apply takes any index as a symbol except a dimension, and hoisting can turn an index into one.

    Adding 0 gives the same number as a plain index again. Says whether that was needed.
    """
    validity, repaired = Validity(), False
    for op in [op for root in roots for op in root.walk() if op.definition is affine.APPLY]:
        assert isinstance(op, MapOp)
        for at, value in list(enumerate(op.operands))[op.map.dim_count :]:
            scope = validity.scope_of(op.parent)
            if not scope.is_symbol(value) and scope.is_dim(value):
                builder = rewriter.before(op)
                zero = arith_build.index_constant(builder, 0)
                op.set_operand(at, builder.build(arith.ADDI, lhs=value, rhs=zero).result)
                repaired = True
    return repaired
