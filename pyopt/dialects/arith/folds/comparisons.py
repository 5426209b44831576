"""Comparisons and selections."""

from __future__ import annotations

import math
import operator

from pyopt.dialects.arith import build
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.folds.floats import uniform_float
from pyopt.dialects.arith.folds.integer_math import compare
from pyopt.dialects.arith.folds.integers import negated
from pyopt.dialects.arith.folds.numbers import (
    constant_with,
    evaluate,
    filled,
    float_type_of,
    holds,
    is_modelled,
    is_poison,
    numbers_of,
    width_of,
)
from pyopt.dialects.arith.views import Compare
from pyopt.dialects.rewriting import Folded, Rewriter, Rules, producer
from pyopt.ir.attributes import TRUE
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import constant_integer, constant_of
from pyopt.ir.types import I1, IntegerType, TensorType, UnrankedTensorType, element_of

RULES = Rules()

_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_OPPOSITE = {"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}


def _with_relation(predicate: str, relations: dict[str, str]) -> str:
    return predicate[:-2] + relations[predicate[-2:]]


def may_select(value: Value) -> bool:
    """Whether arith.select can choose between any two values of this one's type. It needs tensors of one shape."""
    type_ = value.type
    return type_.is_static if isinstance(type_, TensorType) else not isinstance(type_, UnrankedTensorType)


@RULES.folder(arith.CMPI)
def integer_comparison(op: Compare) -> Folded:
    lhs, rhs = op.operands
    predicate, width = op.predicate, width_of(lhs)
    if lhs is rhs:
        return filled(op.result, compare(predicate, 0, 0, width))
    if predicate == "ne" and holds(rhs, 0):
        widened = producer(lhs, arith.EXTSI, arith.EXTUI)
        flag = widened.operands[0] if widened else lhs
        if flag.type is op.result.type:
            return flag
    if predicate == "eq" and lhs.type is op.result.type and holds(rhs, 1):
        return lhs
    return evaluate(op, lambda a, b: compare(predicate, a, b, width))


@RULES.pattern(arith.CMPI)
def constant_on_the_right(op: Compare, rewriter: Rewriter) -> bool:
    lhs, rhs = op.operands
    if constant_of(lhs) is None or constant_of(rhs) is not None:
        return False
    op.set_operands([rhs, lhs])
    op.set_predicate(_with_relation(op.predicate, _MIRRORED))
    return rewriter.changed(op)


@RULES.pattern(arith.CMPI)
def equality_of_extensions(op: Compare, rewriter: Rewriter) -> bool:
    lhs, rhs = [producer(operand, arith.EXTSI, arith.EXTUI) for operand in op.operands]
    if lhs is None or rhs is None or lhs.definition is not rhs.definition or op.predicate not in ("eq", "ne"):
        return False
    [first], [second] = lhs.operands, rhs.operands
    if first.type is not second.type:
        return False
    return rewriter.replace(op, build.compare(rewriter.before(op), op.predicate, first, second))


@RULES.pattern(arith.XORI)
def negated_comparison(op: Operation, rewriter: Rewriter) -> bool:
    inner = producer(op.operands[0], arith.CMPI)
    if not isinstance(inner, Compare) or constant_integer(op.operands[1]) != 1:
        return False
    predicate = _with_relation(inner.predicate, _OPPOSITE)
    return rewriter.replace(op, build.compare(rewriter.before(op), predicate, *inner.operands))


def _compare_floats(predicate: str, a: float, b: float) -> bool:
    if predicate in ("true", "false"):
        return predicate == "true"
    if math.isnan(a) or math.isnan(b):
        return predicate.startswith("u")
    return predicate == "ord" if predicate in ("ord", "uno") else bool(getattr(operator, predicate[1:])(a, b))


@RULES.folder(arith.CMPF)
def float_comparison(op: Compare) -> Folded:
    if op.result.type is not I1 or not is_modelled(float_type_of(op.operands[0])):
        return None
    known = [number for operand in op.operands if (number := uniform_float(operand)) is not None]
    if any(map(math.isnan, known)):
        known = [math.nan, math.nan]
    return filled(op.result, _compare_floats(op.predicate, *known)) if len(known) == 2 else None


@RULES.folder(arith.SELECT)
def selection(op: Operation) -> Folded:
    condition, if_true, if_false = op.operands
    if if_true is if_false or holds(condition, 1):
        return if_true
    if holds(condition, 0) or is_poison(if_true):
        return if_false
    if is_poison(if_false):
        return if_true
    if op.result.type is I1 and holds(if_true, 1) and holds(if_false, 0):
        return condition
    test = producer(condition, arith.CMPI)
    if isinstance(test, Compare) and test.predicate in ("eq", "ne") and set(test.operands) == {if_true, if_false}:
        return if_true if test.predicate == "ne" else if_false
    flags = numbers_of(condition)
    if flags is None or (firsts := numbers_of(if_true)) is None or (seconds := numbers_of(if_false)) is None:
        return None
    chosen = [firsts[at % len(firsts)] if flag else seconds[at % len(seconds)] for at, flag in enumerate(flags)]
    return constant_with(op.result.type, chosen)


@RULES.pattern(arith.SELECT)
def repeated_condition(op: Operation, rewriter: Rewriter) -> bool:
    for side in (2, 1):
        inner = producer(op.operands[side], arith.SELECT)
        if inner and inner.operands[0] is op.operands[0]:
            return rewriter.set_operand(op, side, inner.operands[side])
    return False


@RULES.pattern(arith.SELECT)
def negated_condition(op: Operation, rewriter: Rewriter) -> bool:
    condition, if_true, if_false = op.operands
    if condition.type is not I1 or (opposite := negated(condition)) is None:
        return False
    return rewriter.replace_with_new(op, arith.SELECT, condition=opposite, true_value=if_false, false_value=if_true)


@RULES.pattern(arith.SELECT)
def selection_of_one_and_zero(op: Operation, rewriter: Rewriter) -> bool:
    condition, if_true, if_false = op.operands
    choices = constant_integer(if_true), constant_integer(if_false)
    if choices not in ((1, 0), (0, 1)) or not isinstance(element_of(op.result.type), IntegerType):
        return False
    builder = rewriter.before(op)
    if choices == (0, 1):
        condition = builder.build(arith.XORI, lhs=condition, rhs=build.constant(builder, TRUE)).result
    if op.result.type is not I1:
        condition = build.cast(builder, arith.EXTUI, condition, op.result.type)
    return rewriter.replace(op, condition)
