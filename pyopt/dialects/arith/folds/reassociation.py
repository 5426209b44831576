"""Sums, differences and products of integers, regrouped so that their constants meet."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import NamedTuple

from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.build import constant
from pyopt.dialects.arith.families import OVERFLOW
from pyopt.dialects.arith.folds.integers import overflow_flags
from pyopt.dialects.arith.folds.numbers import filled, fits_signed, holds, signed, uniform_number, width_of
from pyopt.dialects.rewriting import Rewriter, Rules, producer
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.interfaces import constant_integer

RULES = Rules()


class _Regrouped(NamedTuple):
    definition: OpDef
    combine: Callable[[int, int], int]
    """Takes the inner op's constant and the outer op's."""
    constant_first: bool = False


# Keyed by the form of the outer op and of the inner one, with c for the constant.
_REGROUPINGS = {
    ("x+c", "x+c"): _Regrouped(arith.ADDI, operator.add),
    ("x+c", "x-c"): _Regrouped(arith.ADDI, lambda inner, outer: outer - inner),
    ("x+c", "c-x"): _Regrouped(arith.SUBI, operator.add, constant_first=True),
    ("x-c", "x+c"): _Regrouped(arith.ADDI, operator.sub),
    ("x-c", "x-c"): _Regrouped(arith.SUBI, operator.add),
    ("x-c", "c-x"): _Regrouped(arith.SUBI, operator.sub, constant_first=True),
    ("c-x", "x+c"): _Regrouped(arith.SUBI, lambda inner, outer: outer - inner, constant_first=True),
    ("c-x", "x-c"): _Regrouped(arith.SUBI, operator.add, constant_first=True),
    ("c-x", "c-x"): _Regrouped(arith.ADDI, lambda inner, outer: outer - inner),
    ("x*c", "x*c"): _Regrouped(arith.MULI, operator.mul),
}
_SIGNS = {arith.ADDI: "+", arith.SUBI: "-", arith.MULI: "*"}


class _WithConstant(NamedTuple):
    op: Operation
    form: str
    variable: Value
    number: int


def _with_constant(op: Operation | None) -> _WithConstant | None:
    if op is None or op.definition not in _SIGNS:
        return None
    lhs, rhs = op.operands
    for form, variable, fixed in (("x{}c", lhs, rhs), ("c{}x", rhs, lhs)):
        if constant_integer(fixed) is not None and (number := uniform_number(fixed)) is not None:
            return _WithConstant(op, form.format(_SIGNS[op.definition]), variable, number)
    return None


def _flags(names: set[str]) -> Attribute:
    return OVERFLOW[",".join(names) or "none"]


@RULES.pattern(*_SIGNS)
def combine_constants(op: Operation, rewriter: Rewriter) -> bool:
    outer = _with_constant(op)
    inner = outer and _with_constant(outer.variable.op)
    if outer is None or inner is None or (plan := _REGROUPINGS.get((outer.form, inner.form))) is None:
        return False
    width, number = width_of(op.result), plan.combine(inner.number, outer.number)
    combined = filled(op.result, number)
    if combined is None:
        return False
    # A promise of no overflow carries over only if the constants themselves combine without one.
    flags = overflow_flags(op) & overflow_flags(inner.op)
    if not 0 <= number < 1 << width:
        flags.discard("nuw")
    if not fits_signed(plan.combine(signed(inner.number, width), signed(outer.number, width)), width):
        flags.discard("nsw")
    operands = [inner.variable, constant(rewriter.before(op), combined)]
    lhs, rhs = reversed(operands) if plan.constant_first else operands
    return rewriter.replace_with_new(op, plan.definition, lhs=lhs, rhs=rhs, overflowFlags=_flags(flags))


@RULES.pattern(arith.ADDI)
def add_negation(op: Operation, rewriter: Rewriter) -> bool:
    """x + y * -1 is x - y."""
    for first, second in (op.operands, op.operands[::-1]):
        if (product := producer(second, arith.MULI)) and holds(product.operands[1], -1):
            return rewriter.replace_with_new(op, arith.SUBI, lhs=first, rhs=product.operands[0])
    return False


@RULES.pattern(arith.SUBI)
def subtract_minuend(op: Operation, rewriter: Rewriter) -> bool:
    """(a - b) - a is 0 - b."""
    inner = producer(op.operands[0], arith.SUBI)
    if inner is None or inner.operands[0] is not op.operands[1] or (zero := filled(op.result, 0)) is None:
        return False
    flags = _flags(overflow_flags(op) & overflow_flags(inner))
    lhs = constant(rewriter.before(op), zero)
    return rewriter.replace_with_new(op, arith.SUBI, lhs=lhs, rhs=inner.operands[1], overflowFlags=flags)
