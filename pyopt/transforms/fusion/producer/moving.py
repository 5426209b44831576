"""Whether a producer can move into a loop as a whole, so that it runs exactly once and no original stays behind.

That holds if the tiles that the iterations need partition its results, and if its other users can come after the loop.
The loop then yields each result that they read. Only such a move can take along an assertion in the producer's body,
since every element is still checked.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from pyopt.analysis.boxes import Tile, as_box
from pyopt.analysis.coverage import partition_failure
from pyopt.analysis.facts import Facts
from pyopt.analysis.index_expr import values_in
from pyopt.analysis.progress import Progress
from pyopt.analysis.traps import may_trap_given
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import Effect, EffectKind, effects_within, is_effect_free
from pyopt.transforms.fusion.loops import TiledLoop, size_ties_around
from pyopt.transforms.fusion.producer.sites import Copy, Site, share_copies
from pyopt.transforms.fusion.producer.sliced import SlicePlanner
from pyopt.transforms.fusion.uses import Use, ops_between
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling.tilable import Tilable

MAX_DELAYED: Final = 32
"""How many ops may move out of the way for one producer. Without a limit, each might move most of the function."""


class Move(NamedTuple):
    copy: Copy
    """It stands directly in the loop. From there it may move on into an inner loop."""
    yielded: list[Value]
    """The results that are read after the loop."""
    delayed: list[Operation]
    """The other users that stand before the loop, and the ops that depend on them. They move below it."""


def plan_move(producer: Tilable, reads: list[Use], loop: Operation, context: Context) -> Move | None:
    """`loop` is in the producer's block, and takes slices of its results."""
    op = producer.op
    assert op.parent is not None
    owners = [use.user.ancestor_in(op.parent) for use in reads]
    delayed = _ops_to_delay([owner for owner in owners if owner and owner.is_before(loop)], loop, context)
    if delayed is None or not isinstance(loop, TiledLoop):
        return None
    sites = []
    for user, of in [use for use, owner in zip(reads, owners, strict=True) if owner is loop]:
        if not isinstance(user, ExtractSlice):
            return None
        # The proof of the partition below shows that the tile is in bounds.
        planner = SlicePlanner(producer, user, of, ops_between(op, user) or (), context)
        site = planner.site_at(1, recompute=True, is_in_bounds=True)
        if not isinstance(site, Site):
            return None
        sites.append(site)
    copy, *others = share_copies(sites)
    yielded = {use.of.result: None for use, owner in zip(reads, owners, strict=True) if owner is not loop}
    checked = yielded or [sites[0].result]
    if others or not all(_partitions(copy.work.results[r.index], r, loop, context) for r in checked):
        return None
    return Move(copy, list(yielded), delayed)


def _ops_to_delay(users: list[Operation], loop: Operation, context: Context) -> list[Operation] | None:
    """None if the loop needs one of them, if one has effects, or if they are too many."""
    assert loop.parent is not None
    found, pending = dict[Operation, None](), list(users)
    while pending:
        op = pending.pop()
        if op in found or loop.is_before(op):
            continue
        if op is loop or len(found) == MAX_DELAYED or not is_effect_free(op) or context.analysis(Progress).may_stop(op):
            return None
        found[op] = None
        pending += [owner for result in op.results for user in result.uses if (owner := user.ancestor_in(loop.parent))]
    return list(found)


def _partitions(tile: Tile, result: Value, loop: TiledLoop, context: Context) -> bool:
    values, producer = context.values, result.op
    counters, shape = values.counters(loop), values.shape(result)
    if counters is None or producer is None:
        return False
    box = as_box(tile, shape)
    variables = [counter.value for counter in counters]
    used = [value for span in box for expr in span for value in values_in(expr)]
    if any(value.is_defined_inside(loop) and value not in variables for value in used):
        return False
    ties = size_ties_around(loop, context)
    return not partition_failure(box, shape, counters) or not partition_failure(
        box, shape, counters, lambda expr: ties.simplify(expr, producer)
    )


def first_op_in_the_way(producer: Operation, loop: Operation, context: Context) -> Operation | None:
    """An op up to the end of `loop` that must not run before an assertion in `producer` has passed."""
    progress, stop = context.analysis(Progress), [Effect(EffectKind.OBSERVABLE)]
    op = producer
    while op is not loop:
        assert op.next is not None
        op = op.next
        if (
            progress.may_stop(op)
            or context.aliasing.conflict(stop, set(effects_within(op)))
            or may_trap_given(op, context.analysis(Facts))
        ):
            return op
    return None
