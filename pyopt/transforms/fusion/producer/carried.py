"""Whether a loop that starts from a producer's result can compute it tile by tile instead.

That holds if the tiles which its iterations write partition the tensor, and each iteration reads only its own. A tile
then still holds what the loop started with when its iteration begins. The iterations of a reduction share their tile.
"""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from pyopt.analysis.boxes import Tile, box_within
from pyopt.analysis.coverage import moving_part, partition_failure
from pyopt.analysis.final_tiles import NoPartition, final_tile
from pyopt.analysis.index_values import IndexValues, asked_size
from pyopt.analysis.loop_writes import UnknownWrites, Writes, overwrites_its_box, writes_of
from pyopt.analysis.size_ties import SizeTies
from pyopt.analysis.tile_accesses import Accesses, accesses_within
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import CarryingLoop, CountedLoop
from pyopt.transforms.fusion.producer import refusals
from pyopt.transforms.fusion.producer.sites import Carried, Site, lies_in, work_for
from pyopt.transforms.fusion.reads import Read
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.tilable import Tilable


class _Level(NamedTuple):
    """A loop of a nest, in which each iteration is the first and the only one to touch its tile."""

    loop: CarryingLoop
    writes: Writes
    tile: Tile
    accesses: Accesses

    @property
    def iter_arg(self) -> Value:
        return self.writes.versions[0]

    @property
    def users(self) -> list[Operation]:
        return [user for user in self.iter_arg.uses if not asked_size(user)]


def plan_carried(producer: Tilable, loop: CarryingLoop, index: int, ties: SizeTies) -> Site | Refusal:
    values, result = producer.values, loop.inits[index]
    found = final_tile(loop, index, values, ties)
    if isinstance(found, UnknownWrites):
        return refusals.not_threaded(loop, result, found)
    if isinstance(found, NoPartition):
        return refusals.no_partition(loop, result, found.failure)
    accesses = accesses_within(*found, values)
    if accesses is None:
        return refusals.reads_other_tiles(loop, result)
    levels = [_Level(loop, *found, accesses)]
    while inner := _next_level(levels[-1], values):
        levels.append(inner)
    # A loop with one iteration splits nothing, and may well be a reduction.
    splitting = [level for above, level in pairwise(levels) if level.tile != above.tile]
    for level in reversed(splitting):
        site = _site(producer, loop, index, level)
        if isinstance(site, Site) or site.code == "never-read":
            return site
    return _site(producer, loop, index, levels[0])


def _next_level(outer: _Level, values: IndexValues) -> _Level | None:
    """In a perfect nest, an inner loop takes over the whole tensor, and partitions the outer loop's tile of it."""
    loop, *others = outer.users
    if others or not isinstance(loop, CarryingLoop) or not isinstance(loop, CountedLoop):
        return None
    counters, writes = values.counters(loop), writes_of(loop, loop.inits.index(outer.iter_arg), values)
    if counters is None or isinstance(writes, UnknownWrites):
        return None
    box = box_within(writes.box, outer.writes.box)
    if box is None or partition_failure(box, [span.size for span in outer.writes.box], counters):
        return None
    tile = tuple([own or above for own, above in zip(moving_part(writes.box, counters), outer.tile, strict=True)])
    accesses = accesses_within(writes, tile, values)
    return None if accesses is None else _Level(loop, writes, tile, accesses)


def _site(producer: Tilable, outermost: CarryingLoop, index: int, level: _Level) -> Site | Refusal:
    result, boxes, users = outermost.inits[index], level.accesses.boxes, level.users
    work = work_for(producer, result, level.tile)
    if isinstance(work, Refusal):
        return work
    made = work.results[result.index]
    for dim, span in enumerate(level.tile):
        if span is not None and made[dim] is None:
            return refusals.no_tile(result, dim)
    reads = [Read(user, boxes[user]) for user in users if isinstance(user, ExtractSlice)]
    for read in reads:
        if not lies_in(read.box, made):
            return refusals.out_of_bounds(read.op)
    # What an iteration does not overwrite at once, it may keep or read later.
    is_inserted = not all(
        isinstance(user, ExtractSlice) or (overwrites_its_box(user) and boxes[user] == level.writes.box)
        for user in users
    )
    if not reads and not is_inserted:
        return refusals.never_read(level.loop, result)
    owners = [owner for user in users if (owner := user.ancestor_in(level.loop.body))]
    anchor = min(owners, key=lambda op: op.position)
    return Site(result, work, anchor, level.loop, reads, Carried(outermost, index, level.iter_arg, is_inserted))
