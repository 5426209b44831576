"""Masks of constant size, and the ops whose mask is all true or all false."""

from __future__ import annotations

from pyopt.dialects.arith.folds.numbers import filled, uniform_number
from pyopt.dialects.rewriting import Folded, Rewriter, Rules
from pyopt.dialects.vector.ops import DIALECT, LOAD, MASK, STORE
from pyopt.dialects.vector.views import Mask
from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import constant_integer
from pyopt.ir.types import MemRefType, VectorType

RULES = Rules()

_CONSTANT_MASK = DIALECT["constant_mask"]


@RULES.pattern(DIALECT["create_mask"])
def constant_sizes(op: Operation, rewriter: Rewriter) -> bool:
    type_, sizes = op.result.type_as(VectorType), []
    for operand, extent, scales in zip(op.operands, type_.shape or [1], type_.scalable or [False], strict=True):
        number = constant_integer(operand)
        if number is None or (scales and number > 0):
            return False
        sizes.append(min(max(number, 0), extent))
    listed = DenseArrayAttr(sizes if all(sizes) else [0] * len(sizes))
    return rewriter.replace_with_new(op, _CONSTANT_MASK, mask_dim_sizes=listed)


@RULES.folder(_CONSTANT_MASK)
def uniform_mask(op: Operation) -> Folded:
    sizes = op.property_as("mask_dim_sizes", DenseArrayAttr).values
    if sizes == (op.result.type_as(VectorType).shape or (1,)):
        return filled(op.result, 1)
    return None if any(sizes) else filled(op.result, 0)


@RULES.pattern(MASK)
def needless_mask(op: Mask, rewriter: Rewriter) -> bool:
    is_idle = op.masked is None and op.optional_operand("passthru") is None
    if not is_idle and uniform_number(op.operands[0]) != 1:
        return False
    return rewriter.replace(op, rewriter.inline(op.body, op))


@RULES.pattern(*[DIALECT[name] for name in ("maskedload", "maskedstore", "expandload", "compressstore")])
def access_with_uniform_mask(op: Operation, rewriter: Rewriter) -> bool:
    flag = uniform_number(op.operand("mask"))
    if flag is None:
        return False
    if not flag:
        return rewriter.replace(op, op.operands[-1:] if op.results else [])
    base, indices = op.operand("base"), op.operand_group("indices")
    # Unlike the masked ones, the plain accesses need consecutive elements to be adjacent.
    if base.type_as(MemRefType).layout is not None:
        return False
    if op.results:
        return rewriter.replace_with_new(op, LOAD, base=base, indices=indices)
    return rewriter.replace_with_new(op, STORE, value=op.operands[-1], base=base, indices=indices)
