"""A place in a loop where a tile of a producer's result is wanted."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.analysis.boxes import Box, Tile, box_within
from pyopt.analysis.index_expr import bounds, same
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import CarryingLoop
from pyopt.transforms.fusion.producer import refusals
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.tilable import Tilable


class Work(NamedTuple):
    """A part of the producer's work."""

    loops: Tile
    operands: list[Tile]
    """What it touches of each operand."""


class Carried(NamedTuple):
    """A loop starts from the result. It is to start from the producer's init, and compute each tile on the way."""

    loop: CarryingLoop
    position: int
    iter_arg: Value
    """That of the loop in which the tile is computed, which may be an inner one of a perfect nest."""
    is_inserted: bool
    """Whether the tile has to be put into the iter_arg, because more than `reads` see what is there."""


class Site(NamedTuple):
    result: Value
    work: Work
    anchor: Operation
    """The tile is computed before this op."""
    loop: Operation
    """The innermost loop around `anchor`."""
    reads: dict[ExtractSlice, Box]
    """The slices that are to read the tile, each with its box in that."""
    carried: Carried | None = None


def work_for(producer: Tilable, result: Value, tile: Tile) -> Work | Refusal:
    """The work that finishes that tile of `result`, and perhaps a little more."""
    init = producer.first_init + result.index
    loops = producer.loops_for(init, tile)
    if isinstance(loops, Refusal):
        return loops
    if cut := [loop for loop in producer.accumulating_loops() if loops[loop] is not None]:
        return refusals.cuts_reduction(result, cut[0])
    operands = producer.operand_tiles(loops)
    if isinstance(operands, Refusal):
        return operands
    for dim, (wanted, made) in enumerate(zip(tile, operands[init], strict=True)):
        if made is not None and (wanted is None or not same(wanted.offset, made.offset)):
            return refusals.no_tile(result, dim)
    return Work(loops, operands)


def box_in_tile(box: Box, tile: Tile) -> Box | None:
    """The box, counted from the corner of a tile that holds it. None if it evidently reaches outside."""
    inside = box_within(box, tile)
    if inside is None or any(bounds(span.offset)[1] < 0 or bounds(span.size)[1] < 0 for span in inside):
        return None
    return inside
