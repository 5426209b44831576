"""Cuts one loop of an op in two, and makes an op for each part.

                                         %t = exp ins(%a[0:42]) outs(%o[0:42])
%r = exp ins(%a) outs(%o)        =>      %h = insert_slice %t into %o[0:42]
       : tensor<100xf32>                 %u = exp ins(%a[42:100]) outs(%h[42:100])
                                         %r = insert_slice %u into %h[42:100]
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.boxes import Range, Tile
from pyopt.analysis.index_expr import is_nonnegative, maximum, minimum
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import counted
from pyopt.ir.interfaces import DestinationStyle, Index
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.scheduling.tile_plan import plan_tiling, sliceable
from pyopt.transforms.tiling.emit import TileBuilder


class Split(NamedTuple):
    first: Operation
    second: Operation | None
    """None if the point is known to leave one of the parts empty. The op is then as it was."""


def split(context: Context, op: Operation, dim: int, point: Index) -> Split | Refusal:
    """The first part has the first `point` iterations of loop `dim`, or all of them if there are fewer."""
    values, tilable = context.values, sliceable(op, context.values)
    if isinstance(tilable, Refusal):
        return tilable
    if not isinstance(op, DestinationStyle):
        return Refusal("no-inits", f"'{op.name}' has no init in which its parts could meet")
    extents = tilable.result_extents()
    if not 0 <= dim < len(extents):
        return Refusal("no-such-dimension", f"it has {counted(len(extents), 'loop')}, so none is d{dim}")
    if values.of(point) == 0 or is_nonnegative(values.of(point) - extents[dim]):
        return Split(op, None)
    # The points are visited as they would be in tiles of that size.
    plan = plan_tiling(context, tilable, [*[0] * dim, point])
    if isinstance(plan, Refusal):
        return plan
    edge = minimum(maximum(values.of(point), 0), extents[dim])
    spans = Range(0, edge), Range(edge, extents[dim] - edge)
    parts = [tuple([span if loop == dim else None for loop in range(len(extents))]) for span in spans]
    for part in parts:
        if isinstance(needed := tilable.operand_tiles(part), Refusal):
            return needed

    tiles, made, inits = context.tiles_before(op), [], tilable.inits
    for part in parts:
        made.append(op.clone())
        inits = _compute_part(made[-1], part, inits, tiles)
    context.rewriter.replace(op, inits if op.results else [])
    context.finish_edit()
    return Split(*made)


def _compute_part(copy: Operation, part: Tile, inits: Sequence[Value], tiles: TileBuilder) -> list[Value]:
    """Gives the inits with that part of the work done."""
    tilable = sliceable(copy, tiles.values)
    assert not isinstance(tilable, Refusal)
    needed, written, operands = tilable.operand_tiles(part), tilable.result_tiles(part), list(copy.operands)
    assert not isinstance(needed, Refusal)
    operands[tilable.first_init : tilable.first_init + len(inits)] = inits
    results = tilable.become_tile(part, list(map(tiles.slice, operands, needed)), tiles)
    return list(map(tiles.insert, results, inits, written) if results else inits)
