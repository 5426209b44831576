"""Carries out a plan: puts copies of the producer into the loops, and erases it if nothing else reads it."""

from __future__ import annotations

from pyopt.analysis.boxes import Box
from pyopt.analysis.index_values import asked_size
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Structured
from pyopt.ir.types import TensorType
from pyopt.transforms.fuse_producer.planning import Plan
from pyopt.transforms.fuse_producer.sites import Carried, Site
from pyopt.transforms.tiling import as_tilable
from pyopt.transforms.tiling.editor import Editor
from pyopt.transforms.tiling.tilable import Tilable


def apply_plan(plan: Plan, editor: Editor) -> list[Operation]:
    """Gives the copies, in the plan's order."""
    producer, op = plan.producer, plan.producer.op
    # All copies are made before any slice is erased, since one may be where another copy is to stand.
    copies = [_copy_for(producer, sites, editor) for sites in plan.copies]
    for copy, sites in zip(copies, plan.copies, strict=True):
        for site in sites:
            for read, box in site.reads.items():
                _read_from(copy.results[site.result.index], read, box, editor)
    if copies and all(asked_size(user) for result in op.results for user in result.uses):
        for result, init in zip(op.results, op.inits, strict=True):
            result.replace_uses_with(init)
        editor.erase(op)
    return copies


def _copy_for(producer: Tilable, sites: list[Site], editor: Editor) -> Operation:
    op, work = producer.op, sites[0].work
    tiles = editor.before(min([site.anchor for site in sites], key=lambda anchor: anchor.position))
    tiles.builder.location = op.location
    carried = [(site.result.index, site.carried) for site in sites if site.carried is not None]
    users = {start.iter_arg: set(start.iter_arg.uses) for _, start in carried}
    destinations = {}
    for index, start in carried:
        start.loop.set_operand(_init_operand(start), _new_init(producer, index, start, editor))
        destinations[index] = start.iter_arg

    operands = []
    for at, (value, tile) in enumerate(zip(op.operands, work.operands, strict=True)):
        index = at - producer.first_init
        if index in destinations:
            operands.append(tiles.slice(destinations[index], tile))
        elif 0 <= index < len(op.results) and producer.overwrites(index):
            operands.append(tiles.empty(tile, editor.values.shape(value), value.type_as(TensorType).element))
        else:
            operands.append(tiles.slice(value, tile))
    copy = as_tilable(op.clone(), editor.values)
    assert copy is not None
    copy.become_tile(work.loops, operands, tiles)

    for index, start in carried:
        if start.is_inserted:
            whole = tiles.insert(copy.op.results[index], start.iter_arg, work.operands[producer.first_init + index])
            start.iter_arg.replace_uses_with(whole, users[start.iter_arg].__contains__)
    return copy.op


def _init_operand(start: Carried) -> int:
    return len(start.loop.operands) - len(start.loop.results) + start.position


def _new_init(producer: Tilable, index: int, start: Carried, editor: Editor) -> Value:
    """The producer's own init, unless that is never read and would be in the way."""
    init = producer.op.inits[index]
    # MLIR's bufferization can give one buffer to two shared outputs that have one init.
    if not producer.overwrites(index) or not (isinstance(init.op, Structured) or start.loop in init.uses):
        return init
    return editor.before(start.loop).empty_like(init)


def _read_from(tile: Value, read: ExtractSlice, box: Box, editor: Editor) -> None:
    extents = editor.values.shape(tile)
    if read.result.type is tile.type and all(span.is_whole(size) for span, size in zip(box, extents, strict=True)):
        editor.replace(read, tile)
    else:
        read.set_operand(0, tile)
        editor.move_slice(read, box)
