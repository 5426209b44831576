"""Views of memory: constant operands, views of casts and of other views, and views that change nothing."""

from __future__ import annotations

from pyopt.dialects.memref import layout
from pyopt.dialects.memref import ops as memref
from pyopt.dialects.memref.folds.casts import cast_to, may_cast, ranked_source, sharper_source
from pyopt.dialects.memref.views import CollapseShape, ExpandShape, ReinterpretCast, SubView, Transpose
from pyopt.dialects.rewriting import Folded, Rewriter, Rules, producer
from pyopt.dialects.shaped.folding import (
    Box,
    combined_groups,
    expanded_sizes,
    shape_of,
    static_part,
    undone_reshape,
    with_constants,
    without,
)
from pyopt.dialects.shaped.reshapes import Regrouping, collapsed_shape, reassociation_attribute
from pyopt.dialects.shaped.sizes import claims_more
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import StridedLayoutAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Index, constant_integer, split_indices
from pyopt.ir.types import DYNAMIC, MemRefType

RULES = Rules()

RULES.folder(memref.EXPAND_SHAPE, memref.COLLAPSE_SHAPE)(undone_reshape)


def _replace_view(op: Operation, source: Value, box: Box, type_: MemRefType, rewriter: Rewriter) -> bool:
    """By a like one of a more static type, and a cast to the old type."""
    if not may_cast(type_, op.result.type):
        return False
    builder = rewriter.before(op)
    view = builder.build(op.definition, [type_], source=source, **box.fields())
    return rewriter.replace(op, cast_to(builder, view.result, op.result.type))


@RULES.pattern(memref.SUBVIEW)
def sharper_subview(op: SubView, rewriter: Rewriter) -> bool:
    """Constant operands become static, and a cast of the source is passed on to the result."""
    old = Box.of(op)
    box = old.with_constants()
    source = op.source if box != old else sharper_source(op.source)
    if source is None or box.leaves(shape_of(source)):
        return False
    whole = source.type_as(MemRefType)
    strided = layout.strides_and_offset(whole)
    if strided is None or layout.has_foreign_layout(op.result.type_as(MemRefType)):
        return False
    strides, offset = layout.sliced(strided, static_part(box.offsets), static_part(box.strides))
    dropped = op.dropped_dims
    kept = StridedLayoutAttr(without(strides, dropped), offset)
    type_ = MemRefType(without(static_part(box.sizes), dropped), whole.element, kept, whole.space)
    return _replace_view(op, source, box, type_, rewriter)


@RULES.pattern(memref.SUBVIEW)
def subview_of_everything(op: SubView, rewriter: Rewriter) -> bool:
    box, inner = Box.of(op), op.source.op
    is_whole = box.is_whole(shape_of(op.source)) or (
        isinstance(inner, SubView) and op.source.type is op.result.type and box.is_whole(inner.sizes)
    )
    if not is_whole or len(shape_of(op.result)) != len(box.sizes):
        return False
    return rewriter.replace(op, cast_to(rewriter.before(op), op.source, op.result.type))


@RULES.pattern(memref.REINTERPRET_CAST)
def reinterpret_as_it_was(op: ReinterpretCast, rewriter: Rewriter) -> bool:
    metadata = producer(op.viewed, memref.EXTRACT_STRIDED_METADATA)
    source = metadata.operands[0] if metadata else op.viewed
    if not isinstance(type_ := source.type, MemRefType) or (strided := layout.strides_and_offset(type_)) is None:
        return False
    had: list[Index] = [strided.offset, *type_.shape, *strided.strides]
    if metadata:
        had = [value if number == DYNAMIC else number for number, value in zip(had, metadata.results[1:], strict=True)]
    elif type_ is not op.result.type:
        return False
    if with_constants([op.offset, *op.sizes, *op.strides]) != had or not may_cast(type_, op.result.type):
        return False
    return rewriter.replace(op, cast_to(rewriter.before(op), source, op.result.type))


@RULES.pattern(memref.REINTERPRET_CAST)
def reinterpret_earlier_source(op: ReinterpretCast, rewriter: Rewriter) -> bool:
    """It reads nothing of its source but the allocation."""
    inner = producer(op.viewed, memref.REINTERPRET_CAST, memref.CAST, memref.SUBVIEW, memref.EXTRACT_STRIDED_METADATA)
    if inner is None or (isinstance(inner, SubView) and any(constant_integer(at) != 0 for at in inner.offsets)):
        return False
    return rewriter.set_operand(op, 0, inner.operands[0])


