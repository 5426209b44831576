"""Whether a loop that starts from a producer's result can compute it tile by tile instead.

That holds if the tiles which its iterations write partition the tensor, and each iteration reads only its own. A tile
then still holds what the loop started with when its iteration begins. The iterations of a reduction share their tile.
"""

from __future__ import annotations

from pyopt.analysis.coverage import moving_part, partition_flaw
from pyopt.analysis.enumeration import Defect, Flaw
from pyopt.analysis.index_values import IndexValues, asked_size
from pyopt.analysis.loop_writes import Broken, Insertion, Writes, writes_of
from pyopt.analysis.size_ties import SizeTies
from pyopt.analysis.tile_accesses import accesses_within
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.interfaces import CarryingLoop, CountedLoop
from pyopt.transforms.fuse_producer import refusals
from pyopt.transforms.fuse_producer.sites import Carried, Site, box_in_tile, work_for
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.tilable import Tilable


def partitioning_writes(loop: CarryingLoop, index: int, values: IndexValues, ties: SizeTies) -> Writes | Refusal:
    """What an iteration writes of carried value `index`, if the iterations write each element in just one of them."""
    init = loop.inits[index]
    counters = values.counters(loop) if isinstance(loop, CountedLoop) else None
    writes = writes_of(loop, index, values)
    if isinstance(writes, Broken):
        return refusals.not_threaded(loop, init, writes)
    if counters is None:
        return refusals.no_partition(loop, init, Flaw(Defect.IRREGULAR))
    shape = values.shape(init)
    flaw = partition_flaw(writes.box, shape, counters)
    if flaw is not None and flaw.defect in (Defect.MAYBE_UNCOVERED, Defect.IRREGULAR):
        flaw = partition_flaw(writes.box, shape, counters, lambda expr: ties.simplify(expr, loop))
    return writes if flaw is None else refusals.no_partition(loop, init, flaw)


def plan_carried(producer: Tilable, loop: CarryingLoop, index: int, ties: SizeTies) -> Site | Refusal:
    values, result, iter_arg = producer.values, loop.inits[index], loop.iter_args[index]
    writes = partitioning_writes(loop, index, values, ties)
    if isinstance(writes, Refusal):
        return writes
    assert isinstance(loop, CountedLoop)
    tile = moving_part(writes.box, values.counters(loop) or [])
    accesses = accesses_within(writes, tile, values)
    if accesses is None:
        return refusals.reads_other_tiles(loop, result)
    work = work_for(producer, result, tile)
    if isinstance(work, Refusal):
        return work
    made = work.operands[producer.first_init + result.index]
    if [span is None for span in made] != [span is None for span in tile]:
        return refusals.no_tile(result, next(dim for dim, span in enumerate(tile) if (span is None) != (not made[dim])))

    users = [user for user in iter_arg.uses if not asked_size(user)]
    reads = {}
    for read in users:
        if isinstance(read, ExtractSlice):
            if (inside := box_in_tile(accesses.slices[read], made)) is None:
                return refusals.out_of_bounds(read)
            reads[read] = inside
    # What an iteration does not overwrite at once, it may keep or read later.
    is_inserted = not all(
        user in reads or (isinstance(user, Insertion) and accesses.slices[user] == writes.box) for user in users
    )
    if not reads and not is_inserted:
        return refusals.never_read(loop, result)
    anchor = min([owner for user in users if (owner := user.ancestor_in(loop.body))], key=lambda op: op.position)
    return Site(result, work, anchor, loop, reads, Carried(loop, index, iter_arg, is_inserted))
