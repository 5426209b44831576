"""Allocations, copies, and what a memref says of itself."""

from __future__ import annotations

from pyopt.dialects.arith.build import index_constant
from pyopt.dialects.memref import ops as memref
from pyopt.dialects.memref.folds.casts import cast_to, sharper_source
from pyopt.dialects.memref.layout import strides_and_offset
from pyopt.dialects.memref.views import Allocation, Dim, Store, SubView
from pyopt.dialects.rewriting import Folded, Rewriter, Rules, producer
from pyopt.dialects.shaped.folding import as_folded, static_part, static_rank, static_size, with_constants
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import any_effects
from pyopt.ir.interfaces import LoopLike, join_indices, split_indices
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, MemRefType, UnrankedMemRefType, VectorType

RULES = Rules()

RULES.folder(memref.RANK)(static_rank)
RULES.folder(memref.DIM)(static_size)


@RULES.folder(memref.DIM)
def size_operand(op: Dim) -> Folded:
    maker, dimension = op.source.op, op.dimension
    if maker is None or dimension is None:
        return None
    if maker.definition in (memref.ALLOC, memref.ALLOCA, memref.VIEW):
        sizes = join_indices(op.source.type_as(MemRefType).shape, maker.operand_group("dynamic_sizes"))
        return as_folded(sizes[dimension])
    if isinstance(maker, SubView):
        dropped = maker.dropped_dims
        return as_folded([size for at, size in enumerate(maker.sizes) if at not in dropped][dimension])
    return None


@RULES.pattern(memref.ALLOC, memref.ALLOCA, memref.VIEW)
def constant_sizes(op: Operation, rewriter: Rewriter) -> bool:
    type_, dynamic = op.result.type_as(MemRefType), op.operand_group("dynamic_sizes")
    if with_constants(dynamic) == dynamic:
        return False
    sizes = with_constants(join_indices(type_.shape, dynamic))
    sharper = MemRefType(static_part(sizes), type_.element, type_.layout, type_.space)
    builder = rewriter.before(op)
    copy = op.clone()
    copy.set_operand_group("dynamic_sizes", split_indices(sizes)[1])
    copy.result.type = sharper
    return rewriter.replace(op, cast_to(builder, builder.insert(copy).result, type_))


@RULES.pattern(memref.ALLOC, memref.ALLOCA)
def never_read(op: Allocation, rewriter: Rewriter) -> bool:
    buffer = op.result
    if not all(_only_fills_or_frees(user, buffer) for user in buffer.uses):
        return False
    for user in buffer.users:
        rewriter.erase(user)
    return rewriter.erase(op)


def _only_fills_or_frees(user: Operation, buffer: Value) -> bool:
    return user.definition is memref.DEALLOC or (isinstance(user, Store) and user.value is not buffer)


@RULES.pattern(memref.COPY)
def copy_of_nothing(op: Operation, rewriter: Rewriter) -> bool:
    source, target = op.operands
    is_empty = any(isinstance(value.type, MemRefType) and 0 in value.type.shape for value in op.operands)
    return (source is target or is_empty) and rewriter.erase(op)


class _SearchedScopes(set[Operation]):
    """Searching a scope's body takes more than constant time, so it is done once in a sweep."""


@RULES.pattern(memref.ALLOCA_SCOPE)
def needless_scope(op: Operation, rewriter: Rewriter) -> bool:
    """A scope is not needed if nothing in it uses the stack, or if the stack is released right after it anyway."""
    body, parent, searched = op.regions[0].entry, op.parent_op, rewriter.analysis(_SearchedScopes)
    assert parent is not None and op.parent is not None
    if not (_releases_stack(parent) and op.next is op.parent.last and not op.parent.successors):
        if op in searched:
            return False
        searched.add(op)
        if _may_grow_stack(op):
            return False
    return rewriter.replace(op, rewriter.inline(body, op))


def _releases_stack(op: Operation) -> bool:
    """A loop ends the life of the buffers that its body allocates too, but MLIR compiles it without freeing them."""
    return op.has(Trait.ALLOCATION_SCOPE) and not isinstance(op, LoopLike)


def _may_grow_stack(scope: Operation) -> bool:
    pending = [scope]
    while pending:
        for op in [op for region in pending.pop().regions for block in region.blocks for op in block]:
            if op.definition is memref.ALLOCA or op.definition.effects is any_effects or _is_compiled_to_alloca(op):
                return True
            if not _releases_stack(op):
                pending.append(op)
    return False


def _is_compiled_to_alloca(op: Operation) -> bool:
    """MLIR puts the descriptors of unranked memrefs on the stack, and many vectors of several dimensions."""
    types = [value.type for value in (*op.operands, *op.results)]
    return any(isinstance(t, UnrankedMemRefType) or (isinstance(t, VectorType) and t.rank > 1) for t in types)


@RULES.pattern(memref.EXTRACT_STRIDED_METADATA)
def static_metadata(op: Operation, rewriter: Rewriter) -> bool:
    if source := sharper_source(op.operands[0]):
        return rewriter.set_operand(op, 0, source)
    type_, changed = op.operands[0].type_as(MemRefType), False
    strided = strides_and_offset(type_)
    if strided is None:
        return False
    for result, number in zip(op.results[1:], (strided.offset, *type_.shape, *strided.strides), strict=True):
        if number != DYNAMIC and result.uses:
            changed = rewriter.replace_uses(result, index_constant(rewriter.before(op), number))
    return changed and rewriter.changed(op)


@RULES.folder(memref.ASSUME_ALIGNMENT)
def repeated_assumption(op: Operation) -> Folded:
    inner = producer(op.operands[0], memref.ASSUME_ALIGNMENT)
    return op.operands[0] if inner and inner.properties is op.properties else None
