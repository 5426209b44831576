"""Writes linalg.softmax as the structured ops that it stands for, which can then be tiled, fused and vectorized.

                                             %max = generic { maxnumf } ins(%x) outs(fill NaN)
%r = linalg.softmax dimension(1)      =>     %exp = generic { exp(x - max) } ins(%x, %max) outs(%init)
       ins(%x) outs(%init)                   %sum = generic { addf } ins(%exp) outs(fill 0.0)
                                             %r = generic { divf } ins(%exp, %sum) outs(%init)
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.build import constant
from pyopt.dialects.linalg import build
from pyopt.dialects.linalg.views import Softmax
from pyopt.dialects.math.ops import DIALECT as MATH
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import FloatAttr
from pyopt.ir.builder import Builder
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.types import FloatType, TensorType
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling.combiners import COMBINERS

_Formula = Callable[[Builder, Sequence[Value]], Value]


class Decomposed(NamedTuple):
    ops: list[Operation]
    """In order. The last gives the result."""


def decompose(context: Context, op: Operation) -> Decomposed | Refusal:
    if not isinstance(op, Softmax):
        return Refusal("not-decomposable", f"only linalg.softmax is decomposed, and this is '{op.name}'")
    type_ = op.source.type
    if not all(isinstance(value.type, TensorType) and value.type.encoding is None for value in op.operands):
        return Refusal("not-on-tensors", "its operands are not all ranked tensors without an encoding")
    assert isinstance(type_, TensorType)
    element = type_.element
    if not isinstance(element, FloatType):
        return Refusal("not-decomposable", f"its elements are {element}, which has no exponential")

    made: list[Operation] = []
    tiles = context.tiles_before(op)
    builder, kept = tiles.builder, [dim for dim in range(type_.rank) if dim != op.dimension]
    whole, rows = AffineMap.identity(type_.rank), AffineMap.selecting(type_.rank, kept)
    shape = context.values.shape(op.source)
    blank = tiles.empty((None,) * len(kept), [shape[dim] for dim in kept], element)

    def generic(operands: Sequence[Value], maps: Sequence[AffineMap], formula: _Formula) -> Value:
        body = Block([element] * len(operands), op.location)
        inside = Builder(body, None, op.location)
        build.yield_op(inside, [formula(inside, body.arguments)])
        reduces = [maps[-1] is rows and dim == op.dimension for dim in range(whole.dim_count)]
        made.append(build.generic(builder, operands[:-1], operands[-1:], maps, reduces, Region([body])))
        return made[-1].result

    def reduced(source: Value, combiner: OpDef, start: FloatAttr) -> Value:
        made.append(build.fill(builder, constant(builder, start), blank))
        return generic([source, made[-1].result], [whole, rows], _applying(combiner))

    lowest = COMBINERS[arith.MAXNUMF].neutral(element)
    assert isinstance(lowest, FloatAttr)
    largest = reduced(op.source, arith.MAXNUMF, lowest)
    powers = generic([op.source, largest, op.dest], [whole, rows, whole], _exponential_of_difference)
    total = reduced(powers, arith.ADDF, FloatAttr.of(0.0, element))
    context.rewriter.replace(op, generic([powers, total, op.dest], [whole, rows, whole], _applying(arith.DIVF)))
    context.finish_edit()
    return Decomposed(made)


def _applying(definition: OpDef) -> _Formula:
    return lambda builder, arguments: builder.build(definition, lhs=arguments[0], rhs=arguments[1]).result


def _exponential_of_difference(builder: Builder, arguments: Sequence[Value]) -> Value:
    return builder.build(MATH["exp"], operand=_applying(arith.SUBF)(builder, arguments)).result
