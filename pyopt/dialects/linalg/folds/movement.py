"""Ops that only move elements: fills, copies, transposes, broadcasts, and generic ops that yield an input."""

from __future__ import annotations

from pyopt.dialects.linalg import ops as linalg
from pyopt.dialects.linalg.views import Broadcast, LinalgOp, Transpose, loop_shape
from pyopt.dialects.rewriting import Folded, Rewriter, Rules, has_one_use, holds_only_terminator, producer
from pyopt.dialects.shaped.reshapes import Regrouping
from pyopt.dialects.tensor import build
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.tensor.folds.padding import index_sum, padding_value
from pyopt.dialects.tensor.views import Extract, Pad
from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.types import DYNAMIC, TensorType, element_of, shapes_may_match

RULES = Rules()

_TRANSPOSE = linalg.DIALECT["transpose"]
_BROADCAST = linalg.DIALECT["broadcast"]


def _named_producer(value: Value, definition: OpDef) -> Operation | None:
    """Like `producer`, but not for an op that was given another body than its name implies."""
    op = producer(value, definition)
    return op if isinstance(op, LinalgOp) and op.does_as_named else None


def fill_value(value: Value) -> Value | None:
    """The scalar that `value` is filled with, where the fill does not convert it."""
    fill = _named_producer(value, linalg.FILL)
    return fill.operands[0] if fill and fill.operands[0].type is element_of(value.type) else None


def replace_with_fill(op: Operation, scalar: Value, init: Value, rewriter: Rewriter) -> bool:
    return rewriter.replace_with_new(op, linalg.FILL, inputs=[scalar], inits=[init])


@RULES.pattern(linalg.GENERIC, _BROADCAST)
def yields_its_operands(op: LinalgOp, rewriter: Rewriter) -> bool:
    maps, body = op.indexing_maps, op.body
    if not holds_only_terminator(body) or len(set(maps)) != 1 or not maps[0].is_permutation:
        return False
    if any(value.argument_of is not body for value in body.terminator.operands):
        return False
    sources = [op.operands[value.index] for value in body.terminator.operands]
    if not op.results:
        return sources == op.inits == op.inputs and rewriter.erase(op)
    if not all(_may_cast(source, result) for source, result in zip(sources, op.results, strict=True)):
        return False
    builder = rewriter.before(op)
    return rewriter.replace(op, [build.cast(builder, a, b.type) for a, b in zip(sources, op.results, strict=True)])


def _may_cast(source: Value, result: Value) -> bool:
    first, second = source.type, result.type_as(TensorType)
    if not isinstance(first, TensorType) or first.encoding is not second.encoding:
        return False
    return first.element is second.element and shapes_may_match(first.shape, second.shape)


@RULES.pattern(linalg.COPY)
def copy_to_itself(op: LinalgOp, rewriter: Rewriter) -> bool:
    return op.inputs == op.inits and op.does_as_named and rewriter.replace(op, op.inputs if op.results else [])


@RULES.pattern(linalg.COPY, _TRANSPOSE)
def moved_fill(op: LinalgOp, rewriter: Rewriter) -> bool:
    source, init = op.operands
    if not (producer(source, linalg.FILL) or producer(init, linalg.FILL)) or not op.does_as_named:
        return False
    scalar = fill_value(source)
    if scalar is not None and op.results and scalar.type is element_of(init.type):
        return replace_with_fill(op, scalar, init, rewriter)
    overwritten = producer(init, linalg.FILL) if op.definition is linalg.COPY else None
    return overwritten is not None and rewriter.set_operand(op, 1, overwritten.operands[1])


@RULES.folder(tensor.EXTRACT)
def element_of_fill(op: Extract) -> Folded:
    return fill_value(op.source)


