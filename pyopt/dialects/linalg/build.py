"""Constructors for the ops that passes make."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.linalg.attributes import ITERATOR_TYPE
from pyopt.dialects.linalg.ops import GENERIC, INDEX, YIELD
from pyopt.dialects.linalg.views import Generic
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, IntegerAttr
from pyopt.ir.builder import Builder
from pyopt.ir.core import Operation, Region, Value


def generic(
    builder: Builder,
    inputs: Sequence[Value],
    inits: Sequence[Value],
    maps: Sequence[AffineMap],
    reduces: Sequence[bool],
    body: Region,
) -> Generic:
    """Takes over `body`. There is a result for each init that is a tensor."""
    iterators = ArrayAttr([ITERATOR_TYPE["reduction" if flag else "parallel"] for flag in reduces])
    op = builder.build(
        GENERIC, None, [body], inputs=inputs, inits=inits, indexing_maps=ArrayAttr(maps), iterator_types=iterators
    )
    assert isinstance(op, Generic)
    return op


def yield_op(builder: Builder, values: Sequence[Value]) -> Operation:
    return builder.build(YIELD, values=values)


def index(builder: Builder, dim: int) -> Value:
    return builder.build(INDEX, dim=IntegerAttr(dim)).result
