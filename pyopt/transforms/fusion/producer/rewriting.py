"""Carries out a plan: puts copies of the producer into the loops, and erases it if nothing else reads it."""

from __future__ import annotations

from pyopt.analysis.boxes import Box
from pyopt.analysis.index_values import asked_size
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Structured
from pyopt.ir.types import TensorType
from pyopt.transforms.fusion.producer.planning import Plan
from pyopt.transforms.fusion.producer.sites import Carried, Site
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling import as_tilable
from pyopt.transforms.tiling.emit import move_slice
from pyopt.transforms.tiling.shared_outputs import unshared_init
from pyopt.transforms.tiling.tilable import Tilable


def apply_plan(plan: Plan, context: Context) -> list[Operation]:
    """Gives the copies, in the plan's order."""
    producer, op = plan.producer, plan.producer.op
    # All copies are made before any slice is erased, since one may be where another copy is to stand.
    copies = [_copy_for(producer, sites, context) for sites in plan.copies]
    for copy, sites in zip(copies, plan.copies, strict=True):
        for site in sites:
            for read, box in site.reads.items():
                _read_from(copy.results[site.result.index], read, box, context)
    if copies and all(asked_size(user) for result in op.results for user in result.uses):
        for result, init in zip(op.results, producer.inits, strict=True):
            result.replace_uses_with(init)
        context.rewriter.hand_over(op, copies[0])
        context.rewriter.erase(op)
    context.finish_edit()
    return copies


def _copy_for(producer: Tilable, sites: list[Site], context: Context) -> Operation:
    op, work = producer.op, sites[0].work
    tiles = context.tiles_before(min([site.anchor for site in sites], key=lambda anchor: anchor.position))
    tiles.builder.location = op.location
    carried = [(site.result.index, site.carried) for site in sites if site.carried is not None]
    users = {start.iter_arg: set(start.iter_arg.uses) for _, start in carried}
    destinations = {}
    for index, start in carried:
        start.loop.set_operand(_init_operand(start), _new_init(producer, index, start, context))
        destinations[index] = start.iter_arg

    operands = []
    for at, (value, tile) in enumerate(zip(op.operands, work.operands, strict=True)):
        index = at - producer.first_init
        if index in destinations:
            operands.append(tiles.slice(destinations[index], tile))
        elif 0 <= index < len(op.results) and producer.overwrites(index):
            operands.append(tiles.empty(tile, context.values.shape(value), value.type_as(TensorType).element))
        else:
            operands.append(tiles.slice(value, tile))
    copy = as_tilable(op.clone(), context.values)
    assert copy is not None
    copy.become_tile(work.loops, operands, tiles)

    for index, start in carried:
        if start.is_inserted:
            whole = tiles.insert(copy.op.results[index], start.iter_arg, work.operands[producer.first_init + index])
            start.iter_arg.replace_uses_with(whole, users[start.iter_arg].__contains__)
    return copy.op


def _init_operand(start: Carried) -> int:
    return len(start.loop.operands) - len(start.loop.results) + start.position


def _new_init(producer: Tilable, index: int, start: Carried, context: Context) -> Value:
    """The producer's own init, unless that is never read and would be in the way."""
    init = producer.inits[index]
    if not producer.overwrites(index):
        return init
    above = context.tiles_before(start.loop)
    # An init that another op computes would keep that op alive for nothing.
    return above.empty_like(init) if isinstance(init.op, Structured) else unshared_init(init, start.loop.inits, above)


def _read_from(tile: Value, read: ExtractSlice, box: Box, context: Context) -> None:
    extents = context.values.shape(tile)
    if read.result.type is tile.type and all(span.is_whole(size) for span, size in zip(box, extents, strict=True)):
        context.rewriter.replace(read, tile)
    else:
        read.set_operand(0, tile)
        move_slice(read, box, context.rewriter, context.values)
