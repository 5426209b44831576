"""Takes a tensor that nobody reads after a loop out of that loop, so that each iteration has only its own tile.

    for %i iter_args(%o = %c) {                       for %i {
      %r = for %k iter_args(%q = %o) {                  %tile = for %k iter_args(%t = extract_slice %c[%i]) {
        %t = extract_slice %q[%i]               =>        yield matmul outs(%t)
        yield insert_slice (matmul outs(%t)) ...        }
      }                                               }

No other iteration writes to this one's tile, so at its start the tile still holds what the init has there.
"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.boxes import box_within
from pyopt.analysis.final_tiles import FinalTile
from pyopt.analysis.tile_accesses import Accesses
from pyopt.dialects.scf.views import For
from pyopt.dialects.tensor import build
from pyopt.dialects.tensor.views import Empty, ExtractSlice, InsertSlice, SliceInsertion, TensorSlice
from pyopt.dialects.vector.views import Transfer
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import CountedLoop
from pyopt.ir.types import TensorType
from pyopt.transforms.fusion.loops import TiledLoop
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling.emit import move_slice


def stop_writing(
    loop: TiledLoop, index: int, output: FinalTile, accesses: Accesses, init: Value, context: Context
) -> tuple[Value, Sequence[int]]:
    """Leave carried value `index` unchanged, and give the finished tile with the unit dimensions that it lacks.

    Each tile then starts from `init`. That is the loop's init, or the iter_arg itself if that is to carry on.
    """
    writes = output.writes
    iter_arg, last = writes.versions[0], writes.last
    for dim in accesses.sizes:
        dim.set_operand(0, loop.inits[index])
    if isinstance(last, SliceInsertion) and len(writes.insertions) == 1 and all(len(r.uses) == 1 for r in last.results):
        for read in accesses.reads:
            _read_from(init, read, context)
        if isinstance(loop, For):
            loop.set_yielded(index, iter_arg)
        tile = last.source, last.dropped_dims
        context.rewriter.erase(last)
        return tile
    assert isinstance(loop, For)
    _carry_tile_only(loop, init, output, accesses, context)
    finished = loop.yielded[index]
    loop.set_yielded(index, iter_arg)
    return finished, ()


def _read_from(init: Value, read: Operation, context: Context) -> None:
    if isinstance(init.op, Empty) and isinstance(read, ExtractSlice):
        element = init.type_as(TensorType).element
        context.rewriter.replace(read, build.empty(context.rewriter.before(read), read.kept_sizes, element))
    else:
        read.set_operand(0, init)


def _carry_tile_only(loop: For, init: Value, output: FinalTile, accesses: Accesses, context: Context) -> None:
    """Give every version of the tensor the shape of the tile, and count each slice from the tile's corner."""
    values, tile, (iter_arg, *versions) = context.values, output.tile, output.writes.versions
    shape, type_ = values.shape(init), init.type_as(TensorType)
    users = [owner for user in iter_arg.uses if (owner := user.ancestor_in(loop.body))]
    start = context.tiles_before(min(users, key=lambda op: op.position))
    first = start.empty(tile, shape, type_.element) if isinstance(init.op, Empty) else start.slice(init, tile)
    iter_arg.replace_uses_with(first, lambda user: user is not first.op)
    for version in versions:
        context.rewriter.redefine(version, first.type)
    extents = [extent if span is None else span.size for span, extent in zip(tile, shape, strict=True)]
    for op, box in accesses.boxes.items():
        moved = box_within(box, tile)
        assert moved is not None
        if isinstance(op, Transfer):
            indices = context.tiles_before(op)
            operands = list(op.operands)
            op.set_operand_group("indices", [indices.value(span.offset) for span in moved])
            context.rewriter.release(operands)
            continue
        assert isinstance(op, TensorSlice)
        is_whole = all(span.is_whole(extent) for span, extent in zip(moved, extents, strict=True))
        # An inner loop that runs once still makes a tile that consumers can follow. Its insertion says so.
        owner = op.parent_op
        runs_once = owner is not loop and isinstance(owner, CountedLoop) and values.counters(owner) == []
        can_go = isinstance(op, ExtractSlice) or (isinstance(op, InsertSlice) and not runs_once)
        if is_whole and can_go and op.part.type is first.type:
            context.rewriter.replace(op, op.source)
        elif moved != box:
            move_slice(op, moved, context.rewriter, values)
