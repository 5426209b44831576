"""Proves that each iteration of the later loop needs only the tile that its partner in the earlier loop finishes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.boxes import Box, Range, Tile, as_box, box_within
from pyopt.analysis.coverage import moving_part, union_over
from pyopt.analysis.final_tiles import FinalTile, NoPartition, final_tile
from pyopt.analysis.index_expr import MIN, Expr, alternatives, is_nonnegative, may_divide_by_zero, values_in
from pyopt.analysis.index_values import IndexValues
from pyopt.analysis.tile_accesses import Accesses, accesses_within
from pyopt.dialects.scf.views import Forall
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import TensorType
from pyopt.transforms.fusion.consumer.offered_tiles import with_encoding
from pyopt.transforms.fusion.loops import TiledLoop
from pyopt.transforms.fusion.merging.pairing import Pairing
from pyopt.transforms.fusion.reads import Read, trace_back
from pyopt.transforms.fusion.uses import Use, uses_of
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.reshapes import has_unknown_shape


class Passed(NamedTuple):
    """A result of the earlier loop that the later one uses."""

    result: Value
    output: FinalTile
    is_covered: bool
    """Whether the tiles leave nothing out."""
    reads: list[Read]
    """The later loop's slices of it, and of its reshapes. Each stays within the tile of its iteration."""
    continued_by: int | None
    """The carried value of the later loop that starts from it."""
    last_accesses: Accesses | None
    """If nothing else needs the tensor and the earlier loop can do without it: that loop's own accesses to it."""
    reshapes: list[Operation]
    """The reshapes of it that stand outside the loops, in block order."""

    @property
    def reshape_inputs(self) -> list[Value]:
        """The values that the sizes and offsets of the reshaped tiles are computed from."""
        return [value for read in self.reads for expr in _reshape_exprs(read) for value in values_in(expr)]

    @property
    def disappears(self) -> bool:
        return self.last_accesses is not None and self.continued_by is None


def plan_passing(pairing: Pairing, result: Value, uses: Sequence[Use], values: IndexValues) -> Passed | Refusal:
    """`uses` are those of `result` and its reshapes by the ops in the later loop, and by that loop itself."""
    first, second, name = pairing.first, pairing.second, result.name or "a result of the earlier loop"
    own = _own_tile(first, result.index, pairing, values)
    if own is None:
        reason = f"it uses {name}, which is not proved to be finished tile by tile"
        return Refusal("needs-whole-result", reason, first, "this is the earlier loop")
    output, is_covered = own
    tile = tuple([span and span.rewritten(pairing.in_second) for span in output.tile])
    slices, continued_by = [], None
    for user, of in uses:
        if isinstance(user, ExtractSlice):
            slices.append((user, of))
        elif user is second and of.value is result and result.uses[second] == 1:
            continued_by = second.inits.index(result)
            starts = _reads_of_start(pairing, continued_by, tile, values)
            if starts is None:
                reason = f"it goes on updating {name}, but not in the tiles of the earlier loop"
                return Refusal("reads-other-tiles", reason, first, "this is the earlier loop")
            slices += [(start, of) for start in starts]
        else:
            return Refusal("needs-whole-result", f"it uses {name} other than through slices", user, "this op uses it")
    reads = []
    for op, of in slices:
        read = trace_back(op, of, moving_part(values.box(op), list(pairing.counters.values())), values)
        if isinstance(read, Refusal):
            return read
        if not _stays_in_tile(read, values.shape(result), tile, pairing):
            reason = f"it may read more of {name} than the same iteration of the earlier loop computes"
            return Refusal("reads-other-tiles", reason, op, "this is the slice", "tile only the loops that both share")
        reads.append(read)
    all_uses = uses_of(first, values, only=result)
    is_needed_later = any(not second.encloses(use.user) for use in all_uses.reads) or any(
        has_unknown_shape(reshape, values) for reshape in all_uses.reshapes
    )
    accesses = None if is_needed_later else accesses_within(output.writes, output.tile, values)
    return Passed(result, output, is_covered, reads, continued_by, accesses, all_uses.reshapes)


def _stays_in_tile(read: Read, shape: Sequence[Expr], tile: Tile, pairing: Pairing) -> bool:
    """Whether the slice needs no more of a result of that shape than `tile`, and can be cut out of that tile."""
    box = as_box(read.part, shape) if read.reshapes else read.box
    if read.reshapes and box_within(read.box, read.reshapes[-1].tile) is None:
        return False
    if with_encoding([read.op]) or any(map(may_divide_by_zero, _reshape_exprs(read))):
        return False
    return _lies_within(box, tile, pairing) and box_within(box, tile) is not None


def _reshape_exprs(read: Read) -> list[Expr]:
    """The offsets and sizes that have to be computed to reshape a tile for this slice."""
    sizes = [size for reshape in read.reshapes for size in reshape.sizes]
    return [*sizes, *[expr for span in read.part for expr in span or ()]] if read.reshapes else []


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