@RULES.pattern(memref.REINTERPRET_CAST)
def constant_reinterpretation(op: ReinterpretCast, rewriter: Rewriter) -> bool:
    old, claimed = Box([op.offset], op.sizes, op.strides), op.result.type_as(MemRefType)
    box = old.with_constants()
    if box == old or layout.has_foreign_layout(claimed):
        return False
    [offset], sizes, strides = map(static_part, box)
    type_ = MemRefType(sizes, claimed.element, StridedLayoutAttr(strides, offset), claimed.space)
    return _replace_view(op, op.viewed, box, type_, rewriter)


@RULES.pattern(memref.VIEW)
def view_of_cast(op: Operation, rewriter: Rewriter) -> bool:
    source = ranked_source(op.operands[0])
    return source is not None and source.type_as(MemRefType).layout is None and rewriter.set_operand(op, 0, source)


@RULES.folder(memref.VIEW)
def view_of_all_bytes(op: Operation) -> Folded:
    source, shift = op.operands[:2]
    return source if source.type is op.result.type and len(op.operands) == 2 and constant_integer(shift) == 0 else None


@RULES.folder(memref.TRANSPOSE)
def identity_transposition(op: Transpose) -> Folded:
    return op.viewed if op.viewed.type is op.result.type and op.permutation == sorted(op.permutation) else None


@RULES.pattern(memref.TRANSPOSE)
def repeated_transposition(op: Transpose, rewriter: Rewriter) -> bool:
    inner = op.viewed.op
    if not isinstance(inner, Transpose):
        return False
    order = [inner.permutation[dimension] for dimension in op.permutation]
    op.set_property("permutation", AffineMap.selecting(len(order), order))
    return rewriter.set_operand(op, 0, inner.viewed)


@RULES.pattern(memref.EXPAND_SHAPE, memref.COLLAPSE_SHAPE)
def reshape_of_reshape(op: Regrouping, rewriter: Rewriter) -> bool:
    inner = op.source.op
    if not isinstance(inner, Regrouping) or (groups := combined_groups(inner, op)) is None:
        return False
    if any(value.type_as(MemRefType).layout is not None for value in (inner.source, op.source, op.result)):
        return False
    before, after, grouping = shape_of(inner.source), shape_of(op.result), reassociation_attribute(groups)
    if len(before) > len(after) and tuple(collapsed_shape(before, groups)) == after:
        if not after and any(size != 1 for size in before):
            return False
        return rewriter.replace_with_new(op, memref.COLLAPSE_SHAPE, source=inner.source, reassociation=grouping)
    sizes = expanded_sizes(inner, op)
    if len(before) >= len(after) or sizes is None or tuple(collapsed_shape(after, groups)) != before:
        return False
    static, dynamic = split_indices(sizes)
    if claims_more(static.values, after):
        return False
    return rewriter.replace_with_new(
        op,
        memref.EXPAND_SHAPE,
        source=inner.source,
        reassociation=grouping,
        output_shape=dynamic,
        static_output_shape=static,
    )


@RULES.pattern(memref.COLLAPSE_SHAPE)
def collapse_of_cast(op: CollapseShape, rewriter: Rewriter) -> bool:
    source, groups = sharper_source(op.source), op.reassociation
    if source is None or (strided := layout.strides_and_offset(whole := source.type_as(MemRefType))) is None:
        return False
    if any(layout.is_contiguous(strided, group, whole.shape) is False for group in groups):
        return False
    merged = (
        None
        if layout.has_identity_layout(whole)
        else StridedLayoutAttr(*layout.collapsed(strided, groups, whole.shape))
    )
    type_ = MemRefType(collapsed_shape(whole.shape, groups), whole.element, merged, whole.space)
    if not may_cast(type_, op.result.type):
        return False
    builder = rewriter.before(op)
    collapsed = builder.build(memref.COLLAPSE_SHAPE, [type_], source=source, **op.properties.entries)
    return rewriter.replace(op, cast_to(builder, collapsed.result, op.result.type))


@RULES.pattern(memref.EXPAND_SHAPE)
def expansion_of_cast(op: ExpandShape, rewriter: Rewriter) -> bool:
    source, groups, sizes = sharper_source(op.source), op.reassociation, with_constants(op.output_shape)
    if source is None or (strided := layout.strides_and_offset(whole := source.type_as(MemRefType))) is None:
        return False
    static, dynamic = split_indices(sizes)
    if tuple(collapsed_shape(static.values, groups)) != whole.shape:
        return False
    split = StridedLayoutAttr(*layout.expanded(strided, groups, static.values))
    type_ = MemRefType(static.values, whole.element, None if layout.has_identity_layout(whole) else split, whole.space)
    if not may_cast(type_, op.result.type):
        return False
    builder, grouping = rewriter.before(op), op.properties["reassociation"]
    expanded = builder.build(
        memref.EXPAND_SHAPE,
        [type_],
        source=source,
        reassociation=grouping,
        output_shape=dynamic,
        static_output_shape=static,
    )
    return rewriter.replace(op, cast_to(builder, expanded.result, op.result.type))
