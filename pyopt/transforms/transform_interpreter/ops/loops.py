"""The ops that change loops, or move ops out of them."""

from __future__ import annotations

from pyopt.dialects.transform.properties import integer_of, is_set
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import LoopLike
from pyopt.transforms.fusion.merging.primitive import fuse_loops
from pyopt.transforms.hoisting_log import Hoisted
from pyopt.transforms.licm.hoist import hoist
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.forall_to_for import forall_to_for
from pyopt.transforms.scheduling.peel import peel
from pyopt.transforms.scheduling.unroll import unroll
from pyopt.transforms.subset_hoisting.hoist import hoist_subsets
from pyopt.transforms.transform_interpreter.step import Results, Step
from pyopt.transforms.transform_interpreter.table import runs


@runs("loop.peel", "peeled", consumes="target")
def _peel(step: Step) -> Results:
    def apply(loop: Operation) -> Results:
        peeled = step.apply(loop, lambda: peel(step.context, loop, front=is_set(step.op, "peel_front")))
        return [[peeled.main], [peeled.remainder]]

    return step.each(apply)


@runs("loop.unroll", "unrolled", consumes="target")
def _unroll(step: Step) -> Results:
    def apply(loop: Operation) -> Results:
        step.apply(loop, lambda: unroll(step.context, loop, integer_of(step.op, "factor")))
        return []

    return step.each(apply)


@runs("loop.forall_to_for", "made sequential", consumes="target")
def _forall_to_for(step: Step) -> Results:
    return step.each(lambda op: [[loop] for loop in step.apply(op, lambda: forall_to_for(step.context, op)).loops])


@runs("loop.fuse_sibling", "fused", consumes="target source")
def _fuse_sibling(step: Step) -> Results:
    target, source = step.one_op("target"), step.one_op("source")
    return [[step.apply(target, lambda: fuse_loops(step.context, target, source))]]


@runs("apply_licm", "hoisted")
def _apply_licm(step: Step) -> Results:
    return step.each(lambda loop: _reported(step, loop, hoist(step.context, loop, guard=False, nested=False)))


@runs("loop.hoist_loop_invariant_subsets", "hoisted")
def _hoist_subsets(step: Step) -> Results:
    return step.each(lambda loop: _reported(step, loop, hoist_subsets(step.context, loop, nested=False)))


@runs("structured.hoist_redundant_vector_transfers", "hoisted", consumes="target")
def _hoist_transfers(step: Step) -> Results:
    """A loop that may not run gets a guard, or with `verify_non_zero_trip` keeps its transfers."""

    def apply(root: Operation) -> Results:
        loops = [op for op in root.walk() if isinstance(op, LoopLike)]
        for loop in [loop for loop in loops if not any(isinstance(op, LoopLike) for op in loop.ancestors())]:
            _reported(step, loop, hoist(step.context, loop, guard=not is_set(step.op, "verify_non_zero_trip")))
        return [[root]]

    return step.each(apply)


def _reported(step: Step, loop: Operation, outcome: Hoisted | Refusal) -> Results:
    """An op that has to stay in its loop is no failure."""
    if isinstance(outcome, Refusal):
        raise step.refusal(loop, outcome)
    for op in outcome.ops:
        step.record(op)
    for op, refusal in outcome.refusals.items():
        step.context.remarks.missed(step.action, op, refusal)
    return []