@RULES.pattern(tensor.EXPAND_SHAPE, tensor.COLLAPSE_SHAPE)
def reshape_of_fill(op: Regrouping, rewriter: Rewriter) -> bool:
    fill = _named_producer(op.source, linalg.FILL)
    if fill is None:
        return False
    scalar, init = fill.operands
    return replace_with_fill(op, scalar, rewriter.before(op).insert(op.clone({op.source: init})).result, rewriter)


@RULES.pattern(tensor.PAD)
def padding_of_fill(op: Pad, rewriter: Rewriter) -> bool:
    scalar, type_ = fill_value(op.source), op.result.type_as(TensorType)
    if scalar is None or scalar is not padding_value(op):
        return False
    builder = rewriter.before(op)
    sizes = [
        index_sum(builder, [build.dim(builder, op.source, at), op.low[at], op.high[at]])
        for at, size in enumerate(type_.shape)
        if size == DYNAMIC
    ]
    return replace_with_fill(op, scalar, builder.build(tensor.EMPTY, [type_], dynamic_sizes=sizes).result, rewriter)


@RULES.pattern(tensor.CONCAT)
def concatenation_of_fills(op: Operation, rewriter: Rewriter) -> bool:
    fills = [fill for operand in op.operands if (fill := _named_producer(operand, linalg.FILL))]
    if len(fills) < len(op.operands) or len({fill.operands[0] for fill in fills}) != 1:
        return False
    inits = rewriter.before(op).insert(op.clone({fill.result: fill.operands[1] for fill in fills}))
    return replace_with_fill(op, fills[0].operands[0], inits.result, rewriter)


@RULES.folder(_TRANSPOSE)
def identity_transposition(op: Transpose) -> Folded:
    is_identity = list(op.permutation) == sorted(op.permutation) and op.does_as_named
    return op.operands[0] if is_identity and op.results and op.operands[0].type is op.result.type else None


@RULES.pattern(_TRANSPOSE)
def repeated_transposition(op: Transpose, rewriter: Rewriter) -> bool:
    inner = _named_producer(op.operands[0], _TRANSPOSE)
    if not isinstance(inner, Transpose) or not op.does_as_named:
        return False
    op.set_property("permutation", DenseArrayAttr([inner.permutation[at] for at in op.permutation]))
    return rewriter.set_operand(op, 0, inner.operands[0])


@RULES.pattern(_TRANSPOSE)
def transposition_of_broadcast(op: Transpose, rewriter: Rewriter) -> bool:
    """Transpose first, while there are fewer elements."""
    inner = _named_producer(op.operands[0], _BROADCAST)
    if not isinstance(inner, Broadcast) or not has_one_use(inner.result) or not op.does_as_named:
        return False
    source, builder = inner.operands[0], rewriter.before(op)
    kept = [at for at in range(inner.rank) if at not in inner.dimensions]
    order = [kept.index(at) for at in op.permutation if at in kept]
    sizes = [
        size if size != DYNAMIC else build.dim(builder, source, at) for at, size in enumerate(loop_shape(source.type))
    ]
    init = build.empty(builder, [sizes[at] for at in order], element_of(source.type))
    turned = builder.build(_TRANSPOSE, [init.type], inputs=source, inits=init, permutation=DenseArrayAttr(order))
    added = DenseArrayAttr([op.permutation.index(at) for at in inner.dimensions])
    return rewriter.replace_with_new(op, _BROADCAST, inputs=turned.result, inits=op.inits, dimensions=added)


@RULES.pattern(_BROADCAST)
def repeated_broadcast(op: Broadcast, rewriter: Rewriter) -> bool:
    inner = _named_producer(op.operands[0], _BROADCAST)
    if not isinstance(inner, Broadcast) or not op.does_as_named:
        return False
    kept = [at for at in range(op.rank) if at not in op.dimensions]
    op.set_property("dimensions", DenseArrayAttr(sorted([*op.dimensions, *[kept[at] for at in inner.dimensions]])))
    return rewriter.set_operand(op, 0, inner.operands[0])
