"""Pads the operands of a structured op, so that some of its loops get a static or a rounder extent.

                                                   %a7 = tensor.pad %a : tensor<4x?xf32> to tensor<4x7xf32>
%k = affine.min (7, 12 - %i)                       %b7 = tensor.pad %b : tensor<?x5xf32> to tensor<7x5xf32>
%r = matmul ins(%a : 4x%k, %b : %kx5) outs(%c)  => %t = matmul ins(%a7, %b7) outs(%c)
                                                   %r = materialize_in_destination (extract_slice %t) in %c
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from math import inf
from typing import Literal, NamedTuple

from pyopt.analysis.boxes import Range
from pyopt.analysis.index_expr import Expr, bounds, ceildiv, maximum, spell
from pyopt.dialects.bufferization.ops import MATERIALIZE_IN_DESTINATION
from pyopt.dialects.linalg.ops import COPY
from pyopt.dialects.linalg.views import LinalgOp, element_type, loop_shape
from pyopt.dialects.rewriting import arith_constant
from pyopt.dialects.tensor import build
from pyopt.ir.affine_expr import AffineExpr, Binary, Dim
from pyopt.ir.attributes import Attribute, type_of
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import counted
from pyopt.ir.types import TensorType
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.scheduling.padding import harm_of_padding, pad_to, static_shape, zero
from pyopt.transforms.structured import extents_of, on_tensors
from pyopt.transforms.tiling.emit import TileBuilder

CopyBack = Literal["materialize", "copy", "none"]


class Padded(NamedTuple):
    op: Operation
    pads: list[Operation]
    copies: list[Operation]
    """Those that write each result back to its first init."""


def pad(
    context: Context,
    op: Operation,
    multiples: Mapping[int, int],
    fillers: Sequence[Attribute] = (),
    *,
    nofold: Collection[int] = (),
    copy_back: CopyBack = "materialize",
    to_static: bool = True,
) -> Padded | Refusal:
    """Round each loop in `multiples` up to a multiple of its number: its largest possible extent, if `to_static`.

    `fillers` has the padding for each operand, and is zero by default. The operands in `nofold` get a pad that stays
    even if it adds nothing.
    """
    if not on_tensors(op):
        return Refusal("not-on-tensors", "it is not a structured op on ranked tensors without an encoding")
    extents = extents_of(op, context.values)
    grown = _grown_extents(extents, multiples, to_static)
    if isinstance(grown, Refusal):
        return grown
    shapes = _padded_shapes(context, op, grown)
    if isinstance(shapes, Refusal):
        return shapes
    shapes = {at: shape for at, shape in shapes.items() if at in nofold or _changes(context, op.operands[at], shape)}
    chosen = _fillers(op, shapes, fillers)
    if isinstance(chosen, Refusal):
        return chosen
    if refusal := harm_of_padding(op, [loop for loop in grown if grown[loop] != extents[loop]], chosen):
        return refusal

    tiles = context.tiles_before(op)
    operands = list(op.operands)
    for at, shape in shapes.items():
        filler = arith_constant(tiles.builder, chosen[at], element_type(operands[at].type))
        operands[at] = pad_to(tiles, operands[at], shape, filler, nofold=at in nofold)
    padded = op.clone()
    padded.set_operands(operands)
    for result, init in zip(padded.results, operands[op.input_count :], strict=True):
        result.type = init.type
    tiles.builder.insert(padded)
    results = [_copied_back(tiles, *pair, copy_back) for pair in zip(padded.results, op.inits, strict=True)]
    context.rewriter.hand_over(op, padded)
    context.rewriter.replace(op, results)
    context.finish_edit()
    pads = [made for at in shapes if (made := operands[at].op)]
    return Padded(padded, pads, [result.op for result in results if result.op and copy_back != "none"])


def _grown_extents(extents: Sequence[Expr], multiples: Mapping[int, int], to_static: bool) -> dict[int, Expr] | Refusal:
    grown: dict[int, Expr] = {}
    for loop, multiple in multiples.items():
        if not 0 <= loop < len(extents):
            return Refusal("no-such-dimension", f"it has {counted(len(extents), 'loop')}, so none is d{loop}")
        if multiple < 1:
            return Refusal("bad-size", f"d{loop} cannot be padded to a multiple of {multiple}")
        largest = bounds(extents[loop])[1]
        if to_static and largest == inf:
            reason = f"the extent of d{loop} is {spell(extents[loop])}, which has no known upper bound"
            return Refusal("no-static-bound", reason, remedy=f"tile d{loop} first")
        grown[loop] = ceildiv(max(int(largest), 0) if to_static else extents[loop], multiple) * multiple
    return grown


def _padded_shapes(context: Context, op: LinalgOp, grown: Mapping[int, Expr]) -> dict[int, list[Expr]] | Refusal:
    """For each tensor operand. A dimension under a sliding window grows as far as the windows then reach."""
    shapes = {at: list(context.values.shape(value)) for at, value in enumerate(op.operands) if loop_shape(value.type)}
    assert op.definition.tiling is not None
    work = tuple([Range(0, grown[loop]) if loop in grown else None for loop in range(len(op.reduces))])
    reached = op.definition.tiling(op, context.values).operand_tiles(work)
    if isinstance(reached, Refusal):
        return reached
    for at, shape in shapes.items():
        for dim, (subscript, span) in enumerate(zip(op.indexing_maps[at].results, reached[at], strict=True)):
            if isinstance(subscript, Dim):
                shape[dim] = grown.get(subscript.position, shape[dim])
            elif subscript.dims() & grown.keys():
                if span is None or at >= op.input_count or any(map(_is_division, subscript.walk())):
                    reason = f"the subscript '{subscript}' does not say where the padding of a loop would be"
                    return Refusal("compound-subscript", reason, remedy="leave the loops in that subscript unpadded")
                largest = bounds(shape[dim])[1]
                shape[dim] = maximum(span.offset + span.size, shape[dim] if largest == inf else int(largest))
    return shapes


def _is_division(expr: AffineExpr) -> bool:
    return isinstance(expr, Binary) and expr.kind not in ("+", "*")


def _changes(context: Context, operand: Value, shape: Sequence[Expr]) -> bool:
    return list(context.values.shape(operand)) != shape or list(loop_shape(operand.type)) != static_shape(shape)


def _fillers(op: LinalgOp, padded: Collection[int], given: Sequence[Attribute]) -> dict[int, Attribute] | Refusal:
    chosen = {}
    for at in padded:
        element = element_type(op.operands[at].type)
        if given and at >= len(given):
            return Refusal("bad-padding", f"there is no padding value for operand {at}")
        chosen[at] = given[at] if given else zero(element)
        if type_of(chosen[at]) is not element and str(chosen[at]) != "#ub.poison":
            return Refusal("bad-padding", f"operand {at} holds {element}, but its padding value is {chosen[at]}")
    return chosen


def _copied_back(tiles: TileBuilder, padded: Value, init: Value, how: CopyBack) -> Value:
    builder = tiles.builder
    part = build.extract_slice(builder, padded, [0] * init.type_as(TensorType).rank, tiles.sizes_of(init))
    if how == "copy":
        return builder.build(COPY, inputs=part, inits=init).result
    return (
        part if how == "none" else builder.build(MATERIALIZE_IN_DESTINATION, [init.type], source=part, dest=init).result
    )
