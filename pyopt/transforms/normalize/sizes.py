"""--simplify-sizes: sees through what an export writes for dynamic sizes, so that the ops around it can be fused.

    %n = tensor.dim %x, %c0                               %r = expand_shape %x ...
    %k = select (%n < 0), ..., %n                   =>
    %r = tensor.reshape %x(from_elements %c1, %k)

Comparisons of sizes that are decided become constants, a tensor.reshape to a known shape becomes a collapse and an
expansion, and a tensor.extract that only follows the loops of a linalg.generic becomes one of its inputs.
"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.index_expr import Expr, is_nonnegative
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.arith import build as arith_build
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.views import Compare
from pyopt.dialects.linalg.views import Generic, IndexOp
from pyopt.dialects.rewriting import producer
from pyopt.dialects.tensor import build
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.tensor.views import Dim as DimOp
from pyopt.dialects.tensor.views import Extract
from pyopt.ir.affine_expr import AffineExpr, Constant, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import FALSE, TRUE
from pyopt.ir.core import Operation, Value
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.interfaces import constant_integer, constant_of
from pyopt.ir.types import DYNAMIC, I1, I64, INDEX, TensorType
from pyopt.transforms import NoOptions
from pyopt.transforms.normalize.generics import new_operand, operands_of, set_operands
from pyopt.transforms.normalize.reshaping import before_reshapes, can_compute, common_groups, reshape
from pyopt.transforms.remarks import Refusal, Remarks
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.structured import extents_of, on_tensors
from pyopt.transforms.unused import erase_unused


def run(root: Operation, options: NoOptions, remarks: Remarks) -> bool:
    context, changed = Context(remarks), False
    for op in list(root.walk()):
        if op.parent is None or not op.operands:
            continue
        if isinstance(op, DimOp):
            changed |= _ask_origin(context, op)
        elif isinstance(op, Compare) and op.definition is arith.CMPI:
            changed |= _decide(context, op)
        elif op.definition is arith.SELECT and op.operands[0].type is I1:
            if (choice := constant_integer(op.operands[0])) is not None:
                changed = context.rewriter.replace(op, op.operands[1 if choice else 2])
        elif op.definition is tensor.RESHAPE:
            changed |= _regroup(context, op)
        elif isinstance(op, Extract) and on_tensors(around := op.parent_op) and isinstance(around, Generic):
            changed |= _make_input(context, op, around)
    if changed:
        erase_unused(root)
    return changed


def _ask_origin(context: Context, op: DimOp) -> bool:
    """A question about the size of a computed tensor would keep that tensor from being fused away."""
    if op.source.op is None or not isinstance(op.source.type, TensorType) or op.dimension is None:
        return False
    size, tiles = context.values.size(op.source, op.dimension), context.tiles_before(op)
    if not can_compute(tiles, size):
        return False
    answer = tiles.value(size)
    is_same = isinstance(answer.op, DimOp) and answer.op.source is op.source
    return not is_same and context.rewriter.replace(op, answer)


def _decide(context: Context, op: Compare) -> bool:
    if op.operands[0].type not in (INDEX, I64) or op.predicate.startswith("u"):
        return False
    lhs, rhs = map(context.values.of, op.operands)
    outcomes = {"lt": not is_nonnegative(lhs - rhs), "gt": not is_nonnegative(rhs - lhs)}
    outcomes["eq"] = not (is_nonnegative(lhs - rhs - 1) or is_nonnegative(rhs - lhs - 1))
    holds = {"eq": "eq", "ne": "lt gt", "slt": "lt", "sle": "lt eq", "sgt": "gt", "sge": "gt eq"}[op.predicate]
    answers = {outcome in holds for outcome, is_possible in outcomes.items() if is_possible}
    if len(answers) != 1:
        return False
    return context.rewriter.replace(
        op, arith_build.constant(context.rewriter.before(op), TRUE if True in answers else FALSE)
    )


def _regroup(context: Context, op: Operation) -> bool:
    source, shape = op.operands
    type_, values = op.result.type, context.values
    sizes = _listed_sizes(shape, values)
    if (
        not isinstance(type_, TensorType)
        or not isinstance(source.type, TensorType)
        or type_.encoding
        or source.type.encoding
    ):
        return False
    if sizes is None and type_.is_static:
        sizes = list(type_.shape)
    if sizes is not None:
        sizes = [size if static == DYNAMIC else static for size, static in zip(sizes, type_.shape, strict=True)]
    if sizes is None or common_groups(values.shape(before_reshapes(source)), sizes) is None:
        reason = "its new sizes are not known to be products or factors of the old ones"
        context.remarks.missed("simplified", op, Refusal("unknown-shape", reason))
        return False
    tiles = context.tiles_before(op)
    context.remarks.applied("simplified", op, "to a regrouping of dimensions")
    reshaped = reshape(tiles, source, [tiles.index(size) for size in sizes])
    return context.rewriter.replace(op, build.cast(tiles.builder, reshaped, type_))


def _listed_sizes(shape: Value, values: IndexValues) -> list[Expr] | None:
    if listed := producer(shape, tensor.FROM_ELEMENTS):
        return [values.of(size) for size in listed.operands]
    constant = constant_of(shape)
    return [*constant.integers()] if isinstance(constant, DenseElementsAttr) else None


def _make_input(context: Context, op: Extract, generic: Generic) -> bool:
    if op.source.is_defined_inside(generic) or op.source.type_as(TensorType).encoding:
        return False
    extents, shape = extents_of(generic, context.values), context.values.shape(op.source)
    subscripts = [
        subscript
        for index, size in zip(op.indices, shape, strict=True)
        if (subscript := _as_subscript(index, size, generic, extents, context.values)) is not None
    ]
    if len(subscripts) < len(shape):
        return False
    context.remarks.applied("simplified", op, "to an input of the op around it")
    inputs, inits = operands_of(generic)
    added = new_operand(generic, op.source, AffineMap(len(extents), 0, subscripts), op.result)
    set_operands(generic, [*inputs, added], inits, context.rewriter)
    return context.rewriter.replace(op, added.argument)


def _as_subscript(
    index: Value, size: Expr, generic: Generic, extents: Sequence[Expr], values: IndexValues
) -> AffineExpr | None:
    """Only one that is known to stay in a dimension of that size, and, if it is a loop, to cover it."""
    if (number := constant_integer(index)) is not None:
        return Constant(number) if number >= 0 and is_nonnegative(size - number - 1) else None
    if choice := producer(index, arith.SELECT):
        # `size == 1 ? 0 : i` broadcasts a dimension of size 1. Where i runs up to that very size, it is just i.
        test, zero, index = choice.operands
        compared = test.op
        if not isinstance(compared, Compare) or compared.definition is not arith.CMPI or compared.predicate != "eq":
            return None
        if [values.of(value) for value in (*compared.operands, zero)] != [size, 1, 0]:
            return None
    loop = index.op
    is_loop = isinstance(loop, IndexOp) and loop.parent_op is generic and extents[loop.dim] == size
    return Dim(loop.dim) if is_loop and isinstance(loop, IndexOp) else None
