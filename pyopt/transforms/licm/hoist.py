"""The primitive `hoist`, which takes all that it can out of one loop nest."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.ir.limits import room_to_recurse
from pyopt.ir.types import INDEX
from pyopt.transforms import versioning
from pyopt.transforms.affine_symbols import repair_applies
from pyopt.transforms.hoisting_log import Hoisted, HoistingLog
from pyopt.transforms.licm import moves, refusals, registers
from pyopt.transforms.licm.plan import Plan
from pyopt.transforms.licm.planner import Planner
from pyopt.transforms.licm.policy import Policy
from pyopt.transforms.licm.promotion import Promotion, plan_promotions
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context


def hoist(
    context: Context, loop: Operation, *, guard: bool = True, version: bool = False, nested: bool = True
) -> Hoisted | Refusal:
    """Move invariant ops out of `loop`, and out of the loops inside it if `nested`. None goes further than `loop`."""
    policy = Policy(guards=guard, versions=version, enters_inner_loops=nested)
    if not policy.treats_as_loop(loop):
        return Refusal("not-a-loop", f"{loop.name} is not a loop, nor a Linalg op with a body of its own")
    return hoist_nest(context, loop, policy).outcome


def hoist_nest(context: Context, nest: Operation, policy: Policy) -> HoistingLog:
    """Improve the nest until nothing more can be done, so that a second run finds nothing."""
    log = HoistingLog()
    pending = [nest]
    with room_to_recurse():
        while pending:
            pending += _improve(context, pending.pop(), policy, log)
            context.finish_edit()
    return log


def _improve(context: Context, nest: Operation, policy: Policy, log: HoistingLog) -> list[Operation]:
    """Make and apply one plan. Gives the nests that are worth another look, the next one last."""
    planner = Planner(context, nest, policy, context.aliasing)
    plan = planner.plan
    if plan.moves:
        return _move(context, nest, plan, policy, log)
    if promotions := plan_promotions(planner):
        return _promote(context, nest, plan, promotions, log)
    if policy.versions and (test := _worthwhile_test(context, nest, plan, policy)):
        if not isinstance(test, Refusal):
            branch = versioning.version(context, [nest], test)
            log.versioned(nest, test.buffers)
            return [*outermost_loops(branch, policy)[1:], nest]
        log.versioned(nest, test)
    # This comes last, because a store that has lost its loads is not looked at again.
    if promotions := plan_promotions(planner, keep_stores=True):
        stores = [op for promotion in promotions for op in promotion.members if not op.results]
        log.refuse({store: plan.refusals[store] for store in stores if store in plan.refusals})
        return _promote(context, nest, plan, promotions, log)
    log.refuse(plan.refusals)
    return []


def _move(context: Context, nest: Operation, plan: Plan, policy: Policy, log: HoistingLog) -> list[Operation]:
    moves.apply(plan, context.rewriter, log)
    left_nest = [move.op for move in plan.moves if move.route.loop.op is nest and not nest.encloses(move.op)]
    moves_indices = any(result.type is INDEX for move in plan.moves for result in move.op.results)
    has_repairs = moves_indices and repair_applies([*left_nest, nest], context.rewriter)
    # A loop that has left the nest is now a nest of its own.
    nests = [loop for op in left_nest if policy.enters_inner_loops for loop in outermost_loops(op, policy)]
    if plan.is_final and not has_repairs:
        log.refuse(plan.refusals)
        return nests[::-1]
    return [nest, *nests[::-1]]


def _promote(
    context: Context, nest: Operation, plan: Plan, promotions: list[Promotion], log: HoistingLog
) -> list[Operation]:
    registers.apply(promotions, context.rewriter, log)
    moves.use_inits_outside(plan, context.rewriter)
    repair_applies([nest], context.rewriter)
    return [nest]


def _worthwhile_test(
    context: Context, nest: Operation, plan: Plan, policy: Policy
) -> versioning.OverlapTest | Refusal | None:
    """The test under which more could leave the nest. None if overlapping buffers are not what holds it back."""
    if not any(refusal.code in refusals.CONFLICTS for refusal in plan.refusals.values()):
        return None
    test = versioning.plan_test([nest], context.aliasing)
    if not isinstance(test, versioning.OverlapTest):
        return test
    hopeful = Planner(context, nest, policy, context.aliasing.assuming_apart(test.buffers, nest))
    return test if hopeful.plan.moves or plan_promotions(hopeful) else None


def outermost_loops(root: Operation, policy: Policy) -> list[Operation]:
    """The loops in `root`, itself included, that no other loop in it encloses, in the order of the text."""
    loops, pending = [], [root]
    while pending:
        op = pending.pop()
        if policy.treats_as_loop(op):
            loops.append(op)
        else:
            blocks = [block for region in reversed(op.regions) for block in reversed(region.blocks)]
            pending += [inner for block in blocks for inner in reversed(block) if inner.regions]
    return loops
