"""Proves that each iteration of the later loop needs only the tile that its partner in the earlier loop finishes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.boxes import Box, Range, Tile, box_within
from pyopt.analysis.coverage import union_over
from pyopt.analysis.final_tiles import FinalTile, NoPartition, final_tile
from pyopt.analysis.index_expr import MIN, alternatives, is_nonnegative
from pyopt.analysis.index_values import IndexValues, asked_size
from pyopt.analysis.tile_accesses import Accesses, accesses_within
from pyopt.dialects.scf.views import Forall
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import TensorType
from pyopt.transforms.fusion.consumer.offered_tiles import with_encoding
from pyopt.transforms.fusion.loops import TiledLoop
from pyopt.transforms.fusion.merging.pairing import Pairing
from pyopt.transforms.remarks import Refusal


class Passed(NamedTuple):
    """A result of the earlier loop that the later one uses."""

    result: Value
    output: FinalTile
    is_covered: bool
    """Whether the tiles leave nothing out."""
    reads: dict[ExtractSlice, Box]
    """The later loop's slices of it, each with its box counted from the corner of the tile."""
    continued_by: int | None
    """The carried value of the later loop that starts from it."""
    last_accesses: Accesses | None
    """If nothing else needs the tensor and the earlier loop can do without it: that loop's own accesses to it."""

    @property
    def disappears(self) -> bool:
        return self.last_accesses is not None and self.continued_by is None


def plan_passing(pairing: Pairing, result: Value, users: Sequence[Operation], values: IndexValues) -> Passed | Refusal:
    """`users` are those of `result` in the later loop, which may be among them itself."""
    first, second, name = pairing.first, pairing.second, result.name or "a result of the earlier loop"
    own = _own_tile(first, result.index, pairing, values)
    if own is None:
        reason = f"it uses {name}, which is not proved to be finished tile by tile"
        return Refusal("needs-whole-result", reason, first, "this is the earlier loop")
    output, is_covered = own
    tile = tuple([span and span.rewritten(pairing.in_second) for span in output.tile])
    slices, continued_by = [], None
    for user in users:
        if isinstance(user, ExtractSlice):
            slices.append(user)
        elif user is second and result.uses[second] == 1:
            continued_by = second.inits.index(result)
            starts = _reads_of_start(pairing, continued_by, tile, values)
            if starts is None:
                reason = f"it goes on updating {name}, but not in the tiles of the earlier loop"
                return Refusal("reads-other-tiles", reason, first, "this is the earlier loop")
            slices += starts
        elif not asked_size(user):
            return Refusal("needs-whole-result", f"it uses {name} other than through slices", user, "this op uses it")
    reads = {}
    for read in slices:
        box = values.box(read)
        moved = box_within(box, tile) if _lies_within(box, tile, pairing) else None
        if moved is None or with_encoding([read]):
            reason = f"it may read more of {name} than the same iteration of the earlier loop computes"
            return Refusal(
                "reads-other-tiles", reason, read, "this is the slice", "tile only the loops that both share"
            )
        reads[read] = moved
    is_needed_later = any(not second.encloses(user) and not asked_size(user) for user in result.uses)
    accesses = None if is_needed_later else accesses_within(output.writes, output.tile, values)
    return Passed(result, output, is_covered, reads, continued_by, accesses)


def _own_tile(loop: TiledLoop, index: int, pairing: Pairing, values: IndexValues) -> tuple[FinalTile, bool] | None:
    """The tile that no other iteration writes to, and whether such tiles cover the tensor."""
    type_ = loop.results[index].type
    if not isinstance(type_, TensorType) or type_.encoding is not None:
        return None
    found = final_tile(loop, index, values, pairing.ties, at=pairing.tied_at)
    if not isinstance(found, FinalTile | NoPartition) or with_encoding(found.writes.insertions):
        return None
    if isinstance(found, FinalTile):
        return found, True
    # An inner loop of a nest writes only a band of the tensor. It is enough that its tiles do not overlap.
    box, shape, counters = found.writes.box, values.shape(found.writes.versions[0]), values.counters(loop)
    if counters is None or union_over(box, counters, shape) is None:
        return None
    tile = tuple([None if span.is_whole(extent) else span for span, extent in zip(box, shape, strict=True)])
    return FinalTile(found.writes, tile), False


def _reads_of_start(pairing: Pairing, index: int, tile: Tile, values: IndexValues) -> list[ExtractSlice] | None:
    """The slices by which a forall reads a shared output. None unless `tile` is all that an iteration touches."""
    second = pairing.second
    own = _own_tile(second, index, pairing, values)
    accesses = own and accesses_within(own[0].writes, own[0].tile, values)
    if own is None or accesses is None:
        return None
    for mine, theirs in zip(own[0].tile, tile, strict=True):
        if (mine is None) != (theirs is None):
            return None
        if mine and theirs and not mine.rewritten(pairing.tied).same_as(theirs.rewritten(pairing.tied)):
            return None
    if not isinstance(second, Forall):
        return []
    slices = [op for op in accesses.reads if isinstance(op, ExtractSlice)]
    return slices if len(slices) == len(accesses.reads) else None


def _lies_within(box: Box, tile: Tile, pairing: Pairing) -> bool:
    return all(
        outer is None or _range_within(span.rewritten(pairing.tied), outer.rewritten(pairing.tied))
        for span, outer in zip(box, tile, strict=True)
    )


def _range_within(inner: Range, outer: Range) -> bool:
    if inner.same_as(outer):
        return True
    if outer.stride != 1 or not is_nonnegative(inner.stride - 1) or not is_nonnegative(inner.offset - outer.offset):
        return False
    inner_ends = alternatives(inner.offset + (inner.size - 1) * inner.stride + 1, MIN)
    outer_ends = alternatives(outer.offset + outer.size, MIN)
    return all(any(is_nonnegative(limit - end) for end in inner_ends) for limit in outer_ends)
