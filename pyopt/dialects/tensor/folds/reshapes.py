"""Reshapes of constants, of casts and of other reshapes."""

from __future__ import annotations

from pyopt.dialects.arith.folds.numbers import LARGEST_NEW_CONSTANT
from pyopt.dialects.rewriting import Folded, Rewriter, Rules, has_one_use, producer
from pyopt.dialects.shaped.folding import (
    combined_groups,
    expanded_sizes,
    shape_of,
    static_part,
    undone_reshape,
    with_constants,
)
from pyopt.dialects.shaped.reshapes import Regrouping, collapsed_shape
from pyopt.dialects.tensor import build
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.tensor.folds.casts import sharper_source
from pyopt.dialects.tensor.folds.elements import reshaped_constant
from pyopt.dialects.tensor.views import CollapseShape, ExpandShape
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import Index
from pyopt.ir.types import DYNAMIC, TensorType, shapes_may_match

RULES = Rules()

_REGROUPINGS = (tensor.EXPAND_SHAPE, tensor.COLLAPSE_SHAPE)


@RULES.folder(*_REGROUPINGS)
def known_reshape(op: Regrouping) -> Folded:
    return undone_reshape(op) or reshaped_constant(op.source, op.result)


@RULES.pattern(*_REGROUPINGS)
def reshape_of_reshape(op: Regrouping, rewriter: Rewriter) -> bool:
    inner = op.source.op
    if not isinstance(inner, Regrouping) or (groups := combined_groups(inner, op)) is None:
        return False
    source, before, after = inner.source, shape_of(inner.source), shape_of(op.result)
    builder = rewriter.before(op)
    if len(before) >= len(after):
        if not shapes_may_match(collapsed_shape(before, groups), after):
            return False
        reshaped = source if len(before) == len(after) else build.collapse_shape(builder, source, groups)
    else:
        sizes = expanded_sizes(inner, op)
        if sizes is None or tuple(collapsed_shape(after, groups)) != before or static_part(sizes) != after:
            return False
        reshaped = build.expand_shape(builder, source, groups, sizes)
    return rewriter.replace(op, build.cast(builder, reshaped, op.result.type))


@RULES.pattern(*_REGROUPINGS)
def reshape_of_listed_elements(op: Regrouping, rewriter: Rewriter) -> bool:
    maker = producer(op.source, tensor.SPLAT, tensor.FROM_ELEMENTS)
    if maker is None or DYNAMIC in shape_of(op.source) or DYNAMIC in shape_of(op.result):
        return False
    if maker.definition is tensor.SPLAT:
        return rewriter.replace_with_new(op, tensor.SPLAT, input=maker.operands[0])
    if len(maker.operands) > LARGEST_NEW_CONSTANT and not has_one_use(op.source):
        return False
    is_same_count = len(maker.operands) == op.result.type_as(TensorType).element_count
    return is_same_count and rewriter.replace_with_new(op, tensor.FROM_ELEMENTS, elements=maker.operands)


@RULES.pattern(tensor.COLLAPSE_SHAPE)
def collapse_of_cast(op: CollapseShape, rewriter: Rewriter) -> bool:
    source = sharper_source(op.source)
    if source is None:
        return False
    builder = rewriter.before(op)
    collapsed = build.collapse_shape(builder, source, op.reassociation)
    return rewriter.replace(op, build.cast(builder, collapsed, op.result.type))


@RULES.pattern(tensor.EXPAND_SHAPE)
def expansion_of_cast(op: ExpandShape, rewriter: Rewriter) -> bool:
    """Constant sizes become static in the groups that split a dimension which was static before the cast."""
    source = sharper_source(op.source)
    if source is None:
        return False
    old, constants, groups = op.output_shape, with_constants(op.output_shape), op.reassociation
    is_static = [size != DYNAMIC for size, group in zip(shape_of(source), groups, strict=True) for _ in group]
    sizes: list[Index] = [constants[at] if static else old[at] for at, static in enumerate(is_static)]
    shape = collapsed_shape(static_part(sizes), groups)
    if sizes == old or not shapes_may_match(shape, shape_of(source)):
        return False
    builder = rewriter.before(op)
    fitted = build.cast(builder, op.source, source.type_as(TensorType).with_shape(shape))
    return rewriter.replace(op, build.cast(builder, build.expand_shape(builder, fitted, groups, sizes), op.result.type))


@RULES.folder(tensor.RESHAPE)
def reshape_to_same_shape(op: Operation) -> Folded:
    source, type_ = op.operands[0], op.result.type
    if source.type is type_ and isinstance(type_, TensorType) and type_.rank <= 1:
        return source
    return reshaped_constant(source, op.result)


@RULES.pattern(tensor.RESHAPE)
def repeated_reshape(op: Operation, rewriter: Rewriter) -> bool:
    inner = producer(op.operands[0], tensor.RESHAPE)
    if inner is None:
        return False
    # Two static types with different counts would not verify, even in code that never runs.
    ends = inner.operands[0].type, op.result.type
    counts = {type_.element_count for type_ in ends if isinstance(type_, TensorType) and type_.is_static}
    return len(counts) < 2 and rewriter.set_operand(op, 0, inner.operands[0])
