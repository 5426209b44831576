"""Decides which copies of one producer to make, and where. Nothing here changes the IR."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from pyopt.analysis.progress import Progress
from pyopt.dialects.linalg.views import Unpack
from pyopt.dialects.tensor.views import Concat, ExtractSlice, Pad
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Branch, CarryingLoop, LoopLike, Structured
from pyopt.ir.types import TensorType
from pyopt.transforms.fusion.body_effects import unmovable_effect
from pyopt.transforms.fusion.loops import size_ties_around
from pyopt.transforms.fusion.producer import refusals
from pyopt.transforms.fusion.producer.carried import plan_carried
from pyopt.transforms.fusion.producer.moving import first_op_in_the_way, plan_move
from pyopt.transforms.fusion.producer.post_ops import PostOps
from pyopt.transforms.fusion.producer.sites import Copy, Site, share_copies
from pyopt.transforms.fusion.producer.sliced import SlicePlanner
from pyopt.transforms.fusion.uses import Reshaped, Use, ops_between, uses_of
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling.packing import UnpackElementTiling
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
    yield_shared: bool = False
    """Whether the loop should yield a result that has other users even though `recompute` would allow a copy."""


class Plan(NamedTuple):
    producer: Tilable
    refused: list[Refusal]
    copies: Sequence[Copy] = ()
    reshapes: Sequence[Operation] = ()
    """Those that follow the producer, in block order."""
    yielded: Sequence[Value] = ()
    """The results that the loop of the only copy is to yield for their other users."""
    delayed: Sequence[Operation] = ()
    """The ops that have to move below that loop, apart from the reshapes."""


def plan_fusion(producer: Tilable, context: Context, request: Request) -> Plan:
    if request.recompute and isinstance(producer.op, Unpack):
        producer = UnpackElementTiling(producer.op, context.values)
    return _Planner(producer, context, request).plan()


class _Planner:
    def __init__(self, producer: Tilable, context: Context, request: Request) -> None:
        self.producer = producer
        self.op = producer.op
        self.context = context
        self.request = request
        self.uses = uses_of(producer.op, context.values)
        self.sites: list[Site] = []
        self.refused: list[Refusal] = []
        self.other_user: Operation | None = None
        """The first user that gets no tile, and so still needs the whole result."""

    def plan(self) -> Plan:
        for use in self.uses.reads:
            for planned in self._plan_use(use):
                if isinstance(planned, Site):
                    self.sites.append(planned)
                else:
                    self.other_user = self.other_user or use.user
                    self.refused += [] if planned is None else [planned]
        if not self.sites:
            return Plan(self.producer, self.refused)
        if refusal := self._unfit():
            return Plan(self.producer, [refusal])
        if self.context.analysis(Progress).may_stop(self.op):
            return self._move_assertion()
        if self._is_free():
            # Two ops that update one tile would make bufferization copy it, and filling it again costs less.
            own = [Copy(site.work, site.loop, [site]) for site in self.sites if site.is_updated]
            shared = share_copies([site for site in self.sites if not site.is_updated])
            return Plan(self.producer, self.refused, own + shared, self.uses.reshapes)
        copies = share_copies(self.sites)
        return (self._is_worth_yielding(copies) and self._move()) or self._copy(copies)

    # Sites

    def _plan_use(self, use: Use) -> Iterator[Site | Refusal | None]:
        """None for a use that is in none of the loops to fuse into."""
        user, only = use.user, self.request.only
        between = ops_between(self.op, user)
        loops = [op for op in (user.ancestors() if between is None else between) if isinstance(op, LoopLike)]
        if only is not None and not only.encloses(user):
            yield None
        elif isinstance(user, CarryingLoop):
            indices = [index for index, init in enumerate(user.inits) if init is use.of.value]
            yield from [self._plan_init(user, index, use.of, between) for index in indices]
        elif not loops:
            yield None
        elif between is None:
            yield refusals.in_other_block(user)
        elif isinstance(user, ExtractSlice):
            planner = SlicePlanner(self.producer, user, use.of, between, self.context)
            yield self.producer.unsliceable() or planner.deepest_site(self.request.recompute)
        else:
            yield refusals.not_sliced(user)

    def _plan_init(
        self, loop: CarryingLoop, index: int, of: Reshaped, between: list[Operation] | None
    ) -> Site | Refusal:
        if between is None:
            return refusals.in_other_block(loop)
        for op in between:
            if not isinstance(op, (LoopLike, Branch)):
                return refusals.in_other_op(op)
            if isinstance(op, LoopLike) and not self.request.recompute:
                return refusals.repeats(op, of.result)
        if of.value.op is not self.op:
            return refusals.reshaped_init(loop, of.value)
        ties = size_ties_around(self.op, self.context)
        return self.producer.unsliceable() or plan_carried(self.producer, loop, index, ties)

    def _unfit(self) -> Refusal | None:
        if effectful := unmovable_effect(self.op):
            return refusals.has_effects(effectful)
        post_ops = self.request.post_ops
        loop = None if post_ops is None else post_ops.loop_before(self.op)
        return None if loop is None else refusals.post_op(loop)

    # Moving it as a whole

    def _is_worth_yielding(self, copies: list[Copy]) -> bool:
        """Computing it once saves work. But an op that only moves data is better copied, if it then disappears."""
        if self.request.recompute:
            return self.request.yield_shared and self.other_user is not None
        return self.other_user is not None or (len(copies) > 1 and not self._only_moves_data())

    def _move(self) -> Plan | None:
        """Into the first loop that has a site."""
        assert self.op.parent is not None
        owners = [owner for site in self.sites if (owner := site.anchor.ancestor_in(self.op.parent))]
        loop = min(owners, key=lambda owner: owner.position)
        if self.request.only not in (None, loop):
            return None
        move = plan_move(self.producer, self.uses.reads, loop, self.context)
        if move is None:
            return None
        return Plan(self.producer, [], [move.copy], self.uses.reshapes, move.yielded, move.delayed)

    def _move_assertion(self) -> Plan:
        plan = self._move()
        if plan is None:
            return Plan(self.producer, [refusals.would_skip_checks(self.sites[0].loop)])
        passed = first_op_in_the_way(self.op, plan.copies[0].loop, self.context)
        return plan if passed is None else Plan(self.producer, [refusals.assertion_would_pass(passed)])

    # Copying it

    def _copy(self, copies: list[Copy]) -> Plan:
        refused, other_user, recompute = self.refused, self.other_user, self.request.recompute
        if other_user is not None and not recompute:
            # The whole result is there anyway. Following it upstream would copy a long chain once for each loop.
            wanted = [site for site in self.sites if not self._is_for_fused_op(site)]
            refused += [refusals.needed_whole(other_user)] if len(wanted) < len(self.sites) else []
            copies = share_copies(wanted)
        if self.producer.accumulating_loops() and len(copies) + bool(other_user) > 1 and not recompute:
            return Plan(self.producer, [*refused, refusals.costly_copy(other_user or copies[1].sites[0].anchor)])
        if sum(all(map(self._is_for_fused_op, copy.sites)) for copy in copies) > MAX_COPIES:
            return Plan(self.producer, [*refused, refusals.too_many_copies(MAX_COPIES)])
        return Plan(self.producer, refused, copies, self.uses.reshapes)

    def _is_for_fused_op(self, site: Site) -> bool:
        """Whether fusion itself has written the slices, for the operands of an op that it moved."""
        return self.request.only is None and bool(site.reads) and all(r.op in self.context.made for r in site.reads)

    def _is_free(self) -> bool:
        """Whether it reads no tensor and reduces nothing, as a fill. A copy then costs no more than a read would."""
        inputs = self.op.operands[: self.producer.first_init]
        return (
            not any(isinstance(value.type, TensorType) for value in inputs) and not self.producer.accumulating_loops()
        )

    def _only_moves_data(self) -> bool:
        op = self.op
        return isinstance(op, Pad | Concat) or (isinstance(op, Structured) and op.body.first is op.body.last)
