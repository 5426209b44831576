"""Finds the chains of ops that walk the same rows, and gives each chain one loop over blocks of those rows.

    forall head, rows by 96
      %scores = matmul %q[rows], %k          only this block of the scores ever exists
      %p = softmax %scores
      matmul %p, %v

Every op still sees whole rows, so no reduction is cut and nothing is computed twice.
"""

from __future__ import annotations

import enum
import heapq
from collections.abc import Sequence
from math import ceil, prod
from typing import Final, NamedTuple

from pyopt.dialects.linalg.views import Generic
from pyopt.ir.core import Block, Operation
from pyopt.ir.effects import is_effect_free
from pyopt.transforms.structured import fill_value
from pyopt.transforms.tile_and_fuse import packing
from pyopt.transforms.tile_and_fuse.kernels import find_kernel
from pyopt.transforms.tile_and_fuse.scheduler import Scheduler, bytes_of, loops_across
from pyopt.transforms.vectorize.nest import Nest
from pyopt.transforms.vectorize.register_tile import choose_register_tile, is_contraction, likely_extent, may_be_short

_MOST_MEMBERS: Final = 24
_WIDEST_SHARED: Final = 256
"""Each block of rows reads a contraction's other operand again. That pays only if it is no wider than this."""
_FEWEST_ROWS: Final = 48
"""A block of a contraction with fewer would spend too much of its time packing."""
_SHORT_ROW: Final = 64


class Level(enum.Enum):
    TOP = enum.auto()
    IN_GROUP = enum.auto()
    """In the loop of a group with contractions, where the ops between those may form a group of their own."""


class Member(NamedTuple):
    nest: Nest
    rows: Sequence[int]
    """Its loops that the group's loops run along."""

    @property
    def row_bytes(self) -> int:
        return bytes_of(self.nest, self.nest.writes[0], self.rows)

    @property
    def reduces_rows(self) -> bool:
        return bool(self.nest.accumulating) and not is_contraction(self.nest)


class RowGroup(NamedTuple):
    members: Sequence[Member]
    """Each after its users, so the first is the one that is tiled."""

    @property
    def contractions(self) -> list[Member]:
        return [member for member in self.members if is_contraction(member.nest)]

    @property
    def has_contractions(self) -> bool:
        return bool(self.contractions)


def find_row_group(scheduler: Scheduler, last: Nest, level: Level) -> RowGroup | None:
    """The largest group that is worth a loop and ends with that op. Its rows are the first dimensions of the result."""
    kernel = find_kernel(scheduler, last)
    ends_with_contraction = kernel is not None and is_contraction(kernel.root)
    if ends_with_contraction and level is not Level.TOP:
        return None
    candidates = []
    for count in range(len(last.parallel), 0, -1):
        group = _grow(
            scheduler, Member(last, last.parallel[:count]), kernel.root.op if kernel else None, ends_with_contraction
        )
        if _pays_for_contractions(group) if ends_with_contraction else _pays_for_rows(scheduler, group):
            candidates.append(group)
    return max(candidates, key=lambda group: len(group.members), default=None)


def _grow(scheduler: Scheduler, last: Member, root: Operation | None, takes_contractions: bool) -> RowGroup:
    """Take each producer whose users are all in the group and ask it for the same rows."""
    members: dict[Operation, Member] = {}
    wanted: dict[Operation, list[Member | None]] = {last.nest.op: [last]}
    queue = [(-last.nest.op.position, last.nest.op)]
    while queue and len(members) < _MOST_MEMBERS:
        op = heapq.heappop(queue)[1]
        member = wanted[op][0]
        if member is None or any(other is None or other.rows != member.rows for other in wanted[op]):
            continue
        if members and not _may_join(scheduler, member, members, takes_contractions):
            continue
        members[op] = member
        is_first = is_contraction(member.nest) and op is not root
        for access in member.nest.writes if is_first else (*member.nest.reads, *member.nest.writes):
            value = op.operands[access.position]
            if producer := scheduler.nest_of(value, op):
                across = loops_across(member.nest, access, producer, value.index)
                rows = [across[loop] for loop in member.rows if loop in across]
                if producer.op not in wanted:
                    heapq.heappush(queue, (-producer.op.position, producer.op))
                wanted.setdefault(producer.op, []).append(
                    Member(producer, rows) if len(rows) == len(member.rows) else None
                )
    return RowGroup(list(members.values()))


def _may_join(scheduler: Scheduler, member: Member, members: dict[Operation, Member], takes_contractions: bool) -> bool:
    nest = member.nest
    if not is_effect_free(nest.op) or any(user not in members for result in nest.op.results for user in result.uses):
        return False
    if not all(access.indexing.is_projected_permutation for access in nest.reads):
        return False
    if takes_contractions:
        return True
    kernel = find_kernel(scheduler, nest)
    return kernel is None or not is_contraction(kernel.root)


def _pays_for_rows(scheduler: Scheduler, group: RowGroup) -> bool:
    """Whether it walks the same rows several times, and they would have left the cache in between."""
    walks = [
        max(bytes_of(nest, access) for access in (*nest.reads, *nest.writes))
        for nest, rows in group.members
        if prod([likely_extent(nest, loop) for loop in range(len(nest.extents)) if loop not in rows]) > 1
    ]
    is_large = len(walks) > 1 and max(walks) > scheduler.target.l1_bytes // 2
    return is_large and any(member.reduces_rows for member in group.members)


