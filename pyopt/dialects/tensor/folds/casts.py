"""Casts, and what other ops use to take on the more static of a cast's two types."""

from __future__ import annotations

from pyopt.dialects.rewriting import Folded, Rewriter, Rules, producer
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.tensor.views import Cast
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import CarryingLoop, DestinationStyle
from pyopt.ir.types import DYNAMIC, TensorType, Type, shapes_may_match

RULES = Rules()


def says_as_much(first: Type, second: Type) -> bool:
    """Whether both are ranked tensors of one kind, and `first` has every static size that `second` has."""
    if not isinstance(first, TensorType) or not isinstance(second, TensorType):
        return False
    if first.rank != second.rank or first.encoding is not second.encoding:
        return False
    return all(size in (DYNAMIC, known) for known, size in zip(first.shape, second.shape, strict=True))


def sharper_source(value: Value) -> Value | None:
    """The source of the cast that gives `value`, if that cast only forgets sizes."""
    cast = value.op
    if not isinstance(cast, Cast) or cast.source.type is value.type:
        return None
    return cast.source if says_as_much(cast.source.type, value.type) else None


def sharpens(cast: Cast) -> bool:
    return cast.result.type is not cast.source.type and says_as_much(cast.result.type, cast.source.type)


def retype(value: Value, type_: Type, rewriter: Rewriter) -> None:
    """Give a result or a block argument another type. Its users get a cast to the old one."""
    if value.type is type_:
        return
    old, value.type = value.type, type_
    if value.op is not None:
        builder = rewriter.after(value.op)
        rewriter.changed(value.op)
    else:
        assert value.argument_of is not None and value.argument_of.first is not None
        builder = rewriter.before(value.argument_of.first)
    cast = builder.build(tensor.CAST, [old], source=value)
    rewriter.replace_uses(value, cast.result, lambda user: user is not cast)


def shape_source(value: Value) -> Value | None:
    """An operand of the op that gives `value`, which is sure to have the same shape."""
    op = value.op
    if isinstance(op, Cast):
        return op.source
    if isinstance(op, DestinationStyle) or (isinstance(op, CarryingLoop) and op.is_parallel):
        return op.inits[value.index]
    return None


@RULES.folder(tensor.CAST, tensor.BITCAST)
def same_type(op: Operation) -> Folded:
    return op.operands[0] if op.operands[0].type is op.result.type else None


@RULES.pattern(tensor.CAST)
def cast_of_cast(op: Cast, rewriter: Rewriter) -> bool:
    """Unless the type in the middle asserts something that the other two do not."""
    inner = op.source.op
    if not isinstance(inner, Cast):
        return False
    ends = [type_.shape for type_ in (inner.source.type, op.result.type) if isinstance(type_, TensorType)]
    if len(ends) == 2 and not shapes_may_match(*ends):
        return False
    if isinstance(middle := op.source.type, TensorType) and not (
        ends and all(size in (DYNAMIC, *others) for size, *others in zip(middle.shape, *ends, strict=True))
    ):
        return False
    return rewriter.replace_with_new(op, tensor.CAST, source=inner.source)


@RULES.pattern(tensor.BITCAST)
def bitcast_of_bitcast(op: Operation, rewriter: Rewriter) -> bool:
    inner = producer(op.operands[0], tensor.BITCAST)
    if inner is None or not says_as_much(inner.operands[0].type, op.result.type):
        return False
    return rewriter.replace_with_new(op, tensor.BITCAST, source=inner.operands[0])


@RULES.pattern(tensor.INSERT)
def destination_through_cast(op: DestinationStyle, rewriter: Rewriter) -> bool:
    source = sharper_source(op.inits[0])
    if source is None:
        return False
    rewriter.set_operand(op, op.operands.index(op.inits[0]), source)
    retype(op.result, source.type, rewriter)
    return True
