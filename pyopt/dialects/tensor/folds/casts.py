"""Casts, and what other ops use to take on the more static of a cast's two types."""

from __future__ import annotations

from itertools import islice

from pyopt.dialects.rewriting import Folded, Rewriter, Rules, producer
from pyopt.dialects.shaped.sizes import is_size_of
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.tensor.views import Cast, Empty
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.interfaces import CarryingLoop, DestinationStyle, LoopLike
from pyopt.ir.types import DYNAMIC, TensorType, Type, shapes_may_match

RULES = Rules()

_MOST_OPS_SEARCHED = 200
"""How many ops a rule looks at on the way to a cast, or to a tensor's origin. It keeps each question cheap."""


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


def holds_from_its_source(cast: Cast) -> bool:
    """Whether the sizes that the cast asserts are known already where its source is made.

    They are not if the cast stands in a branch, or after an op that may stop the program, such as a test of those very
    sizes. So the two must be in one block, with nothing but plain computation between them.
    """
    maker = cast.source.op
    if maker is None or maker.parent is not cast.parent:
        return False
    between, room = maker.next, _MOST_OPS_SEARCHED
    while between is not None and between is not cast:
        nested = list(islice(between.walk(), room + 1))
        room -= len(nested)
        if room < 0 or not is_effect_free(between) or any(isinstance(op, LoopLike) or op.successors for op in nested):
            return False
        between = between.next
    return between is cast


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


def have_one_shape(first: Value, second: Value) -> bool:
    """Whether two tensors of one type evidently have the same sizes. The type alone shows that only if it is static."""
    if first.type_as(TensorType).is_static:
        return True
    firsts, seconds = _with_shape_sources(first), _with_shape_sources(second)
    if firsts[-1] is seconds[-1]:
        return True
    return _is_empty_like(firsts[-1], seconds) or _is_empty_like(seconds[-1], firsts)


def _with_shape_sources(value: Value) -> list[Value]:
    """The value, its shape source, the shape source of that, and so on."""
    found = [value]
    while len(found) < _MOST_OPS_SEARCHED and (source := shape_source(found[-1])) is not None:
        found.append(source)
    return found


def _is_empty_like(value: Value, models: list[Value]) -> bool:
    """Whether it is a tensor.empty that takes each size from one of `models`, which all have one shape."""
    ranked = [model for model in models if isinstance(model.type, TensorType)]
    return isinstance(empty := value.op, Empty) and all(
        any(is_size_of(size, model, dimension) for model in ranked) for dimension, size in enumerate(empty.sizes)
    )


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
