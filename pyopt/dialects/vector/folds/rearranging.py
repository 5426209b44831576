"""Broadcasts, shape casts, transposes and strided slices."""

from __future__ import annotations

from pyopt.dialects.arith.folds.numbers import POISON, constant_with, is_poison, uniform_number
from pyopt.dialects.rewriting import Folded, Rewriter, Rules, producer
from pyopt.dialects.tensor.folds.elements import reshaped_constant
from pyopt.dialects.vector.ops import DIALECT
from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import Type, VectorType

RULES = Rules()

BROADCAST = DIALECT["broadcast"]
SHAPE_CAST = DIALECT["shape_cast"]
_TRANSPOSE = DIALECT["transpose"]
_BITCAST = DIALECT["bitcast"]
_SLICE = DIALECT["extract_strided_slice"]


def splat_scalar(value: Value) -> Value | None:
    """The scalar that is broadcast to give `value`."""
    broadcast = producer(value, BROADCAST)
    return broadcast.operands[0] if broadcast and not isinstance(broadcast.operands[0].type, VectorType) else None


def dimensions(type_: Type) -> list[tuple[int, bool]]:
    """The size of each, and whether it scales. A scalar has none."""
    return list(zip(type_.shape, type_.scalable, strict=True)) if isinstance(type_, VectorType) else []


def may_broadcast(source: Type, target: Type) -> bool:
    small, large = dimensions(source), dimensions(target)
    pairs = zip(reversed(small), reversed(large), strict=False)
    return isinstance(target, VectorType) and len(small) <= len(large) and all(a in (b, (1, False)) for a, b in pairs)


def _permutation(op: Operation) -> tuple[int, ...]:
    return op.property_as("permutation", DenseArrayAttr).values


def _keeps_order(transpose: Operation) -> bool:
    """Whether it moves only dimensions of size 1."""
    sizes = dimensions(transpose.operands[0].type)
    moved = [at for at in _permutation(transpose) if sizes[at] != (1, False)]
    return moved == sorted(moved)


@RULES.folder(BROADCAST, SHAPE_CAST, _BITCAST, _SLICE, _TRANSPOSE)
def same_type(op: Operation) -> Folded:
    is_same = op.operands[0].type is op.result.type and (op.definition is not _TRANSPOSE or _keeps_order(op))
    return op.operands[0] if is_same else None


@RULES.folder(BROADCAST, SHAPE_CAST, _SLICE, _TRANSPOSE)
def uniform_source(op: Operation) -> Folded:
    [source] = op.operands
    if is_poison(source):
        return POISON
    if (number := uniform_number(source)) is not None:
        return constant_with(op.result.type, [number])
    return reshaped_constant(source, op.result) if op.definition is SHAPE_CAST else None


@RULES.pattern(BROADCAST, SHAPE_CAST, _BITCAST)
def repeated_conversion(op: Operation, rewriter: Rewriter) -> bool:
    inner = producer(op.operands[0], op.definition)
    return inner is not None and rewriter.set_operand(op, 0, inner.operands[0])


@RULES.pattern(SHAPE_CAST, _SLICE, _TRANSPOSE)
def rearranged_splat(op: Operation, rewriter: Rewriter) -> bool:
    scalar = splat_scalar(op.operands[0])
    return scalar is not None and rewriter.replace_with_new(op, BROADCAST, source=scalar)


@RULES.pattern(SHAPE_CAST)
def shape_cast_of_like_rearrangement(op: Operation, rewriter: Rewriter) -> bool:
    """A transpose that keeps the order, and a broadcast that adds no element, are shape casts themselves."""
    inner = producer(op.operands[0], _TRANSPOSE, BROADCAST)
    if inner is None or not isinstance(source := inner.operands[0].type, VectorType):
        return False
    if inner.definition is _TRANSPOSE:
        return _keeps_order(inner) and rewriter.set_operand(op, 0, inner.operands[0])
    result = op.result.type_as(VectorType)
    is_same_count = source.element_count == result.element_count and sum(source.scalable) == sum(result.scalable)
    return is_same_count and rewriter.set_operand(op, 0, inner.operands[0])


@RULES.pattern(_TRANSPOSE)
def repeated_transposition(op: Operation, rewriter: Rewriter) -> bool:
    inner = producer(op.operands[0], _TRANSPOSE)
    if inner is None:
        return False
    order = DenseArrayAttr([_permutation(inner)[at] for at in _permutation(op)])
    return rewriter.replace_with_new(op, _TRANSPOSE, source=inner.operands[0], permutation=order)


@RULES.pattern(_TRANSPOSE)
def transposition_of_shape_cast(op: Operation, rewriter: Rewriter) -> bool:
    inner = producer(op.operands[0], SHAPE_CAST)
    if inner is None or not _keeps_order(op):
        return False
    return rewriter.replace_with_new(op, SHAPE_CAST, source=inner.operands[0])
