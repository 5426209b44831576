"""Products of narrow integers, two at a time.

Processors have one instruction that multiplies 16-bit lanes and adds each two neighbouring products into a 32-bit
lane. A Linalg body can say the same of one lane: it takes two 32-bit words, each of which holds a pair of numbers.
--tile-and-fuse writes such bodies, and the vectorizer turns them into the ops from which LLVM selects the instruction.
"""

from __future__ import annotations

from pyopt.dialects.arith import build as arith_build
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.rewriting import producer
from pyopt.dialects.vector import build
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.builder import Builder
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.interfaces import constant_integer
from pyopt.ir.types import I16, I32, VectorType


def _apply(builder: Builder, definition: OpDef, lhs: Value, rhs: Value | int) -> Value:
    rhs = arith_build.constant(builder, IntegerAttr(rhs, I32)) if isinstance(rhs, int) else rhs
    return builder.build(definition, lhs=lhs, rhs=rhs).result


def make_word(builder: Builder, low: Value, high: Value) -> Value:
    """Both are of type i32, and fit in 16 bits with their sign."""
    return _apply(builder, arith.ORI, _apply(builder, arith.ANDI, low, 0xFFFF), _apply(builder, arith.SHLI, high, 16))


def multiply_words(builder: Builder, first: Value, second: Value) -> Value:
    """The product of the low halves plus the product of the high halves."""
    lows = [_apply(builder, arith.SHRSI, _apply(builder, arith.SHLI, word, 16), 16) for word in (first, second)]
    highs = [_apply(builder, arith.SHRSI, word, 16) for word in (first, second)]
    return _apply(builder, arith.ADDI, _apply(builder, arith.MULI, *lows), _apply(builder, arith.MULI, *highs))


def multiplied_words(op: Operation) -> list[Value] | None:
    """The two words, if `op` is the last op of `multiply_words`."""
    if op.definition is not arith.ADDI or op.result.type is not I32:
        return None
    lows, highs = [producer(operand, arith.MULI) for operand in op.operands]
    if lows is None or highs is None:
        return None
    words = [word for half in highs.operands if (word := _shifted(half, arith.SHRSI))]
    raised = [value for half in lows.operands if (value := _shifted(half, arith.SHRSI))]
    return words if len(words) == 2 and words == [_shifted(value, arith.SHLI) for value in raised] else None


def _shifted(value: Value, shift: OpDef) -> Value | None:
    op = producer(value, shift)
    return op.operands[0] if op and constant_integer(op.operands[1]) == 16 else None


def multiply_vectors(builder: Builder, first: Value, second: Value) -> Value:
    """`multiply_words` in every lane."""
    *rows, width = build.shape_of(first)
    halves = VectorType([*rows, 2 * width], I16)
    lhs, rhs = [
        arith_build.cast(builder, arith.EXTSI, build.bitcast(builder, words, halves), halves.with_element(I32))
        for words in (first, second)
    ]
    return _apply(builder, arith.ADDI, *build.deinterleave(builder, _apply(builder, arith.MULI, lhs, rhs)))
