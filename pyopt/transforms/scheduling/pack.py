"""Makes a structured op work on packed operands, in which each tile of some of its loops is contiguous.

                                        %a4 = linalg.pack %a inner_dims_pos = [1] inner_tiles = [4]
    %r = generic (i, k)           =>    %t = generic (i, k, k') { %o[i] += %a4[i, k, k'] }
           { %o[i] += %a[i, k] }        (an init that was packed is unpacked again)

The new loops come after all the old ones. Where a size does not divide its loop, the last tile is padded with a value
that the body is shown to ignore.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from pyopt.analysis.index_expr import Expr, ceildiv, divide_exactly
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.linalg import build
from pyopt.dialects.linalg.ops import PACK, UNPACK
from pyopt.dialects.linalg.views import Generic, IndexOp, LinalgOp, element_type
from pyopt.dialects.rewriting import arith_constant
from pyopt.ir.affine_expr import Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, type_of
from pyopt.ir.builder import Builder
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import counted
from pyopt.ir.interfaces import Index
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.scheduling.padding import harm_of_padding, zero
from pyopt.transforms.scheduling.tile_plan import plan_tiling
from pyopt.transforms.structured import extents_of, on_tensors
from pyopt.transforms.tiling.combiners import COMBINERS
from pyopt.transforms.tiling.emit import TileBuilder


class Packed(NamedTuple):
    op: Generic
    packs: list[Operation]
    unpacks: list[Operation]


def pack(context: Context, op: Operation, sizes: Sequence[Index]) -> Packed | Refusal:
    """`sizes` has an entry for each loop, and 0 leaves a loop as it is."""
    if not on_tensors(op):
        return Refusal("not-on-tensors", "it is not a structured op on ranked tensors without an encoding")
    values, extents = context.values, extents_of(op, context.values)
    if len(sizes) != len(extents):
        return Refusal("bad-size", f"it has {counted(len(extents), 'loop')}, but {counted(len(sizes), 'size')} given")
    cuts = {loop: values.of(size) for loop, size in enumerate(sizes) if values.of(size) != 0}
    if refusal := _compound_subscript(op, cuts):
        return refusal
    # The points are visited in the order that this tiling would give.
    order = plan_tiling(context, op, [size if loop in cuts else 1 for loop, size in enumerate(sizes)] if cuts else ())
    if isinstance(order, Refusal):
        return order
    ragged = [loop for loop, size in cuts.items() if divide_exactly(extents[loop], size) is None]
    fillers = _harmless_fillers(op, ragged)
    if isinstance(fillers, Refusal):
        return fillers

    tiles = context.tiles_before(op)
    inner = {loop: len(extents) + at for at, loop in enumerate(cuts)}
    operands, maps, layouts = [], [], []
    for at, (operand, indexing) in enumerate(zip(op.operands, op.indexing_maps, strict=True)):
        dims = {loop: indexing.results.index(Dim(loop)) for loop in cuts if Dim(loop) in indexing.results}
        layouts.append({dim: cuts[loop] for loop, dim in dims.items()})
        operands.append(_packed(tiles, operand, layouts[-1], fillers[at] if dims.keys() & ragged else None))
        maps.append(AffineMap(len(extents) + len(cuts), 0, [*indexing.results, *[Dim(inner[loop]) for loop in dims]]))
    reduces, count = [*op.reduces, *[op.reduces[loop] for loop in cuts]], op.input_count
    for index in [nested for nested in op.body if isinstance(nested, IndexOp) and nested.dim in cuts]:
        _count_elements(index, inner[index.dim], tiles.value(cuts[index.dim]))
    body, op.regions = op.regions[0], ()
    packed = build.generic(tiles.builder, operands[:count], operands[count:], maps, reduces, body)
    results = [
        build.relayout(tiles.builder, UNPACK, result, init, _as_indices(tiles, layout)).result if layout else result
        for result, init, layout in zip(packed.results, op.inits, layouts[count:], strict=True)
    ]
    context.rewriter.replace(op, results)
    context.finish_edit()
    packs = [operand.op for operand, layout in zip(operands, layouts, strict=True) if layout and operand.op]
    return Packed(packed, packs, [result.op for result in results if result.op and result.op is not packed])


def _compound_subscript(op: LinalgOp, loops: Collection[int]) -> Refusal | None:
    for at, indexing in enumerate(op.indexing_maps):
        for loop in loops:
            subscripts = [subscript for subscript in indexing.results if loop in subscript.dims()]
            if subscripts not in ([], [Dim(loop)]):
                spelled = " and ".join([f"'{subscript}'" for subscript in subscripts])
                reason = f"d{loop} is not simply one dimension of operand {at}, which it subscripts as {spelled}"
                return Refusal("compound-subscript", reason, remedy=f"give d{loop} the size 0")
    return None


def _harmless_fillers(op: LinalgOp, ragged: Sequence[int]) -> dict[int, Attribute] | Refusal:
    """Zeros, or else the neutral element of a reduction in the body, such as -inf for a maximum."""
    zeros = {at: zero(element_type(operand.type)) for at, operand in enumerate(op.operands)}
    refusal = harm_of_padding(op, ragged, zeros)
    if refusal is None:
        return zeros
    for yielded in op.body.terminator.operands:
        if yielded.op and yielded.op.definition in COMBINERS and type_of(zero(yielded.type)):
            neutral = COMBINERS[yielded.op.definition].neutral(yielded.type)
            fillers = {at: neutral if type_of(filler) is yielded.type else filler for at, filler in zeros.items()}
            if harm_of_padding(op, ragged, fillers) is None:
                return fillers
    return refusal._replace(remedy="choose sizes that divide the loops")


def _as_indices(tiles: TileBuilder, layout: Mapping[int, Expr]) -> dict[int, Index]:
    return {dim: tiles.index(size) for dim, size in layout.items()}


def _packed(tiles: TileBuilder, operand: Value, layout: Mapping[int, Expr], filler: Attribute | None) -> Value:
    if not layout:
        return operand
    element = element_type(operand.type)
    shape = [ceildiv(size, layout.get(dim, 1)) for dim, size in enumerate(tiles.values.shape(operand))]
    dest = tiles.empty((None,) * (len(shape) + len(layout)), [*shape, *layout.values()], element)
    padding = None if filler is None else arith_constant(tiles.builder, filler, element)
    return build.relayout(tiles.builder, PACK, operand, dest, _as_indices(tiles, layout), padding_value=padding).result


def _count_elements(index: IndexOp, inner_loop: int, size: Value) -> None:
    """The old loop now counts tiles. Give the users of its linalg.index the position of the element instead."""
    builder, users = Builder.after(index), set(index.result.uses)
    start = builder.build(arith.MULI, lhs=index.result, rhs=size).result
    position = builder.build(arith.ADDI, lhs=start, rhs=build.index(builder, inner_loop)).result
    index.result.replace_uses_with(position, users.__contains__)
