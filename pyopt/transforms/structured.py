"""What kind of work a structured op does, as the normalizing passes, the scheduler and the vectorizer ask it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TypeGuard

from pyopt.analysis.index_expr import Expr, bounds
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.linalg import build
from pyopt.dialects.linalg import ops as linalg
from pyopt.dialects.linalg.views import IndexOp, LinalgOp, loop_shape
from pyopt.dialects.shaped.reshapes import Regrouping
from pyopt.dialects.tensor.views import Cast, ExtractSlice
from pyopt.ir.affine_expr import Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.effects import is_buffer
from pyopt.ir.interfaces import DestinationStyle
from pyopt.ir.traits import Trait
from pyopt.ir.types import ShapedType, TensorType


def linalg_ops(ops: Iterable[Operation]) -> list[Operation]:
    """Those that compute whole tensors or buffers, as linalg.yield and linalg.index do not."""
    return [op for op in ops if op.definition.dialect is linalg.DIALECT and isinstance(op, DestinationStyle)]


def on_tensors(op: Operation | None) -> TypeGuard[LinalgOp]:
    """Whether it is a structured op whose operands are all scalars or ranked tensors without an encoding."""
    if not isinstance(op, LinalgOp) or not op.results or len(op.body.arguments) != len(op.operands):
        return False
    return not any(is_buffer(value) or getattr(value.type, "encoding", None) for value in op.operands)


def is_elementwise(op: Operation | None) -> TypeGuard[LinalgOp]:
    """Whether each element of each result is computed once, by itself, and without reading the init."""
    if not on_tensors(op) or any(argument.uses for argument in op.body.arguments[op.input_count :]):
        return False
    return all(indexing.is_permutation for indexing in op.indexing_maps[op.input_count :])


def work_of(op: LinalgOp) -> list[Operation]:
    """The ops of its body that compute something."""
    idle = Trait.TERMINATOR | Trait.CONSTANT
    return [nested for nested in op.body if not nested.has(idle) and not isinstance(nested, IndexOp)]


def only_moves(op: Operation | None) -> TypeGuard[LinalgOp]:
    """Whether it is a copy, a transposition or a broadcast of one tensor."""
    if not is_elementwise(op) or len(op.results) != 1 or op.body.first is not op.body.last:
        return False
    yielded = op.body.terminator.operands[0]
    return yielded.argument_of is op.body and isinstance(op.operands[yielded.index].type, TensorType)


def fill_value(tensor: Value) -> Value | None:
    """The scalar that every element of a fill, or of a slice or reshape of one, is equal to."""
    while isinstance(tensor.op, ExtractSlice | Cast | Regrouping):
        tensor = tensor.op.operands[0]
    op = tensor.op
    if not is_elementwise(op) or op.body.first is not op.body.last:
        return None
    yielded = op.body.terminator.operands[tensor.index]
    scalar = op.operands[yielded.index] if yielded.argument_of is op.body else yielded
    return None if isinstance(scalar.type, ShapedType) else scalar


def read_operands(op: LinalgOp) -> Iterator[tuple[int, AffineMap]]:
    """The position and the map of each shaped input whose elements the body uses."""
    for at, indexing in enumerate(op.indexing_maps[: op.input_count]):
        if loop_shape(op.operands[at].type) and op.body.arguments[at].uses:
            yield at, indexing


def extents_of(op: LinalgOp, values: IndexValues) -> list[Expr]:
    """How far each loop runs. Of the operands that give a loop's extent, the one that bounds it best is asked."""
    found: dict[int, Expr] = {}
    for operand, indexing in zip(reversed(op.operands), reversed(op.indexing_maps), strict=True):
        for dim, subscript in enumerate(indexing.results):
            if isinstance(subscript, Dim) and not isinstance(known := found.get(subscript.position), int):
                size = values.size(operand, dim)
                if known is None or isinstance(size, int) or bounds(size)[1] < bounds(known)[1]:
                    found[subscript.position] = size
    return [found[loop] for loop in range(len(op.reduces))]


def reads_each_once(op: LinalgOp, at: int) -> bool:
    """Whether no two iterations read the same element of that operand. A loop that runs once does not count."""
    plain = op.indexing_maps[at].results
    sizes = {
        subscript: size
        for operand, indexing in zip(op.operands, op.indexing_maps, strict=True)
        for subscript, size in zip(indexing.results, loop_shape(operand.type), strict=True)
    }
    return all(Dim(loop) in plain or sizes.get(Dim(loop)) == 1 for loop in range(len(op.reduces)))


def filled(builder: Builder, scalar: Value, init: Value) -> Value:
    return builder.build(linalg.FILL, [init.type], inputs=[scalar], inits=[init]).result


def copied(builder: Builder, source: Value, init: Value, indexing: AffineMap | None = None) -> Value:
    """A linalg.generic that moves the elements of `source`, which `indexing` subscripts, into `init`."""
    type_ = init.type_as(TensorType)
    identity, body = AffineMap.identity(type_.rank), Block([type_.element] * 2, builder.location)
    build.yield_op(Builder(body, None, builder.location), body.arguments[:1])
    maps = [indexing or identity, identity]
    return build.generic(builder, [source], [init], maps, [False] * type_.rank, Region([body])).result
