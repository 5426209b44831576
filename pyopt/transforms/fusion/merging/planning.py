"""Decides whether two loops can be merged. Nothing here changes the IR. docs/tiling.md lists the refusals."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.analysis.backward_slice import BackwardSlices, BlockEffects, SearchBudget
from pyopt.analysis.facts import Facts
from pyopt.analysis.final_tiles import FinalTile, final_tile
from pyopt.analysis.footprints import cannot_trap
from pyopt.analysis.index_expr import Expr
from pyopt.dialects.scf.views import Forall
from pyopt.dialects.tensor.views import Empty
from pyopt.ir.core import Operation, Value
from pyopt.transforms.fusion.loops import TiledLoop
from pyopt.transforms.fusion.merging.pairing import Pairing, pair_up
from pyopt.transforms.fusion.merging.passed_tensors import Passed, plan_passing
from pyopt.transforms.fusion.merging.room import make_room
from pyopt.transforms.fusion.merging.shared_memory import conflict_between
from pyopt.transforms.fusion.uses import Use, origin_of
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context


class Plan(NamedTuple):
    pairing: Pairing
    effects: BlockEffects
    passed: list[Passed]
    lifted: list[Operation]
    """The ops between the loops that the later one needs, in order. They move above the earlier one."""
    sizes_asked: dict[Operation, Expr]
    """Each `tensor.dim` that moves ahead of its tensor, with what takes its place."""
    renewed: set[int]
    """The shared outputs of the later loop whose init the earlier one has too. They start from an empty tensor."""


def plan_merge(
    context: Context, first: TiledLoop, second: TiledLoop, effects: BlockEffects, budget: SearchBudget | None = None
) -> Plan | Refusal:
    """`first` stands before `second` in one block, and `effects` knows the ops from the one to the other."""
    pairing = pair_up(context, first, second, effects.may_stop_program(first))
    if isinstance(pairing, Refusal):
        return pairing
    slices, passed = BackwardSlices(first, effects, context.values, budget), []
    for result, uses in _uses_of_results(first, second, slices).items():
        found = plan_passing(pairing, result, uses, context.values)
        if isinstance(found, Refusal):
            return found
        passed.append(found)
    if refusal := conflict_between(pairing, effects, context) or _guarded_by_first(pairing, effects, context):
        return refusal
    renewed = _shared_inits(pairing, passed, context)
    if isinstance(renewed, Refusal):
        return renewed
    lifted = make_room(first, second, passed, slices, effects)
    if isinstance(lifted, Refusal):
        return lifted
    asked = {dim: size for owner in (*lifted, second) for dim, size in slices.sizes_asked_by(owner).items()}
    return Plan(pairing, effects, passed, lifted, asked, renewed)


def _uses_of_results(first: Operation, second: Operation, slices: BackwardSlices) -> dict[Value, list[Use]]:
    """The results of `first` that `second` uses, directly or through reshapes, each with those uses.

    A `tensor.dim` does not count if its answer can be worked out without the tensor.
    """
    assert first.parent is not None
    found: dict[Value, list[Use]] = {}
    for op in second.walk():
        for value in dict.fromkeys(slices.needs_of(op, second)):
            if (origin := origin_of(value, first.parent)).result.op is first:
                found.setdefault(origin.result, []).append(Use(op, origin))
    return found


def _guarded_by_first(pairing: Pairing, effects: BlockEffects, context: Context) -> Refusal | None:
    """An assertion in the last iteration of the earlier loop may be all that protects the first of the later one."""
    if not effects.may_stop_program(pairing.first):
        return None
    facts = context.analysis(Facts)
    for op in pairing.second.walk():
        if op.definition.may_trap(op) and not cannot_trap(op, facts.known(op.parent), facts):
            reason = "it may trap, and has to wait for all of the earlier loop, which may stop the program"
            return Refusal("guarded", reason, op, "this op may trap")
    return None


def _shared_inits(pairing: Pairing, passed: list[Passed], context: Context) -> set[int] | Refusal:
    """Two shared outputs must not have one init: `tiling.shared_outputs` says why."""
    first, second = pairing.first, pairing.second
    if not isinstance(second, Forall):
        return set()
    dropped = {each.result.index for each in passed if each.disappears}
    renewed = set()
    for index, init in enumerate(second.inits):
        if first in init.uses and any(other is init and at not in dropped for at, other in enumerate(first.inits)):
            tiles = final_tile(second, index, context.values, pairing.ties, at=pairing.tied_at)
            if not isinstance(init.op, Empty) and not isinstance(tiles, FinalTile):
                return _shared_init(init, first)
            renewed.add(index)
    for each in passed:
        if each.continued_by is not None and each.last_accesses is None and not each.is_covered:
            return _shared_init(first.inits[each.result.index], first)
    return renewed


def _shared_init(init: Value, first: Operation) -> Refusal:
    reason = f"two shared outputs would keep parts of {init.name or 'one init'}, which MLIR 22 may bufferize wrongly"
    return Refusal("shared-init", reason, first, "this is the earlier loop")
