"""Loop-invariant code motion: what is the same in every iteration is done once, before the loop.

    affine.for %j = 0 to 64 {                        %a = affine.load %A[%i]
      %a = affine.load %A[%i]                        %s = arith.mulf %alpha, %a
      %s = arith.mulf %alpha, %a              =>     affine.for %j = 0 to 64 {
      affine.store %s, %C[%i, %j]                      affine.store %s, %C[%i, %j]
    }                                                }

One engine serves four flags, which differ in their `policy`. For each nest, `planner` finds how far out every op may
go, by the rules in `memory` and `safety`, and `moves` then carries that out.
"""

from __future__ import annotations

from typing import NamedTuple

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.progress import Progress
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import AffineLoop, LoopLike
from pyopt.ir.limits import room_to_recurse
from pyopt.ir.traits import Trait
from pyopt.transforms import NoOptions
from pyopt.transforms.affine_symbols import repair_applies
from pyopt.transforms.journeys import Journeys
from pyopt.transforms.licm import moves
from pyopt.transforms.licm.nest import Surroundings
from pyopt.transforms.licm.planner import plan_nest
from pyopt.transforms.licm.policy import Policy
from pyopt.transforms.remarks import Remarks


class Options(NamedTuple):
    guard: bool = True
    noalias_args: bool = False


class AliasOptions(NamedTuple):
    noalias_args: bool = False


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    return _hoist(root, Policy(LoopLike, options.guard, options.noalias_args), remarks)


def run_affine(root: Operation, options: Options, remarks: Remarks) -> bool:
    return _hoist(root, Policy(AffineLoop, options.guard, options.noalias_args), remarks)


def run_as_upstream(root: Operation, options: NoOptions, remarks: Remarks) -> bool:
    return _hoist(root, Policy(LoopLike, guards=False, moves_accesses=False, is_drop_in=True), remarks)


def run_affine_as_upstream(root: Operation, options: AliasOptions, remarks: Remarks) -> bool:
    return _hoist(root, Policy(AffineLoop, guards=False, noalias_args=options.noalias_args, is_drop_in=True), remarks)


def _hoist(root: Operation, policy: Policy, remarks: Remarks) -> bool:
    aliasing, progress = Aliasing(policy.noalias_args), Progress()
    changed = False
    units = [root]
    with room_to_recurse():
        for unit in units:
            nests = _find_nests(unit, policy, units)
            if nests:
                changed |= _hoist_in(nests, Surroundings(unit, aliasing, progress), policy, remarks)
    return changed


def _hoist_in(nests: list[Operation], surroundings: Surroundings, policy: Policy, remarks: Remarks) -> bool:
    """Go over the nests of one function until nothing more moves, so that a second run of the pass finds nothing."""
    journeys = Journeys()
    originals = None  # Noted before the first guard is made, as the ops of a guard get no remarks.
    while True:
        plans = []
        for nest in nests:
            plans.append(plan_nest(nest, surroundings, policy, remarks.enabled))
            if originals is None and any(move.into_guard or move.tested for move in plans[-1].moves):
                originals = set(surroundings.unit.walk())
            moves.apply(plans[-1], journeys)
        has_repairs = any(plan.moves_indices for plan in plans) and repair_applies(surroundings.unit)
        if not any(plan.moves for plan in plans) or (all(plan.is_complete for plan in plans) and not has_repairs):
            break
        nests = _find_nests(surroundings.unit, policy, [])
    journeys.report(remarks, originals)
    for plan in plans:
        for op, refusal in plan.refusals:
            if originals is None or op in originals:
                remarks.missed("hoisted", op, refusal)
    return journeys.has_moves


def _find_nests(unit: Operation, policy: Policy, isolated: list[Operation]) -> list[Operation]:
    """The outermost loops of a function or module. The functions and modules in it are added to `isolated`."""
    nests: list[Operation] = []

    def search(owner: Operation) -> None:
        for region in owner.regions:
            for block in region.blocks:
                for op in [op for op in block if op.regions]:
                    if op.has(Trait.ISOLATED):
                        isolated.append(op)
                    elif isinstance(op, policy.loops):
                        nests.append(op)
                    else:
                        search(op)

    search(unit)
    return nests
