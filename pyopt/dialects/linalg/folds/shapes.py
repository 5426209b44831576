"""Spreads static sizes through structured ops: from casts before and after them, and from one operand to another."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.linalg import ops as linalg
from pyopt.dialects.linalg.views import Broadcast, IndexOp, LinalgOp, Map, Reduce, Softmax, Transpose, loop_shape
from pyopt.dialects.memref.folds.casts import ranked_source
from pyopt.dialects.rewriting import Folded, Rewriter, Rules
from pyopt.dialects.tensor import build
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.tensor.folds.casts import holds_from_its_source, retype, sharpens, sharper_source
from pyopt.dialects.tensor.views import Cast
from pyopt.ir.affine_expr import Dim
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import DestinationStyle
from pyopt.ir.types import DYNAMIC, INDEX, MemRefType, TensorType, Type, shapes_may_match

RULES = Rules()

_STRUCTURED = [definition for definition in linalg.DIALECT.ops.values() if issubclass(definition.view, LinalgOp)]


def _loop_sizes(op: LinalgOp, types: Sequence[Type]) -> dict[int, int] | None:
    """The static trip counts with operands of these types. None if those conflict, and would not verify."""
    subscripts = [
        (expr, size)
        for indexing, type_ in zip(op.indexing_maps, types, strict=True)
        for expr, size in zip(indexing.results, loop_shape(type_), strict=True)
        if size != DYNAMIC
    ]
    sizes: dict[int, int] = {}
    for expr, size in subscripts:
        if isinstance(expr, Dim) and sizes.setdefault(expr.position, size) != size:
            return None
    corners = [0] * len(op.reduces), [sizes.get(loop, 1) - 1 for loop in range(len(op.reduces))]
    for expr, size in subscripts:
        if not isinstance(expr, Dim) and not all(0 <= expr.evaluate(corner) < size for corner in corners):
            return None
    return sizes


def _fits(op: LinalgOp, types: Sequence[Type]) -> bool:
    if isinstance(op, Map | Transpose | Broadcast | Reduce):
        # These demand that a dimension be static in all operands or in none.
        return types == _with_known_sizes(op, types)
    return _loop_sizes(op, types) is not None


def _with_known_sizes(op: LinalgOp, types: Sequence[Type]) -> list[Type] | None:
    sizes = _loop_sizes(op, types)
    if sizes is None or not all(indexing.is_projected_permutation for indexing in op.indexing_maps):
        return None
    sharper: list[Type] = []
    for indexing, type_ in zip(op.indexing_maps, types, strict=True):
        shape = [sizes.get(loop, DYNAMIC) for loop in indexing.selected_dims() or ()]
        if isinstance(type_, MemRefType):
            type_ = MemRefType(shape, type_.element, type_.layout, type_.space)
        sharper.append(type_.with_shape(shape) if isinstance(type_, TensorType) else type_)
    return sharper


def use_operands(op: DestinationStyle, operands: Sequence[Value], rewriter: Rewriter) -> bool:
    """Put in operands of other types. The results follow the inits."""
    for position, operand in enumerate(operands):
        if operand is not op.operands[position]:
            rewriter.set_operand(op, position, operand)
    for result, init in reversed(list(zip(op.results, op.inits, strict=False))):
        retype(result, init.type, rewriter)
    return True


def use_types(op: DestinationStyle, types: Sequence[Type], rewriter: Rewriter) -> bool:
    builder = rewriter.before(op)
    operands = [build.cast(builder, operand, type_) for operand, type_ in zip(op.operands, types, strict=True)]
    return use_operands(op, operands, rewriter)


def _types(values: Sequence[Value]) -> list[Type]:
    return [value.type for value in values]


@RULES.pattern(*_STRUCTURED)
def no_iterations(op: LinalgOp, rewriter: Rewriter) -> bool:
    """An empty operand makes a loop empty only if that loop alone subscripts the empty dimension."""
    if op.results or not any(0 in loop_shape(operand.type) for operand in op.operands):
        return False
    pairs = zip(op.indexing_maps, op.operands, strict=True)
    subscripts = [pair for map_, operand in pairs for pair in zip(map_.results, loop_shape(operand.type), strict=True)]
    return any(isinstance(expr, Dim) and size == 0 for expr, size in subscripts) and rewriter.erase(op)


@RULES.pattern(*_STRUCTURED)
def operands_through_casts(op: LinalgOp, rewriter: Rewriter) -> bool:
    sources = [sharper_source(operand) or ranked_source(operand) or operand for operand in op.operands]
    return sources != op.operands and _fits(op, _types(sources)) and use_operands(op, sources, rewriter)


@RULES.pattern(*_STRUCTURED)
def sizes_from_other_operands(op: LinalgOp, rewriter: Rewriter) -> bool:
    types = _types(op.operands)
    if not any(isinstance(type_, TensorType) and not type_.is_static for type_ in types):
        return False
    if any(isinstance(type_, MemRefType) for type_ in types):
        return False
    sharper = _with_known_sizes(op, [(sharper_source(operand) or operand).type for operand in op.operands])
    return sharper is not None and sharper != types and use_types(op, sharper, rewriter)


@RULES.pattern(tensor.CAST)
def result_through_cast(cast: Cast, rewriter: Rewriter) -> bool:
    op = cast.source.op
    if not isinstance(op, LinalgOp) or not sharpens(cast) or not holds_from_its_source(cast):
        return False
    types = _types(op.operands)
    types[op.input_count + cast.source.index] = cast.result.type
    fitting = types if _fits(op, types) else _with_known_sizes(op, types)
    return fitting is not None and use_types(op, fitting, rewriter)


@RULES.pattern(linalg.SOFTMAX)
def softmax_through_casts(op: Softmax, rewriter: Rewriter) -> bool:
    sources = [sharper_source(operand) or ranked_source(operand) or operand for operand in op.operands]
    if sources == op.operands or not shapes_may_match(*[loop_shape(source.type) for source in sources]):
        return False
    return use_operands(op, sources, rewriter)


@RULES.folder(linalg.INDEX)
def index_of_single_iteration(op: IndexOp) -> Folded:
    parent: Operation | None = op.parent_op
    sizes = _loop_sizes(parent, _types(parent.operands)) if isinstance(parent, LinalgOp) else None
    return IntegerAttr(0, INDEX) if sizes and sizes.get(op.dim) == 1 else None
