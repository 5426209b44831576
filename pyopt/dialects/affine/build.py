"""Constructors of affine ops. Each inserts its op at the builder. Operands are dimensions, then symbols."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.affine import ops as affine
from pyopt.dialects.affine.views import If
from pyopt.dialects.control_flow import conditional_regions
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.builder import Builder
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import Type


def apply(builder: Builder, map_: AffineMap, operands: Sequence[Value]) -> Value:
    """Any index will do as a dimension here, but what varies with an affine loop may not be a symbol."""
    return builder.build(affine.APPLY, map=map_, mapOperands=operands).result


def minimum(builder: Builder, map_: AffineMap, operands: Sequence[Value]) -> Value:
    return builder.build(affine.MIN, map=map_, mapOperands=operands).result


def maximum(builder: Builder, map_: AffineMap, operands: Sequence[Value]) -> Value:
    return builder.build(affine.MAX, map=map_, mapOperands=operands).result


def if_op(
    builder: Builder,
    condition: IntegerSet,
    operands: Sequence[Value],
    result_types: Sequence[Type] = (),
    with_else: bool = False,
) -> If:
    """Without results, its blocks end with their yields. With results it has two empty blocks, for `yield_op`."""
    regions = conditional_regions(affine.YIELD, bool(result_types), with_else, builder.location)
    op = builder.build(affine.IF, result_types, regions, condition=condition, operands=operands)
    assert isinstance(op, If)
    return op


def yield_op(builder: Builder, values: Sequence[Value] = ()) -> Operation:
    return builder.build(affine.YIELD, operands=values)