def _pays_for_contractions(group: RowGroup) -> bool:
    """Whether it has two, between which lies a tensor that is large beside their other operands, or a softmax."""
    if len(group.contractions) != 2 or not all(_is_matmul(member.nest) for member in group.contractions):
        return False
    second, first = group.contractions
    inner = prod([likely_extent(first.nest, loop) for loop in first.nest.accumulating])
    middle, columns = (
        prod([likely_extent(nest, loop) for loop in nest.parallel if loop not in rows])
        for nest, rows in (first, second)
    )
    shared = max(inner, columns)
    if any(member.reduces_rows for member in group.members):
        return middle > 1 and shared <= _WIDEST_SHARED
    # Without a softmax the tensor between them is read only once, so there is less to gain.
    return middle > 2 * shared and shared <= _WIDEST_SHARED // 4


def _is_matmul(nest: Nest) -> bool:
    return all(access.indexing.is_projected_permutation for access in nest.reads)


def schedule_row_group(scheduler: Scheduler, group: RowGroup, level: Level) -> tuple[Block, list[Operation]]:
    """Gives the block that its ops now stand in, and the ops that it has made outside them."""
    (last, rows), *producers = group.members
    at, height = (
        _block_for_contractions(scheduler, group) if group.has_contractions else _block_for_rows(scheduler, group)
    )
    sizes = {loop: height if position == at else 1 for position, loop in enumerate(rows)}
    made = _transpose_once(scheduler, group, height)
    scheduler.context.remarks.applied("scheduled", last.op, lambda: _describe(group, sizes, height))
    for member in producers:
        if not fill_value(member.nest.op.results[0]):
            scheduler.context.remarks.applied("fused", member.nest.op, f"into the row group at {last.op.location}")
    ops = [member.nest.op for member in producers]
    loops, _ = scheduler.tile_group(last, ops, sizes, "forall" if level is Level.TOP else "for")
    if not group.has_contractions:
        scheduler.peel_nest(loops)
    assert last.op.parent is not None
    return last.op.parent, made


def _block_for_rows(scheduler: Scheduler, group: RowGroup) -> tuple[int, int]:
    """One row at a time if vectors may run along it. Otherwise they run across the rows, so a register's worth."""
    reductions = [member.nest for member in group.members if member.reduces_rows]
    length = min(prod([likely_extent(nest, loop) for loop in nest.accumulating]) for nest in reductions)
    is_along_rows = length >= _SHORT_ROW and all(nest.may_reorder(scheduler.reassociate) for nest in reductions)
    last, rows = group.members[0]
    return len(rows) - 1, 1 if is_along_rows else scheduler.target.lanes(last.writes[0].element)


def _block_for_contractions(scheduler: Scheduler, group: RowGroup) -> tuple[int, int]:
    """The longest loop that the contractions' other operands lack, in blocks whose intermediates fit the cache."""
    nest, rows = group.contractions[0]

    def shared_extent(at: int) -> int:
        is_shared = any(rows[at] not in access.strides for access in nest.reads)
        return is_shared * (1 if may_be_short(nest, rows[at]) else likely_extent(nest, rows[at]))

    at = max(range(len(rows)), key=shared_extent)
    if not shared_extent(at):
        return at, 1
    extent, row = nest.extents[rows[at]], max(member.row_bytes for member in group.members)
    most = max(scheduler.target.l2_bytes // (2 * row), _FEWEST_ROWS)
    if not isinstance(extent, int):
        return at, min(most, 4 * _FEWEST_ROWS) // 24 * 24
    # A height that divides the rows keeps every size static.
    dividing = [height for height in range(min(most, extent), most // 2, -1) if extent % height == 0]
    return at, dividing[0] if dividing else ceil(extent / ceil(extent / most))


def _transpose_once(scheduler: Scheduler, group: RowGroup, height: int) -> list[Operation]:
    """Each block of rows packs the other operands again, which is quick only if that needs no transposition."""
    made: list[Operation] = []
    for nest, rows in group.contractions:
        tile = choose_register_tile(nest, scheduler.target, scheduler.reassociate, may_pack=True)
        if tile.packed is None or tile.lanes is None or tile.lanes in rows or not isinstance(nest.op, Generic):
            continue
        row_count = prod([nest.most(loop) for loop in rows if loop not in tile.packed.strides])
        if row_count > height and tile.packed.step_in_memory(tile.lanes) != 1:
            made.append(packing.copy_for_lanes(scheduler.context, nest.op, nest, tile.packed, tile.lanes))
            scheduler.has_changed = True
    return made


def _describe(group: RowGroup, sizes: dict[int, int], height: int) -> str:
    steps = ", ".join([f"d{loop} by {size}" for loop, size in sizes.items()])
    largest = height * max(member.row_bytes for member in group.members)
    what = "two contractions and what lies between them" if group.has_contractions else "ops that walk the same rows"
    return f"as a row group of {what}: {steps}, so that its tensors, of about {largest} bytes each, stay in the cache"
