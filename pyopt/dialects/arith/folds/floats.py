"""Float arithmetic. Without fastmath flags, a fold holds for NaNs, infinities and both zeros."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable

from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.folds.numbers import evaluate, evaluate_floats, float_type_of, is_modelled, uniform_number
from pyopt.dialects.rewriting import Folded, Rewriter, Rules, producer
from pyopt.ir.attributes import EnumAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef

RULES = Rules()


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _remainder(a: float, b: float) -> float:
    return math.nan if math.isinf(a) or not b else math.fmod(a, b)


def _extremum(pick: Callable[..., float], prefers_numbers: bool) -> Callable[[float, float], float]:
    def compute(a: float, b: float) -> float:
        if math.isnan(a) or math.isnan(b):
            return math.nan if not prefers_numbers else b if math.isnan(a) else a
        return pick(a, b, key=lambda number: (number, math.copysign(1, number)))

    return compute


_MATH: dict[OpDef, Callable[[float, float], float]] = {
    arith.ADDF: operator.add,
    arith.SUBF: operator.sub,
    arith.MULF: operator.mul,
    arith.DIVF: _divide,
    arith.REMF: _remainder,
    arith.MAXIMUMF: _extremum(max, prefers_numbers=False),
    arith.MINIMUMF: _extremum(min, prefers_numbers=False),
    arith.MAXNUMF: _extremum(max, prefers_numbers=True),
    arith.MINNUMF: _extremum(min, prefers_numbers=True),
}
_NEUTRAL = {
    arith.ADDF: -0.0,
    arith.SUBF: 0.0,
    arith.MULF: 1.0,
    arith.DIVF: 1.0,
    arith.MAXIMUMF: -math.inf,
    arith.MINIMUMF: math.inf,
    arith.MAXNUMF: math.nan,
    arith.MINNUMF: math.nan,
}


def uniform_float(value: Value) -> float | None:
    bits = uniform_number(value)
    if bits is None or not is_modelled(type_ := float_type_of(value)):
        return None
    return type_.format.decode(bits)


def allows(op: Operation, *flags: str) -> bool:
    """Whether the op has all these fastmath flags."""
    given = op.properties.get("fastmath")
    return isinstance(given, EnumAttr) and (given.value == "fast" or set(flags) <= set(given.value.split(",")))


@RULES.folder(*_NEUTRAL)
def neutral_operand(op: Operation) -> Folded:
    number = uniform_float(op.operands[1])
    # Their text tells the two zeros apart, and makes all NaNs equal.
    return op.operands[0] if number is not None and number.hex() == _NEUTRAL[op.definition].hex() else None


@RULES.folder(arith.MULF)
def product_with_zero(op: Operation) -> Folded:
    return op.operands[1] if uniform_float(op.operands[1]) == 0 and allows(op, "nnan", "nsz") else None


@RULES.folder(arith.MAXIMUMF, arith.MINIMUMF, arith.MAXNUMF, arith.MINNUMF)
def idempotent(op: Operation) -> Folded:
    return op.operands[0] if op.operands[0] is op.operands[1] else None


@RULES.folder(*_MATH)
def constant_operands(op: Operation) -> Folded:
    return evaluate_floats(op, _MATH[op.definition])


@RULES.folder(arith.NEGF)
def negation(op: Operation) -> Folded:
    if inner := producer(op.operands[0], arith.NEGF):
        return inner.operands[0]
    type_ = float_type_of(op.result)
    if type_.format.specials != "ieee":
        return evaluate_floats(op, operator.neg)
    return evaluate(op, lambda bits: bits ^ 1 << (type_.width - 1))


@RULES.pattern(arith.MULF, arith.DIVF)
def negations_cancel(op: Operation, rewriter: Rewriter) -> bool:
    lhs, rhs = [producer(operand, arith.NEGF) for operand in op.operands]
    if lhs is None or rhs is None:
        return False
    flags = op.properties["fastmath"]
    return rewriter.replace_with_new(op, op.definition, lhs=lhs.operands[0], rhs=rhs.operands[0], fastmath=flags)
