"""Carries out the planner's moves."""

from __future__ import annotations

from pyopt.dialects.rewriting import Rewriter
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import LoopLike
from pyopt.transforms.guards import Guards
from pyopt.transforms.hoisting_log import HoistingLog
from pyopt.transforms.licm.plan import Plan
from pyopt.transforms.licm.safety import Route


def apply(plan: Plan, rewriter: Rewriter, log: HoistingLog) -> None:
    for query, tensor in plan.size_sources:
        rewriter.set_operand(query, 0, tensor)
    guards = Guards(rewriter)
    for op, source, route, release in plan.moves:
        loop = route.loop.op
        if route.needs_guard:
            guards.wrap(loop)
        anchor = loop if route.needs_guard else guards.outside(loop)
        rewriter.move_before(op, anchor)
        put_under_test(op, route, guards)
        loops_left = len(source.loops) - len(route.loop.loops) + 1
        log.moved(op, loops_left, is_guarded=route.needs_guard or route.tested is not None)
        if release is not None:
            rewriter.move_after(release, anchor)
            log.moved(release, loops_left, is_guarded=route.needs_guard)
    use_inits_outside(plan, rewriter)


def put_under_test(op: Operation, route: Route, guards: Guards) -> Operation:
    """Let `op` run only if the inner loops that it has left do. Gives the op that now has its results."""
    if route.tested is None:
        return op
    return guards.put_under_test(op, (frame.op for frame in route.tested.skippable_inside(route.loop)))


def use_inits_outside(plan: Plan, rewriter: Rewriter) -> None:
    """The users of an unchanged iter_arg that have left its loop take the initial value instead."""
    for loop, argument, index in reversed(plan.unchanged):
        _use_init_outside(loop, argument, index, rewriter)


def _use_init_outside(loop: LoopLike, argument: Value, index: int, rewriter: Rewriter) -> None:
    rewriter.replace_uses(argument, loop.inits[index], lambda user: not loop.encloses(user))
