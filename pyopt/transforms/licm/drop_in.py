"""What could move but stays under the flag names of mlir-opt, because tests written for those expect so."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.facts import Facts
from pyopt.dialects.affine import ops as affine
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import AffineLoop, CountedLoop, constant_integer
from pyopt.transforms.licm import refusals
from pyopt.transforms.licm.frames import Frame, Levels
from pyopt.transforms.licm.memory import LoopMemory
from pyopt.transforms.licm.nest import Entry, Nest
from pyopt.transforms.licm.policy import Policy
from pyopt.transforms.remarks import Refusal


def objection(
    entries: Sequence[Entry], crossed: Sequence[Frame], nest: Nest, levels: Levels, policy: Policy
) -> Refusal | None:
    """Why an op, given with those inside it, may not leave the loops `crossed`, of which the first is outermost."""
    whole = entries[0]
    writes = [write for entry in entries for write in entry.writes]
    if not policy.moves_accesses:
        if any(entry.touches_memory for entry in entries):
            return refusals.kept_as_upstream("it accesses memory", policy)
        if any(_takes_unknown_strides(entry.op, nest.facts) for entry in entries):
            return refusals.kept_as_upstream("it holds a loop with unknown bounds and a step other than 1", policy)
    if not writes:
        return None
    if any(entry.op.regions and entry.op.definition.dialect is not affine.DIALECT for entry in entries):
        return refusals.kept_as_upstream("it writes memory in a region that is not affine", policy)
    if len({write.buffer for write in writes}) < len(writes):
        return refusals.kept_as_upstream("it holds several writes to one buffer", policy)
    if not all(_has_constant_trips(loop.op, nest.facts) for loop in crossed):
        return refusals.kept_as_upstream("it writes memory, and the trip count is not constant", policy)
    memory = LoopMemory.of(crossed[0], nest, levels)
    if any(memory.varying_reader(whole, write) for write in writes):
        return refusals.kept_as_upstream("the loop goes on to read what it writes", policy)
    return None


def _has_constant_trips(loop: Operation, facts: Facts) -> bool:
    widths = facts.widths(loop)
    return widths is not None and all(isinstance(width, int) for width in widths)


def _takes_unknown_strides(op: Operation, facts: Facts) -> bool:
    if not isinstance(op, AffineLoop | CountedLoop):
        return False
    return any(constant_integer(step) != 1 for step in op.steps) and not _has_constant_trips(op, facts)
