"""Picks the pairs of loops to merge, block by block from the outside in, and says what became of each loop."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Final, Literal, NamedTuple

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.dependence import Access
from pyopt.analysis.progress import Progress
from pyopt.dialects.affine.views import For
from pyopt.dialects.memref.views import Allocation
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Block, Operation
from pyopt.ir.dominance import defines_before_use
from pyopt.ir.effects import is_effect_free, may_trap_within
from pyopt.ir.elements import byte_size
from pyopt.ir.limits import room_to_recurse
from pyopt.transforms import versioning
from pyopt.transforms.affine_fusion.behaviour import Behaviour, behaviour_of
from pyopt.transforms.affine_fusion.contraction import contract, plan_contraction
from pyopt.transforms.affine_fusion.merging import merge_loops
from pyopt.transforms.affine_fusion.planning import Limits, Merge, plan_merge
from pyopt.transforms.dead_ops import open_regions
from pyopt.transforms.overlap import name_of
from pyopt.transforms.remarks import Refusal, Remarks
from pyopt.transforms.scalar_replacement.driver import forward_loads, remove_if_unread
from pyopt.transforms.scheduling.context import Context

MAX_DISTANCE: Final = 100
"""How many ops before a loop are searched for its partner."""
MAX_PARTNERS: Final = 8


class Options(NamedTuple):
    mode: Literal["greedy", "producer", "sibling"] = "greedy"
    compute_tolerance: float = 0.3
    maximal: bool = False
    fast_mem_space: int | None = None
    local_buf_threshold: int = 0
    shift: bool = True
    noalias_args: bool = False
    version: bool = False


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    fuser = _Fuser(Context(remarks, noalias_args=options.noalias_args), options)
    with room_to_recurse():
        fuser.fuse_within(root)
        fuser.shrink_buffers()
    return bool(fuser.merged)


class _Fuser:
    def __init__(self, context: Context, options: Options) -> None:
        self.merged: dict[Operation, None] = {}
        self._context = context
        self._options = options
        self._limits = Limits(1.0 if options.maximal else options.compute_tolerance, options.shift, not options.version)
        self._behaviours: dict[Operation, Behaviour] = {}

    def fuse_within(self, owner: Operation) -> None:
        for block in [block for region in open_regions(owner) for block in region.blocks]:
            if defines_before_use(block):
                self._fuse_block(block)
            for op in [op for op in block if op.regions]:
                self.fuse_within(op)

    def _fuse_block(self, block: Block) -> None:
        self._behaviours.clear()
        for loop in [op for op in block if isinstance(op, For)]:
            # A loop that has been versioned has its turn when the arm that it is now in does.
            if loop.parent is block and (refusal := self._fuse(loop)) and loop not in self._context.made:
                self._context.remarks.missed("fused", loop, refusal)

    def _fuse(self, loop: For) -> Refusal | None:
        """Merge `loop` with the nearest earlier loop that allows it. Else gives the reason for the nearest."""
        refusals = []
        partners = list(islice((op for op in _before(loop) if isinstance(op, For)), MAX_PARTNERS))
        for partner in [partner for partner in partners if self._is_wanted(partner, loop)]:
            plan = self._plan(partner, loop, self._context.aliasing)
            if isinstance(plan, Merge):
                self._merge(plan)
                return None
            if plan.code == "may-overlap" and self._options.version and self._version(partner, loop):
                return None
            refusals.append(plan)
        if refusals or not partners:
            return next(iter(refusals), None)
        within = "" if self._options.mode == "greedy" else f" as mode={self._options.mode} asks"
        return Refusal("unrelated", f"it shares no buffer with an earlier loop{within}")

    def _behaviour(self, op: Operation) -> Behaviour:
        if op not in self._behaviours:
            self._behaviours[op] = behaviour_of(op, self._context.aliasing, self._context.analysis(Progress))
        return self._behaviours[op]

    def _is_wanted(self, first: For, second: For) -> bool:
        earlier, later = self._behaviour(first), self._behaviour(second)
        feeds = _share_a_buffer(earlier.writes, later.reads + later.writes)
        is_sibling = not feeds and _share_a_buffer(earlier.reads, later.reads + later.writes)
        return {"greedy": feeds or is_sibling, "producer": feeds, "sibling": is_sibling}[self._options.mode]

    def _plan(self, first: For, second: For, aliasing: Aliasing) -> Merge | Refusal:
        ops = [first, *_between(first, second), second]
        if aliasing is self._context.aliasing:
            found = [self._behaviour(op) for op in ops]
        else:
            found = [behaviour_of(op, aliasing, self._context.analysis(Progress)) for op in ops]
        return plan_merge(found[0], found[1:-1], found[-1], aliasing, self._limits)

    def _merge(self, plan: Merge) -> None:
        if plan.second not in self._context.made:
            shifted = f", shifted by {plan.shift}" if plan.shift else ""
            detail = f"affine.for into the loop at line {plan.first.location.line}{shifted}"
            self._context.remarks.applied("fused", plan.second, detail)
        if plan.second.results:
            self._behaviours.clear()
        merge_loops(plan, self._context.rewriter)
        self._context.finish_edit()
        self._behaviours.pop(plan.first, None)
        self.merged[plan.first] = None

    def _version(self, first: For, second: For) -> bool:
        """Copy the row of loops from `first` on under one overlap test, if these two can merge where it passes."""
        loops, others = _row_from(first)
        test = versioning.plan_test(loops, self._context.aliasing) if second in loops else None
        if not isinstance(test, versioning.OverlapTest):
            return False
        if isinstance(self._plan(first, second, self._context.aliasing.assuming_apart(test.buffers, first)), Refusal):
            return False
        names = ", ".join(map(name_of, test.buffers))
        self._context.remarks.applied("versioned", first, f"{len(loops)} loops, on whether any of {names} overlap")
        for op in others:
            self._context.rewriter.move_before(op, first)
        versioning.version(self._context, loops, test)
        self._context.finish_edit()
        return True

    def shrink_buffers(self) -> None:
        """Remove or shrink each local buffer that a merged loop both writes and reads."""
        context, allocations = self._context, {}
        outermost = [loop for loop in self.merged if loop.parent and self.merged.keys().isdisjoint(loop.ancestors())]
        for loop in outermost:
            found = behaviour_of(loop, context.aliasing, context.analysis(Progress))
            read = {access.buffer for access in found.reads}
            local = {
                buffer: buffer.op
                for _, buffer, _, _ in found.writes
                if buffer and buffer in read and isinstance(buffer.op, Allocation)
            }
            if local:
                forward_loads(context, loop, local.__contains__)
            allocations.update(local)
        for allocation in allocations.values():
            if not remove_if_unread(context, allocation):
                self._shrink(allocation)

    def _shrink(self, allocation: Allocation) -> None:
        plan, options = plan_contraction(allocation), self._options
        if isinstance(plan, Refusal):
            self._context.remarks.missed("shrunk", allocation, plan)
            return
        type_ = plan.shrunk_type()
        if options.fast_mem_space and 0 < byte_size(type_) <= options.local_buf_threshold * 1024:
            type_ = plan.shrunk_type(IntegerAttr(options.fast_mem_space))
        self._context.remarks.applied("shrunk", allocation, f"{name_of(allocation.result)} to {type_}")
        contract(plan, type_, self._context.rewriter)
        self._context.finish_edit()


def _before(op: Operation) -> Iterator[Operation]:
    for _ in range(MAX_DISTANCE):
        if op.previous is None:
            return
        yield (op := op.previous)


def _between(first: Operation, second: Operation) -> Iterator[Operation]:
    while first.next is not None and first.next is not second:
        yield (first := first.next)


def _share_a_buffer(some: Sequence[Access], others: Sequence[Access]) -> bool:
    ours, theirs = (
        {root.identity or access.buffer for access in accesses for root in access.roots} for accesses in (some, others)
    )
    return bool((ours & theirs) - {None})


def _row_from(first: For) -> tuple[list[Operation], list[Operation]]:
    """The loops from `first` on between which stand only ops that could as well stand before them, and those ops."""
    loops: list[Operation] = [first]
    others: list[Operation] = []
    passed, op = 0, first.next
    while op is not None and op.next is not None and len(loops) < MAX_PARTNERS and len(others) < MAX_DISTANCE:
        if isinstance(op, For):
            loops.append(op)
            passed = len(others)
        elif op.regions or not is_effect_free(op) or may_trap_within(op) or any(v.op in loops for v in op.operands):
            break
        else:
            others.append(op)
        op = op.next
    return loops, others[:passed]
