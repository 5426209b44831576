"""How --canonicalize simplifies index ops. An index may have 32 or 64 bits, so a fold must hold for both."""

from __future__ import annotations

from pyopt.dialects.arith.folds.integer_math import BINARY, compare
from pyopt.dialects.arith.folds.numbers import holds, signed, uniform_number, width_of
from pyopt.dialects.index.ops import BOOL_CONSTANT, CONSTANT, DIALECT
from pyopt.dialects.rewriting import Folded, Rewriter, Rules, arith_constant, producer
from pyopt.ir.attributes import Attribute, EnumAttr, IntegerAttr
from pyopt.ir.builder import Builder
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import constant_integer
from pyopt.ir.types import I1, INDEX, Type


def _materialize(builder: Builder, value: Attribute, type_: Type) -> Value:
    if type_ is not INDEX and type_ is not I1:
        return arith_constant(builder, value, type_)
    return builder.build(CONSTANT if type_ is INDEX else BOOL_CONSTANT, value=value).result


RULES = Rules(_materialize)

_MATH = {DIALECT[name]: compute for name, compute in BINARY.items()}
_NEUTRAL = {DIALECT["add"]: 0, DIALECT["sub"]: 0, DIALECT["mul"]: 1}
_ASSOCIATIVE = [DIALECT[name] for name in ("add", "mul", "maxs", "maxu", "mins", "minu", "and", "or", "xor")]
_LOW_HALF = (1 << 32) - 1


def _computed(op: Operation, lhs: Value, rhs: Value) -> IntegerAttr | None:
    a, b = uniform_number(lhs), uniform_number(rhs)
    if a is None or b is None:
        return None
    compute = _MATH[op.definition]
    wide, narrow = compute(a, b, 64), compute(a & _LOW_HALF, b & _LOW_HALF, 32)
    return None if wide is None or narrow is None or (wide ^ narrow) & _LOW_HALF else IntegerAttr(wide, INDEX)


@RULES.folder(*_MATH)
def arithmetic(op: Operation) -> Folded:
    lhs, rhs = op.operands
    if computed := _computed(op, lhs, rhs):
        return computed
    if op.definition in _NEUTRAL and holds(rhs, _NEUTRAL[op.definition]):
        return lhs
    return rhs if op.definition is DIALECT["mul"] and holds(rhs, 0) else None


@RULES.pattern(*_ASSOCIATIVE)
def combine_constants(op: Operation, rewriter: Rewriter) -> bool:
    inner = producer(op.operands[0], op.definition)
    if inner is None or (combined := _computed(op, inner.operands[1], op.operands[1])) is None:
        return False
    rhs = _materialize(rewriter.before(op), combined, INDEX)
    return rewriter.replace_with_new(op, op.definition, lhs=inner.operands[0], rhs=rhs)


@RULES.folder(DIALECT["cmp"])
def comparison(op: Operation) -> Folded:
    predicate = op.property_as("pred", EnumAttr).value
    lhs, rhs = op.operands
    a, b = (0, 0) if lhs is rhs else (uniform_number(lhs), uniform_number(rhs))
    if a is None or b is None:
        return None
    answer = compare(predicate, a, b, 64)
    return IntegerAttr(answer, I1) if answer == compare(predicate, a & _LOW_HALF, b & _LOW_HALF, 32) else None


@RULES.folder(DIALECT["casts"], DIALECT["castu"])
def cast_to_index(op: Operation) -> Folded:
    [source] = op.operands
    if op.result.type is not INDEX or constant_integer(source) is None or (number := uniform_number(source)) is None:
        return None
    return IntegerAttr(signed(number, width_of(source)) if op.definition is DIALECT["casts"] else number, INDEX)
