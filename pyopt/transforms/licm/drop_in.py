"""What could move but stays under the flag names of mlir-opt, because tests written for those expect so."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.facts import Facts
from pyopt.dialects.affine import ops as affine
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import AffineLoop, CountedLoop, constant_integer
from pyopt.transforms.licm import refusals
from pyopt.transforms.licm.frames import Frame, Reach, from_depth, narrowed
from pyopt.transforms.licm.inventory import Entry
from pyopt.transforms.licm.memory import NestMemory
from pyopt.transforms.licm.policy import Policy
from pyopt.transforms.remarks import Refusal


def reach_in_branch(frame: Frame, loops: list[Frame], policy: Policy) -> Reach[Refusal]:
    """An op that stands in `frame` may leave only those of `loops` that are inside its nearest branch."""
    loops = loops if frame.branch is None else from_depth(loops, frame.branch.depth)
    return Reach(loops, None if loops else refusals.kept_as_upstream("it stands in a branch", policy))


def reach(
    entries: Sequence[Entry], loops: list[Frame], facts: Facts, memory: NestMemory, policy: Policy
) -> Reach[Refusal]:
    """Which of `loops` an op may leave. `entries` are that op and those inside it."""

    def objection(loop: Frame) -> Refusal | None:
        reason = _reason_to_stay(entries, from_depth(loops, loop.depth), facts, memory, policy)
        return None if reason is None else refusals.kept_as_upstream(reason, policy)

    return narrowed(loops, objection)


def _reason_to_stay(
    entries: Sequence[Entry], crossed: Sequence[Frame], facts: Facts, memory: NestMemory, policy: Policy
) -> str | None:
    writes = [write for entry in entries for write in entry.writes]
    if not policy.moves_accesses:
        if any(entry.touches_memory for entry in entries):
            return "it accesses memory"
        if any(_takes_unknown_strides(entry.op, facts) for entry in entries):
            return "it holds a loop with unknown bounds and a step other than 1"
    if not writes:
        return None
    if any(entry.op.regions and entry.op.definition.dialect is not affine.DIALECT for entry in entries):
        return "it writes memory in a region that is not affine"
    if len({write.buffer for write in writes}) < len(writes):
        return "it holds several writes to one buffer"
    if not all(_has_constant_trips(loop.op, facts) for loop in crossed):
        return "it writes memory, and the trip count is not constant"
    if any(memory[crossed[0]].varying_reader(entries[0], write) for write in writes):
        return "the loop goes on to read what it writes"
    return None


def _has_constant_trips(loop: Operation, facts: Facts) -> bool:
    widths = facts.widths(loop)
    return widths is not None and all(isinstance(width, int) for width in widths)


def _takes_unknown_strides(op: Operation, facts: Facts) -> bool:
    if not isinstance(op, AffineLoop | CountedLoop):
        return False
    return any(constant_integer(step) != 1 for step in op.steps) and not _has_constant_trips(op, facts)
