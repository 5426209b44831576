"""Whether a producer can move into a loop as a whole, so that it runs exactly once and no original stays behind.

That holds if the loop is its first user, and if the tiles that the iterations need partition its results. The loop
then yields each result that is read later. Only such a move can take along an assertion in the producer's body, since
every element is still checked.
"""

from __future__ import annotations

from typing import NamedTuple

from pyopt.analysis.backward_slice import may_trap_on_elements
from pyopt.analysis.boxes import Tile, as_box
from pyopt.analysis.coverage import partition_failure
from pyopt.analysis.index_expr import values_in
from pyopt.analysis.progress import Progress
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import Effect, EffectKind, effects_within
from pyopt.transforms.fusion.loops import TiledLoop, size_ties_around
from pyopt.transforms.fusion.producer.sites import Copy, Site, share_copies
from pyopt.transforms.fusion.producer.sliced import SlicePlanner
from pyopt.transforms.fusion.uses import Use, ops_between
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling.tilable import Tilable


class Move(NamedTuple):
    copy: Copy
    """It stands directly in the loop. From there it may move on into an inner loop."""
    yielded: list[Value]
    """The results that are read after the loop."""


def plan_move(producer: Tilable, reads: list[Use], context: Context) -> Move | None:
    op = producer.op
    assert op.parent is not None
    owners = [use.user.ancestor_in(op.parent) for use in reads]
    loop = min([owner for owner in owners if owner], key=lambda owner: owner.position, default=None)
    if not isinstance(loop, TiledLoop):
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
    return Move(copy, list(yielded))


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
            or may_trap_on_elements(op)
        ):
            return op
    return None
