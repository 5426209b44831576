"""A place in a loop where a tile of a producer's result is wanted, and which places can share one tile."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.boxes import Box, Tile, box_within
from pyopt.analysis.index_expr import bounds, same
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.interfaces import CarryingLoop, DestinationStyle
from pyopt.transforms.fusion.producer import refusals
from pyopt.transforms.fusion.reads import Read
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.tilable import Tilable


class Work(NamedTuple):
    """A part of the producer's work."""

    loops: Tile
    operands: list[Tile]
    """What it touches of each operand."""
    results: list[Tile]


class Carried(NamedTuple):
    """A loop starts from the result. It is to start from the producer's init, and compute each tile on the way."""

    loop: CarryingLoop
    position: int
    iter_arg: Value
    """That of the loop in which the tile is computed, which may be an inner one of a perfect nest."""
    is_inserted: bool
    """Whether the tile has to be put into the iter_arg, because other ops than the site's slices read from there."""


class Site(NamedTuple):
    result: Value
    work: Work
    anchor: Operation
    """The tile is computed before this op."""
    loop: Operation
    """The innermost loop around `anchor`."""
    reads: list[Read]
    carried: Carried | None = None

    @property
    def is_updated(self) -> bool:
        """Whether an op in the loop goes on to write over the tile, as a matmul does over its zeros."""
        users = [(read.op.result, user) for read in self.reads for user in read.op.result.uses]
        updates = any(isinstance(user, DestinationStyle | CarryingLoop) and part in user.inits for part, user in users)
        return updates or self.carried is not None


class Copy(NamedTuple):
    """One copy of the producer, and the sites that it serves."""

    work: Work
    loop: Operation
    sites: list[Site]
    """The first has the anchor before which the copy stands."""


def work_for(producer: Tilable, result: Value, tile: Tile) -> Work | Refusal:
    """The work that finishes that tile of `result`, and perhaps a little more."""
    loops = producer.loops_for(producer.first_init + result.index, tile)
    if isinstance(loops, Refusal):
        return loops
    if cut := [loop for loop in producer.accumulating_loops() if loops[loop] is not None]:
        return refusals.cuts_reduction(result, cut[0])
    operands = producer.operand_tiles(loops)
    if isinstance(operands, Refusal):
        return operands
    results = producer.result_tiles(loops)
    for dim, (wanted, made) in enumerate(zip(tile, results[result.index], strict=True)):
        if made is not None and (wanted is None or not same(wanted.offset, made.offset)):
            return refusals.no_tile(result, dim)
    return Work(loops, operands, results)


def lies_in(box: Box, tile: Tile) -> bool:
    """Whether the box can be counted from the corner of the tile, and does not evidently reach outside."""
    inside = box_within(box, tile)
    return inside is not None and not any(bounds(span.offset)[1] < 0 or bounds(span.size)[1] < 0 for span in inside)


def share_copies(sites: Sequence[Site]) -> list[Copy]:
    """A site needs no copy of its own if another in its block, or before it in a block around that, has its tile."""
    copies: dict[tuple[Block | None, Tile], Copy] = {}
    patterns: dict[tuple[bool, ...], None] = {}
    # Larger tiles come first, so that they are there when the smaller ones look for them.
    for site in sorted(sites, key=lambda site: (_cut_count(site), len(list(site.anchor.ancestors())))):
        patterns[tuple(span is not None for span in site.work.loops)] = None
        if (found := _copy_with_tile(site, copies, list(patterns))) is None:
            copies[site.anchor.parent, site.work.loops] = Copy(site.work, site.loop, [site])
        else:
            first = found.sites[0].anchor
            is_earlier = site.anchor.parent is first.parent and site.anchor.is_before(first)
            found.sites.insert(0 if is_earlier else len(found.sites), site)
    return list(copies.values())


def _cut_count(site: Site) -> int:
    return sum(span is not None for span in site.work.loops)


def _copy_with_tile(
    site: Site, copies: dict[tuple[Block | None, Tile], Copy], patterns: Sequence[Sequence[bool]]
) -> Copy | None:
    """Each of `patterns` says which loops of the producer some copy cuts."""
    if site.carried is not None:
        return copies.get((site.anchor.parent, site.work.loops))
    for place in (site.anchor, *site.anchor.ancestors()):
        for pattern in patterns:
            loops = tuple([span if is_cut else None for span, is_cut in zip(site.work.loops, pattern, strict=True)])
            found = copies.get((place.parent, loops))
            if found is not None and (place is site.anchor or not place.is_before(found.sites[0].anchor)):
                return found
    return None
