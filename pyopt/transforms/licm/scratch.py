"""Whether a buffer that a loop allocates in every iteration can be allocated once, for all of them.

A new buffer holds undefined values, so what the last iteration left in it will do. It only matters that no two
iterations need their buffers at the same time.
"""

from __future__ import annotations

from math import prod
from typing import Final, NamedTuple

from pyopt.analysis.aliasing import Aliasing
from pyopt.dialects.memref import ops as memref
from pyopt.ir.core import Operation
from pyopt.ir.effects import EffectKind, is_buffer
from pyopt.ir.interfaces import LoopLike, ViewLike
from pyopt.ir.traits import Trait
from pyopt.ir.types import MemRefType, VectorType
from pyopt.transforms.licm import refusals
from pyopt.transforms.licm.frames import Frame, Kind, from_depth
from pyopt.transforms.remarks import Refusal

MAX_SPECULATED_ELEMENTS: Final = 4096
"""A larger buffer is allocated only if the loop would have allocated it, as it might not fit on the stack."""


class Scratch(NamedTuple):
    loops: list[Frame]
    """The loops that the allocation may leave, outermost first."""
    release: Operation | None
    """The op that frees the buffer. It goes after the loop."""


def is_small(allocation: Operation) -> bool:
    type_ = allocation.result.type_as(MemRefType)
    lanes = prod(type_.element.shape) if isinstance(type_.element, VectorType) else 1
    return type_.is_static and not allocation.operands and prod(type_.shape) * lanes <= MAX_SPECULATED_ELEMENTS


def examine(allocation: Operation, frame: Frame, loops: list[Frame], aliasing: Aliasing) -> Scratch | Refusal:
    """For an allocation that stands in `frame`, and whose sizes are invariant in `loops`."""
    release = None
    views = [allocation.result]
    for view in views:
        for user in view.uses:
            if isinstance(user, ViewLike):
                views.append(user.results[0])
            elif any(effect.kind is EffectKind.FREE for effect in user.definition.effects(user)):
                is_plain = user.definition is memref.DEALLOC and view is allocation.result
                if release or not is_plain or user.parent is not allocation.parent:
                    return refusals.freed_elsewhere(allocation, user)
                release = user
            elif user.has(Trait.TERMINATOR) or isinstance(user, LoopLike) or any(map(is_buffer, user.results)):
                return refusals.buffer_handed_on(allocation, user)
    if aliasing.escapes(allocation.result):
        return refusals.buffer_handed_on(allocation, None)
    for crossed in frame.outward_to(loops[0]):
        if refusal := _objection_to_crossing(allocation, crossed, loops[0]):
            inner = from_depth(loops, crossed.depth + 1)
            # A shorter way out may end inside the loops around a scope, so it has to be examined anew.
            return examine(allocation, frame, inner, aliasing) if inner else refusal
    return Scratch(loops, release)


def _objection_to_crossing(allocation: Operation, crossed: Frame, target: Frame) -> Refusal | None:
    owner = crossed.op
    is_on_stack = allocation.definition is memref.ALLOCA
    if is_on_stack and crossed is target and not any(op.has(Trait.ALLOCATION_SCOPE) for op in owner.ancestors()):
        return refusals.tied_to_parent(allocation)
    if crossed.kind is Kind.LOOP:
        is_sequential = isinstance(owner, LoopLike) and not owner.is_parallel
        return None if is_sequential else refusals.buffer_for_each_thread(allocation, owner)
    if is_on_stack and owner.has(Trait.ALLOCATION_SCOPE) and _may_repeat(target.op):
        return refusals.stack_would_grow(allocation, owner)
    return None


def _may_repeat(op: Operation) -> bool:
    """Whether one call of its function may run `op` several times."""
    for inner in (op, *op.ancestors()):
        owner = inner.parent_op
        assert inner.parent is not None and inner.parent.parent is not None and owner is not None
        if isinstance(owner, LoopLike) or inner.parent is not inner.parent.parent.entry:
            return True
        if owner.has(Trait.ISOLATED):
            break
    return False
