"""Constructors for the ops that passes make."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pyopt.dialects.linalg.attributes import ITERATOR_TYPE
from pyopt.dialects.linalg.ops import DIALECT, FILL, GENERIC, INDEX, YIELD
from pyopt.dialects.linalg.views import Generic
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, DenseArrayAttr, IntegerAttr
from pyopt.ir.builder import Builder, Field
from pyopt.ir.core import Operation, Region, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.interfaces import Index, split_indices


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


def fill(builder: Builder, scalar: Value, init: Value) -> Operation:
    return builder.build(FILL, inputs=scalar, inits=init)


def transpose(builder: Builder, source: Value, init: Value, permutation: Sequence[int]) -> Operation:
    """Dimension k of the init is dimension `permutation[k]` of the source."""
    return builder.build(DIALECT["transpose"], inputs=source, inits=init, permutation=DenseArrayAttr(permutation))


def relayout(
    builder: Builder, definition: OpDef, source: Value, dest: Value, tiles: Mapping[int, Index], **fields: Field
) -> Operation:
    """A linalg.pack or linalg.unpack. `tiles` has the size for each plain dimension that is cut."""
    fields["static_inner_tiles"], fields["inner_tiles"] = split_indices(list(tiles.values()))
    return builder.build(definition, source=source, dest=dest, inner_dims_pos=DenseArrayAttr(tiles), **fields)
