"""--linalg-fold-unit-extent-dims: drops the loops that run once, and the dimensions of size 1, from linalg.generic.

    generic ins(%x : tensor<1x8x4xf32>) ...     =>    generic ins(collapse_shape %x : tensor<8x4xf32>) ...

Ops that an export has written for `[1, T, D]` and for `[T, D]` then agree on their loops.
"""

from __future__ import annotations

from typing import NamedTuple

from pyopt.dialects.arith import build as arith_build
from pyopt.dialects.linalg import build as linalg_build
from pyopt.dialects.linalg.views import Generic, loop_shape
from pyopt.dialects.shaped.folding import static_part
from pyopt.dialects.shaped.reshapes import Reassociation, Regrouping, groups_without
from pyopt.dialects.tensor import build
from pyopt.ir.affine_expr import AffineExpr, Constant, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Index
from pyopt.ir.types import DYNAMIC, TensorType
from pyopt.transforms.normalize.generics import Operand, generics_in, set_loops, set_operands, writes_into_place
from pyopt.transforms.normalize.reshaping import fold_reshape, reshape_operands
from pyopt.transforms.remarks import Refusal, Remarks
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.unused import erase_unused


class Options(NamedTuple):
    use_rank_reducing_slices: bool = False


class _Plan(NamedTuple):
    loops: list[int]
    """Those that stay."""
    maps: list[AffineMap]
    dropped: dict[int, list[int]]
    """For an operand, the dimensions that go."""


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    context, changed = Context(remarks), False
    for op in generics_in(root):
        match _plan(op, options):
            case Refusal() as refusal:
                remarks.missed("simplified", op, refusal)
            case _Plan() as plan:
                remarks.applied("simplified", op, "by dropping its unit dimensions")
                _apply(context, op, plan, options)
                changed = True
    if changed:
        for reshape in [op for op in root.walk() if isinstance(op, Regrouping)]:
            if reshape.parent is not None:
                fold_reshape(context, reshape)
        erase_unused(root)
    return changed


def _plan(op: Generic, options: Options) -> _Plan | Refusal | None:
    """None if it has nothing to drop."""
    shapes = [loop_shape(operand.type) for operand in op.operands]
    dims = [
        list(zip(indexing.results, shape, strict=True))
        for indexing, shape in zip(op.indexing_maps, shapes, strict=True)
    ]
    units = {subscript for each in dims for subscript, size in each if size == 1 and isinstance(subscript, Dim)}
    units -= _keeping_windows(dims, units, len(op.reduces))
    loops = [loop for loop in range(len(op.reduces)) if Dim(loop) not in units]
    renamed = [Dim(loops.index(loop)) if loop in loops else Constant(0) for loop in range(len(op.reduces))]
    maps, dropped = [], {}
    for at, each in enumerate(dims):
        subscripts = [subscript.replace(renamed) for subscript, _ in each]
        if gone := [dim for dim, (_, size) in enumerate(each) if size == 1 and subscripts[dim] is Constant(0)]:
            dropped[at] = gone
        maps.append(AffineMap(len(loops), 0, [expr for dim, expr in enumerate(subscripts) if dim not in gone]))
    if not dropped:
        return None
    if not options.use_rank_reducing_slices and any(
        at >= op.input_count and writes_into_place(op.operands[at]) for at in dropped
    ):
        reason = "it writes a part of a larger tensor, and would write a reshaped copy instead"
        return Refusal("writes-in-place", reason, remedy="pass use-rank-reducing-slices")
    return _Plan(loops, maps, dropped)


def _keeping_windows(dims: list[list[tuple[AffineExpr, int]]], units: set[Dim], loop_count: int) -> set[Dim]:
    """The unit loops without which a window such as `2 * d0 + d1` would become a plain loop over a longer dimension.

    A plain subscript says that the loop covers its dimension, which a window need not.
    """
    subscripts = [pair for each in dims for pair in each]
    extents = {subscript: size for subscript, size in subscripts if isinstance(subscript, Dim) and size != DYNAMIC}
    without = [Constant(0) if Dim(loop) in units else Dim(loop) for loop in range(loop_count)]
    kept: set[Dim] = set()
    for subscript, size in subscripts:
        simpler = subscript.replace(without)
        if simpler is not subscript and isinstance(simpler, Dim) and extents.get(simpler) != size:
            kept.update(map(Dim, subscript.dims()))
    return kept


def _apply(context: Context, op: Generic, plan: _Plan, options: Options) -> None:
    def old_index(builder: Builder, loop: int) -> Value:
        if loop in plan.loops:
            return linalg_build.index(builder, plan.loops.index(loop))
        return arith_build.index_constant(builder, 0)

    set_loops(op, [op.reduces[loop] for loop in plan.loops], old_index)
    tiles = context.tiles_before(op)
    changes: dict[int, tuple[list[Index], Reassociation]] = {}
    for at, gone in plan.dropped.items():
        sizes = tiles.sizes_of(op.operands[at])
        changes[at] = [size for dim, size in enumerate(sizes) if dim not in gone], groups_without(len(sizes), gone)
    if options.use_rank_reducing_slices:
        _slice_operands(context, op, plan.maps, {at: sizes for at, (sizes, _) in changes.items()})
    else:
        reshape_operands(context, op, plan.maps, changes)


def _slice_operands(context: Context, op: Generic, maps: list[AffineMap], kept: dict[int, list[Index]]) -> None:
    tiles, rewriter = context.tiles_before(op), context.rewriter
    wholes = {at: (op.operands[at], tiles.sizes_of(op.operands[at])) for at in kept}
    operands = list(map(Operand, op.operands, maps, op.body.arguments))
    for at, (whole, sizes) in wholes.items():
        type_ = whole.type_as(TensorType).with_shape(static_part(kept[at]))
        part = build.extract_slice(tiles.builder, whole, [0] * len(sizes), sizes, None, type_)
        operands[at] = operands[at]._replace(value=part)
    set_operands(op, operands[: op.input_count], operands[op.input_count :], rewriter)
    for at, (whole, sizes) in wholes.items():
        if at >= op.input_count:
            result = op.results[at - op.input_count]
            users = set(result.uses)
            rewriter.redefine(result, op.operands[at].type)
            joined = build.insert_slice(rewriter.after(op), result, whole, [0] * len(sizes), sizes)
            rewriter.replace_uses(result, joined, users.__contains__)
    context.finish_edit()
