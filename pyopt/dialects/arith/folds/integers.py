"""Integer arithmetic: constants, neutral and absorbing elements, and operations that undo each other."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.folds.integer_math import BINARY
from pyopt.dialects.arith.folds.numbers import evaluate, filled, holds, signed, width_of
from pyopt.dialects.arith.ops import DIALECT
from pyopt.dialects.rewriting import Folded, Rewriter, Rules, producer
from pyopt.ir.attributes import EnumAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef

RULES = Rules()

_MATH = {DIALECT[f"{name}i"]: compute for name, compute in BINARY.items()}
_DIVISIONS = (arith.DIVSI, arith.DIVUI, arith.CEILDIVSI, arith.CEILDIVUI, arith.FLOORDIVSI)
_EXTREMA = (arith.MAXSI, arith.MAXUI, arith.MINSI, arith.MINUI)
_ADD_WITH_CARRY = DIALECT["addui_extended"]
_SIGNED_PRODUCT = DIALECT["mulsi_extended"]
_UNSIGNED_PRODUCT = DIALECT["mului_extended"]


def _highest_signed(width: int) -> int:
    return (1 << width >> 1) - 1


def _lowest_signed(width: int) -> int:
    return 1 << width >> 1


_NEUTRAL: dict[OpDef, Callable[[int], int]] = {
    **dict.fromkeys((arith.ADDI, arith.SUBI, arith.ORI, arith.XORI, arith.MAXUI), lambda width: 0),
    **dict.fromkeys((arith.SHLI, arith.SHRSI, arith.SHRUI), lambda width: 0),
    **dict.fromkeys((arith.MULI, *_DIVISIONS), lambda width: 1),
    **dict.fromkeys((arith.ANDI, arith.MINUI), lambda width: -1),
    arith.MAXSI: _lowest_signed,
    arith.MINSI: _highest_signed,
}
_ABSORBING: dict[OpDef, Callable[[int], int]] = {
    **dict.fromkeys((arith.MULI, arith.ANDI, arith.MINUI), lambda width: 0),
    **dict.fromkeys((arith.ORI, arith.MAXUI), lambda width: -1),
    arith.MAXSI: _highest_signed,
    arith.MINSI: _lowest_signed,
}


def overflow_flags(op: Operation) -> set[str]:
    return set(op.property_as("overflowFlags", EnumAttr).value.split(", ")) - {"none"}


def negated(value: Value) -> Value | None:
    """x, if `value` is x with all bits flipped."""
    xor = producer(value, arith.XORI)
    return xor.operands[0] if xor and holds(xor.operands[1], -1) else None


def _other_operand(op: Operation | None, operand: Value) -> Value | None:
    if op is None or operand not in op.operands:
        return None
    return op.operands[0] if op.operands[1] is operand else op.operands[1]


@RULES.folder(*_NEUTRAL)
def neutral_operand(op: Operation) -> Folded:
    lhs, rhs = op.operands
    return lhs if holds(rhs, _NEUTRAL[op.definition](width_of(rhs))) else None


@RULES.folder(*_ABSORBING)
def absorbing_operand(op: Operation) -> Folded:
    rhs = op.operands[1]
    return rhs if holds(rhs, _ABSORBING[op.definition](width_of(rhs))) else None


@RULES.folder(arith.SUBI, arith.XORI)
def cancels_itself(op: Operation) -> Folded:
    return filled(op.result, 0) if op.operands[0] is op.operands[1] else None


@RULES.folder(arith.ANDI, arith.ORI, *_EXTREMA)
def idempotent(op: Operation) -> Folded:
    return op.operands[0] if op.operands[0] is op.operands[1] else None


@RULES.folder(arith.REMSI, arith.REMUI)
def remainder_by_one(op: Operation) -> Folded:
    return filled(op.result, 0) if holds(op.operands[1], 1) else None


@RULES.folder(arith.ADDI)
def sum_undoes_difference(op: Operation) -> Folded:
    for first, second in (op.operands, op.operands[::-1]):
        if (difference := producer(first, arith.SUBI)) and difference.operands[1] is second:
            return difference.operands[0]
    return None


@RULES.folder(arith.SUBI)
def difference_undoes_sum(op: Operation) -> Folded:
    return _other_operand(producer(op.operands[0], arith.ADDI), op.operands[1])


@RULES.folder(arith.DIVSI, arith.DIVUI)
def quotient_undoes_product(op: Operation) -> Folded:
    product = producer(op.operands[0], arith.MULI)
    promise = "nsw" if op.definition is arith.DIVSI else "nuw"
    return _other_operand(product, op.operands[1]) if product and promise in overflow_flags(product) else None


@RULES.folder(arith.XORI)
def xor_undoes_xor(op: Operation) -> Folded:
    lhs, rhs = op.operands
    return _other_operand(producer(lhs, arith.XORI), rhs) or _other_operand(producer(rhs, arith.XORI), lhs)


@RULES.folder(arith.ANDI, arith.ORI)
def with_own_negation(op: Operation) -> Folded:
    lhs, rhs = op.operands
    for first, second in ((lhs, rhs), (rhs, lhs)):
        if first.op is not None and negated(first) is second:
            return filled(op.result, 0) if op.definition is arith.ANDI else first.op.operands[1]
    return None


@RULES.folder(arith.ANDI)
def repeated_conjunct(op: Operation) -> Folded:
    for first, second in (op.operands, op.operands[::-1]):
        if _other_operand(producer(first, arith.ANDI), second):
            return first
    return None


@RULES.folder(*_MATH)
def constant_operands(op: Operation) -> Folded:
    compute, width = _MATH[op.definition], width_of(op.result)
    return evaluate(op, lambda a, b: compute(a, b, width))


# Ops with two results


def _both_halves(op: Operation, whole: Callable[[int, int], int]) -> Folded:
    width = width_of(op.operands[0])
    low, high = evaluate(op, whole), evaluate(op, lambda a, b: whole(a, b) >> width, 1)
    return None if low is None or high is None else [low, high]


@RULES.folder(_ADD_WITH_CARRY)
def sum_with_carry(op: Operation) -> Folded:
    if holds(op.operands[1], 0) and (no_carry := filled(op.results[1], 0)):
        return [op.operands[0], no_carry]
    return _both_halves(op, lambda a, b: a + b)


@RULES.folder(_SIGNED_PRODUCT, _UNSIGNED_PRODUCT)
def wide_product(op: Operation) -> Folded:
    lhs, rhs = op.operands
    if holds(rhs, 0) and (zero := filled(rhs, 0)):
        return [zero, zero]
    if op.definition is _SIGNED_PRODUCT:
        return _both_halves(op, lambda a, b: signed(a, width_of(lhs)) * signed(b, width_of(lhs)))
    if holds(rhs, 1) and (zero := filled(rhs, 0)):
        return [lhs, zero]
    return _both_halves(op, lambda a, b: a * b)


@RULES.pattern(_ADD_WITH_CARRY, _SIGNED_PRODUCT, _UNSIGNED_PRODUCT)
def unused_high_half(op: Operation, rewriter: Rewriter) -> bool:
    if op.results[1].uses:
        return False
    definition = arith.ADDI if op.definition is _ADD_WITH_CARRY else arith.MULI
    low = rewriter.before(op).build(definition, lhs=op.operands[0], rhs=op.operands[1]).result
    return rewriter.replace(op, [low, low])
