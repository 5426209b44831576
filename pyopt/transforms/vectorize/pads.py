"""A tensor.pad as one masked read, whose padding fills the lanes that lie beyond the source."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.arith.build import as_value
from pyopt.dialects.tensor import build as tensor_build
from pyopt.dialects.tensor.folds.padding import padding_value
from pyopt.dialects.tensor.views import Pad
from pyopt.dialects.vector import build as vector_build
from pyopt.ir.interfaces import constant_integer
from pyopt.ir.types import FloatType, IndexType, IntegerType, TensorType
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context


def vectorize_pad(context: Context, op: Pad, vector_sizes: Sequence[int] | None) -> Refusal | None:
    type_, scalar = op.result.type_as(TensorType), padding_value(op)
    is_plain = isinstance(type_.element, IntegerType | IndexType | FloatType) and type_.encoding is None
    if scalar is None or not is_plain or any(constant_integer(amount) != 0 for amount in op.low):
        return Refusal("irregular-padding", "it does not pad with one number, at the high ends only")
    if min(type_.shape, default=0) <= 0 or tuple(vector_sizes or type_.shape) != type_.shape:
        return Refusal("dynamic-size", "its result must have a static shape, which is that of the vector")
    tiles = context.tiles_before(op)
    builder, dims = tiles.builder, range(type_.rank)
    origin = [as_value(builder, 0)] * type_.rank
    mask = vector_build.create_mask(
        builder, [as_value(builder, size) for size in tiles.sizes_of(op.source)], type_.shape
    )
    lanes = vector_build.transfer_read(builder, op.source, origin, dims, type_.shape, scalar, mask)
    whole = tensor_build.empty(builder, type_.shape, type_.element)
    context.rewriter.replace(op, vector_build.transfer_write(builder, lanes, whole, origin, dims, None))
    return None
