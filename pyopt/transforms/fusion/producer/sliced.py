"""Where to compute what an extract_slice takes of a producer's result: as deep as it goes without repeating work."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.boxes import Box, Range, Tile
from pyopt.analysis.index_expr import Expr, values_in
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import Branch, LoopLike
from pyopt.transforms.fusion.producer import refusals
from pyopt.transforms.fusion.producer.repetition import repeating_loop
from pyopt.transforms.fusion.producer.sites import Site, box_in_tile, work_for
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.tilable import Tilable


def ops_between(producer: Operation, user: Operation) -> list[Operation] | None:
    """The ops around `user` that are not around `producer`, outermost first. None if a branch lies between the two."""
    around = [user]
    while around[-1].parent is not producer.parent:
        if (owner := around[-1].parent_op) is None:
            return None
        around.append(owner)
    return around[:0:-1]


def plan_slice(producer: Tilable, read: ExtractSlice, around: Sequence[Operation], recompute: bool) -> Site | Refusal:
    """`around` are the ops between the two. The refusal is that of the outermost loop, the easiest to enter."""
    path = [*around, read]
    depth = next(at for at, op in enumerate(path) if not isinstance(op, (LoopLike, Branch)))
    planned: Site | Refusal = refusals.in_other_op(path[depth])
    for at in range(depth, 0, -1):
        if loops := [op for op in path[:at] if isinstance(op, LoopLike)]:
            planned = _plan_before(producer, read, path[at], loops, recompute)
            if isinstance(planned, Site):
                break
    return planned


def _plan_before(
    producer: Tilable, read: ExtractSlice, anchor: Operation, loops: Sequence[LoopLike], recompute: bool
) -> Site | Refusal:
    values, result = producer.values, read.source
    box, shape = values.box(read), values.shape(result)
    work = work_for(producer, result, _tile_before(anchor, box, shape))
    if isinstance(work, Refusal):
        return work
    tile = work.operands[producer.first_init + result.index]
    inside = box_in_tile(box, tile)
    if inside is None or any(map(_is_out_of_bounds, box, shape)):
        return refusals.out_of_bounds(read)
    if not recompute and (loop := repeating_loop(tile, shape, loops, values)):
        return refusals.repeats(loop, result)
    return Site(result, work, anchor, loops[-1], {read: inside})


def _tile_before(anchor: Operation, box: Box, shape: Sequence[Expr]) -> Tile:
    """What is known of the box before `anchor` runs. A dimension along which it moves in there is taken whole."""
    tile: list[Range | None] = []
    for span, extent in zip(box, shape, strict=True):
        is_known = not any(value.is_defined_inside(anchor) for expr in span for value in values_in(expr))
        tile.append(span if is_known and not span.is_whole(extent) else None)
    return tuple(tile)


def _is_out_of_bounds(span: Range, extent: Expr) -> bool:
    """Code that never runs may hide that in constant operands. Written as numbers, it would not verify."""
    offset, size, stride = span
    if not isinstance(offset, int):
        return False
    ends = [offset, offset + (size - 1) * stride] if isinstance(size, int) and isinstance(stride, int) else [offset]
    return offset < 0 or (isinstance(extent, int) and any(end >= extent or (end < 0 and size != 0) for end in ends))
