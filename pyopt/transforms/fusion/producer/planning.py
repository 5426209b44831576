"""Decides which copies of one producer to make, and where. Nothing here changes the IR."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

from pyopt.analysis.index_values import asked_size
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import Branch, CarryingLoop, LoopLike
from pyopt.ir.types import TensorType
from pyopt.transforms.fusion.loops import size_ties_around
from pyopt.transforms.fusion.producer import refusals
from pyopt.transforms.fusion.producer.carried import plan_carried
from pyopt.transforms.fusion.producer.post_ops import PostOps
from pyopt.transforms.fusion.producer.sites import Site
from pyopt.transforms.fusion.producer.sliced import ops_between, plan_slice
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling.tilable import Tilable

MAX_COPIES: Final = 8
"""Of an op that only fused ops read. In a chain of stencils, each op would need more copies than the one after it."""


class Request(NamedTuple):
    """What the pass or the primitive asks for."""

    recompute: bool
    only: Operation | None = None
    """The loop to fuse into, if not all."""
    post_ops: PostOps | None = None
    """If given, the ops that follow an earlier tiled loop are left for that one."""


class Plan(NamedTuple):
    producer: Tilable
    copies: list[list[Site]]
    """For each copy, the sites that it serves. They are in one block, and need the same work."""
    refused: list[Refusal]


def plan_fusion(producer: Tilable, context: Context, request: Request) -> Plan:
    op = producer.op
    sites: list[Site] = []
    refused: list[Refusal] = []
    other_user = None
    for user, planned in _plan_uses(producer, context, request):
        if isinstance(planned, Site):
            sites.append(planned)
        else:
            other_user = other_user or user
            refused += [] if planned is None else [planned]
    if not sites:
        return Plan(producer, [], refused)
    if refusal := _unfit(producer, request):
        return Plan(producer, [], [refusal])

    is_free = not any(isinstance(value.type, TensorType) for value in op.operands[: producer.first_init])
    if other_user is not None and not is_free and not request.recompute and request.only is None:
        # The whole result is there anyway. Following it upstream would copy a long chain once for each loop.
        wanted = [site for site in sites if not _is_for_fused_op(site, context)]
        refused += [refusals.needed_whole(other_user)] if len(wanted) < len(sites) else []
        sites = wanted
    copies = _grouped(sites)
    if producer.accumulating_loops() and len(copies) + bool(other_user) > 1 and not request.recompute:
        return Plan(producer, [], [*refused, refusals.costly_copy(other_user or copies[1][0].anchor)])
    if not is_free and sum(all(_is_for_fused_op(site, context) for site in copy) for copy in copies) > MAX_COPIES:
        return Plan(producer, [], [*refused, refusals.too_many_copies(MAX_COPIES)])
    return Plan(producer, copies, refused)


def _plan_uses(
    producer: Tilable, context: Context, request: Request
) -> Iterator[tuple[Operation, Site | Refusal | None]]:
    """None for a use that is not in a loop's tile at all. Asking for a size does not count as a use."""
    for result in producer.op.results:
        for user in result.uses:
            if asked_size(user):
                continue
            if request.only is not None and not request.only.encloses(user):
                yield user, None
            elif isinstance(user, ExtractSlice):
                yield user, _plan_slice(producer, user, request)
            elif isinstance(user, CarryingLoop):
                indices = [index for index, init in enumerate(user.inits) if init is result]
                yield from [(user, _plan_init(producer, user, index, context, request)) for index in indices]
            else:
                yield user, None


def _plan_slice(producer: Tilable, read: ExtractSlice, request: Request) -> Site | Refusal | None:
    between = ops_between(producer.op, read)
    if not any(isinstance(op, LoopLike) for op in between or ()):
        in_loop = between is None and any(isinstance(op, LoopLike) for op in read.ancestors())
        return refusals.in_other_block(read) if in_loop else None
    assert between is not None
    return producer.unsliceable() or plan_slice(producer, read, between, request.recompute)


def _plan_init(producer: Tilable, loop: CarryingLoop, index: int, context: Context, request: Request) -> Site | Refusal:
    between = ops_between(producer.op, loop)
    if between is None:
        return refusals.in_other_block(loop)
    for op in between:
        if not isinstance(op, (LoopLike, Branch)):
            return refusals.in_other_op(op)
        if isinstance(op, LoopLike) and not request.recompute:
            return refusals.repeats(op, loop.inits[index])
    return producer.unsliceable() or plan_carried(producer, loop, index, size_ties_around(producer.op, context))


def _unfit(producer: Tilable, request: Request) -> Refusal | None:
    op = producer.op
    if effectful := next((nested for nested in op.walk() if nested.definition.effects(nested)), None):
        return refusals.has_effects(effectful)
    loop = None if request.post_ops is None else request.post_ops.loop_before(op)
    return None if loop is None else refusals.post_op(loop)


def _is_for_fused_op(site: Site, context: Context) -> bool:
    return bool(site.reads) and all(read in context.made for read in site.reads)


def _grouped(sites: list[Site]) -> list[list[Site]]:
    groups: dict[object, list[Site]] = {}
    for site in sites:
        groups.setdefault((site.anchor.parent, site.work.loops), []).append(site)
    return list(groups.values())
