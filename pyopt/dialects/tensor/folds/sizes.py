"""tensor.dim and tensor.rank, and the sizes of new tensors."""

from __future__ import annotations

from pyopt.dialects.arith.build import cast as arith_cast
from pyopt.dialects.arith.ops import INDEX_CAST
from pyopt.dialects.rewriting import Folded, Rewriter, Rules, producer
from pyopt.dialects.shaped.folding import as_folded, shape_of, static_part, static_rank, static_size, with_constants
from pyopt.dialects.shaped.sizes import static_sum
from pyopt.dialects.tensor import build
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.tensor.folds.casts import retype, says_as_much, shape_source, sharpens
from pyopt.dialects.tensor.views import Cast, Concat, Dim, Empty, ExtractSlice, Sized
from pyopt.ir.core import Value
from pyopt.ir.interfaces import split_indices
from pyopt.ir.types import DYNAMIC, INDEX, TensorType

RULES = Rules()

RULES.folder(tensor.RANK)(static_rank)
RULES.folder(tensor.DIM)(static_size)


@RULES.folder(tensor.DIM)
def size_operand(op: Dim) -> Folded:
    maker, dimension = op.source.op, op.dimension
    if dimension is None:
        return None
    if isinstance(maker, Sized) and maker.definition is not tensor.SPLAT:
        return as_folded(maker.sizes[dimension])
    return as_folded(maker.sizes[dimension]) if isinstance(maker, ExtractSlice) and not maker.dropped_dims else None


class _ShapeChains:
    """Remembers where each chain of ops of one type begins, so that a dim after every link takes linear time."""

    def __init__(self) -> None:
        self._first_links: dict[Value, Value] = {}

    def origin(self, value: Value) -> Value | None:
        passed: dict[Value, None] = {}
        origin = None
        while value not in passed and (source := shape_source(value)) is not None:
            passed[value] = None
            origin = source
            if source.type is not value.type:
                break
            # The first link of a chain may have been erased since, which leaves it without uses.
            known = self._first_links.get(value, value)
            value = known if known is not value and known.uses else source
        if passed:
            self._first_links.update(dict.fromkeys(passed, next(reversed(passed))))
        return origin


@RULES.pattern(tensor.DIM)
def size_of_origin(op: Dim, rewriter: Rewriter) -> bool:
    """A cast, a destination-style op and an scf.forall keep the shape of an operand."""
    origin = rewriter.analysis(_ShapeChains).origin(op.source)
    if origin is None or origin is op.source or (isinstance(origin.type, TensorType) and not origin.type.rank):
        return False
    return rewriter.set_operand(op, 0, origin)


@RULES.pattern(tensor.DIM)
def size_of_reshape(op: Dim, rewriter: Rewriter) -> bool:
    reshape = producer(op.source, tensor.RESHAPE)
    if reshape is None:
        return False
    builder = rewriter.before(op)
    size = builder.build(tensor.EXTRACT, source=reshape.operands[1], indices=[op.index]).result
    return rewriter.replace(op, size if size.type is INDEX else arith_cast(builder, INDEX_CAST, size, INDEX))


@RULES.pattern(tensor.EMPTY, tensor.GENERATE)
def constant_sizes(op: Sized, rewriter: Rewriter) -> bool:
    if not op.operands or (sizes := with_constants(op.sizes)) == op.sizes:
        return False
    released = op.dynamic_sizes
    op.set_operand_group("dynamic_sizes", split_indices(sizes)[1])
    retype(op.result, op.result.type_as(TensorType).with_shape(static_part(sizes)), rewriter)
    rewriter.release(released)
    return True


@RULES.pattern(tensor.CAST)
def cast_of_empty(op: Cast, rewriter: Rewriter) -> bool:
    empty = op.source.op
    if not isinstance(empty, Empty) or not sharpens(op):
        return False
    pairs = zip(empty.sizes, shape_of(op.result), strict=True)
    dynamic = [size for size, static in pairs if isinstance(size, Value) and static == DYNAMIC]
    return rewriter.replace_with_new(op, tensor.EMPTY, dynamic_sizes=dynamic)


@RULES.pattern(tensor.CONCAT)
def sizes_across_concatenation(op: Concat, rewriter: Rewriter) -> bool:
    """The inputs agree in all sizes but the joined one, so what one of them knows holds for all."""
    joined, changed = op.dimension, False
    known = [static_sum(sizes) if at == joined else max(sizes) for at, sizes in enumerate(op.input_sizes)]
    for position, operand in enumerate(op.operands):
        shape = [size if at == joined else known[at] for at, size in enumerate(shape_of(operand))]
        if tuple(shape) != shape_of(operand):
            sharper = build.cast(rewriter.before(op), operand, operand.type_as(TensorType).with_shape(shape))
            changed = rewriter.set_operand(op, position, sharper)
    type_ = op.result.type_as(TensorType).with_shape(known)
    if type_ is op.result.type or not says_as_much(type_, op.result.type):
        return changed
    retype(op.result, type_, rewriter)
    return True
