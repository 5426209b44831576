"""--decompose-ops: writes the ops that a back end would lower to slow copies as structured ops, which can be fused.

    %p = tensor.pad %x low[1] high[1]      =>    %e = tensor.empty
                                                 %b = (a fill of each border, inserted into %e)
                                                 %p = insert_slice (copy ins(%x) outs(extract_slice %b)) into %b

Once the copy is fused with the op that computes %x, that op writes straight into the padded tensor. tensor.concat
becomes one such copy for each input. Softmax, packs and unpacks are left to the scheduling primitives for them.
"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.index_expr import Expr
from pyopt.dialects.linalg.views import Pack, Softmax, Unpack
from pyopt.dialects.shaped.folding import static_part
from pyopt.dialects.shaped.reshapes import groups_without
from pyopt.dialects.tensor import build
from pyopt.dialects.tensor.folds.padding import padding_value
from pyopt.dialects.tensor.views import Concat, Pad
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Index, constant_integer
from pyopt.ir.types import DYNAMIC, TensorType
from pyopt.transforms import NoOptions
from pyopt.transforms.normalize.reshaping import reshape
from pyopt.transforms.remarks import Refusal, Remarks
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.scheduling.decompose import decompose
from pyopt.transforms.scheduling.lower_packing import lower_pack, lower_unpack
from pyopt.transforms.structured import copied, filled
from pyopt.transforms.tiling.emit import TileBuilder


def run(root: Operation, options: NoOptions, remarks: Remarks) -> bool:
    context, changed = Context(remarks), False
    for kinds in ((Softmax, Pack, Unpack), (Pad, Concat)):  # A pack leaves a pad behind.
        for op in [op for op in root.walk() if isinstance(op, kinds)]:
            outcome = _unfit_types(op) or _decompose(context, op)
            if isinstance(outcome, Refusal):
                remarks.missed("decomposed", op, outcome)
            else:
                remarks.applied("decomposed", op, "into structured ops")
                changed = True
    return changed


def _decompose(context: Context, op: Operation) -> object:
    match op:
        case Pad():
            return _decompose_pad(context, op)
        case Concat():
            return _decompose_concat(context, op)
        case Pack():
            return lower_pack(context, op)
        case Unpack():
            return lower_unpack(context, op)
    return decompose(context, op)


def _unfit_types(op: Operation) -> Refusal | None:
    types = [value.type for value in (*op.operands, *op.results) if isinstance(value.type, TensorType)]
    if any(type_.encoding or 0 in type_.shape for type_ in types):
        return Refusal("unsliceable-operand", "one of its tensors has an encoding, or no elements")
    return None


def _decompose_pad(context: Context, op: Pad) -> Refusal | None:
    scalar = padding_value(op)
    lows, highs = (
        [n for amount in side if (n := constant_integer(amount)) is not None and n >= 0] for side in (op.low, op.high)
    )
    if scalar is None or len(lows) + len(highs) < 2 * len(op.low):
        return Refusal("irregular-padding", "its padding value or its amounts are not the same in every run")
    tiles, inner = context.tiles_before(op), list(context.values.shape(op.source))
    outer = [low + size + high for low, size, high in zip(lows, inner, highs, strict=True)]
    whole = build.empty(tiles.builder, [tiles.index(size) for size in outer], scalar.type)
    for dim, (low, high) in enumerate(zip(lows, highs, strict=True)):
        for start, width in ((0, low), (low + inner[dim], high)):
            if width:
                offsets = [*lows[:dim], start, *[0] * len(outer[dim + 1 :])]
                sizes = [tiles.index(size) for size in (*inner[:dim], width, *outer[dim + 1 :])]
                whole = _write_part(tiles, scalar, whole, offsets, sizes)
    _replace(context, op, _write_part(tiles, op.source, whole, lows, tiles.sizes_of(op.source)))
    return None


def _decompose_concat(context: Context, op: Concat) -> Refusal | None:
    tiles, dim, values = context.tiles_before(op), op.dimension, context.values
    outer = list(values.shape(op.operands[0]))
    outer[dim] = sum([values.size(part, dim) for part in op.operands])
    whole = build.empty(tiles.builder, [tiles.index(size) for size in outer], op.result.type_as(TensorType).element)
    offsets: list[Expr] = [0] * len(outer)
    for part in list(op.operands):
        whole = _write_part(tiles, part, whole, offsets, tiles.sizes_of(part))
        offsets[dim] += values.size(part, dim)
    _replace(context, op, whole)
    return None


def _write_part(tiles: TileBuilder, source: Value, whole: Value, offsets: Sequence[Expr], sizes: list[Index]) -> Value:
    """`source` is a tensor of those sizes, or a scalar. Unit dimensions are dropped here, where it costs no copy."""
    builder, starts = tiles.builder, [tiles.index(offset) for offset in offsets]
    # MLIR 22 tells by the strides which dimensions a slice drops, and goes wrong if those are dynamic.
    has_static_strides = DYNAMIC not in whole.type_as(TensorType).shape[1:]
    dropped = [dim for dim, size in enumerate(sizes) if size == 1 and has_static_strides]
    kept = [size for dim, size in enumerate(sizes) if dim not in dropped]
    part = build.extract_slice(
        builder, whole, starts, sizes, None, whole.type_as(TensorType).with_shape(static_part(kept))
    )
    if isinstance(source.type, TensorType):
        part = copied(builder, reshape(tiles, source, kept, groups_without(len(sizes), dropped)), part)
    else:
        part = filled(builder, source, part)
    return build.insert_slice(builder, part, whole, starts, sizes)


def _replace(context: Context, op: Operation, whole: Value) -> None:
    context.rewriter.replace(op, build.cast(context.rewriter.before(op), whole, op.result.type))
    context.finish_edit()
