"""Casts of memrefs, and the ops that can use a cast's source in its place."""

from __future__ import annotations

from pyopt.dialects.memref import ops as memref
from pyopt.dialects.memref.layout import strides_and_offset
from pyopt.dialects.memref.views import Cast
from pyopt.dialects.rewriting import Folded, Rewriter, Rules, producer
from pyopt.dialects.shaped.sizes import claims_more
from pyopt.ir.builder import Builder
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import MemRefType, Type, element_of, shapes_may_match

RULES = Rules()


def cast_to(builder: Builder, source: Value, type_: Type) -> Value:
    return source if source.type is type_ else builder.build(memref.CAST, [type_], source=source).result


def ranked_source(value: Value) -> Value | None:
    """The source of the cast that gives `value`, if it has a rank."""
    cast = value.op
    return cast.viewed if isinstance(cast, Cast) and isinstance(cast.viewed.type, MemRefType) else None


def _numbers(type_: Type) -> tuple[int, ...] | None:
    """Its sizes, strides and offset."""
    if not isinstance(type_, MemRefType) or (strided := strides_and_offset(type_)) is None:
        return None
    return (*type_.shape, *strided.strides, strided.offset)


def may_cast(ranked: Type, target: Type) -> bool:
    """Whether such a cast verifies, given that the two agree in element type and memory space."""
    if ranked is target or not isinstance(target, MemRefType):
        return True
    known, claimed = _numbers(ranked), _numbers(target)
    return known is not None and claimed is not None and shapes_may_match(known, claimed)


def sharper_source(value: Value) -> Value | None:
    """The source of the cast that gives `value`, if that cast only forgets sizes, strides or the offset."""
    source = ranked_source(value)
    if source is None or (known := _numbers(source.type)) is None or (claimed := _numbers(value.type)) is None:
        return None
    return None if claims_more(known, claimed) else source


@RULES.folder(memref.CAST, memref.MEMORY_SPACE_CAST)
def same_type(op: Operation) -> Folded:
    return op.operands[0] if op.operands[0].type is op.result.type else None


@RULES.pattern(memref.CAST)
def cast_of_cast(op: Cast, rewriter: Rewriter) -> bool:
    source = ranked_source(op.viewed)
    return source is not None and may_cast(source.type, op.result.type) and rewriter.set_operand(op, 0, source)


@RULES.pattern(memref.MEMORY_SPACE_CAST)
def repeated_space_cast(op: Operation, rewriter: Rewriter) -> bool:
    inner = producer(op.operands[0], memref.MEMORY_SPACE_CAST)
    return inner is not None and rewriter.set_operand(op, 0, inner.operands[0])


@RULES.pattern(memref.LOAD, memref.STORE, memref.ATOMIC_RMW, memref.PREFETCH, memref.DMA_START, memref.DMA_WAIT)
@RULES.pattern(memref.DEALLOC, memref.DIM)
def bypass_casts(op: Operation, rewriter: Rewriter) -> bool:
    """For an op that takes a memref of any shape and layout."""
    changed = False
    stored = [element_of(operand.type) for operand in op.operands if isinstance(operand.type, MemRefType)]
    for position, operand in enumerate(op.operands):
        source = ranked_source(operand)
        if source is None or operand.type in stored:
            continue
        if op.definition is not memref.DIM or source.type_as(MemRefType).rank:
            changed = rewriter.set_operand(op, position, source)
    return changed


@RULES.pattern(memref.COPY)
def copy_through_casts(op: Operation, rewriter: Rewriter) -> bool:
    for position, (operand, other) in enumerate((op.operands, op.operands[::-1])):
        source = ranked_source(operand)
        if source is None or not isinstance(operand.type, MemRefType):
            continue
        shape = source.type_as(MemRefType).shape
        fits = not isinstance(other.type, MemRefType) or shapes_may_match(shape, other.type.shape)
        if fits and (shape == operand.type.shape or sharper_source(operand)):
            return rewriter.set_operand(op, position, source)
    return False
