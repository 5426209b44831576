"""Carries out register promotions: the loads and stores of a location become values that loops and branches pass on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pyopt.analysis.subsets import SubsetOp
from pyopt.dialects.arith import build as arith_build
from pyopt.dialects.rewriting import Rewriter
from pyopt.dialects.scf import build as scf_build
from pyopt.ir.attributes import FALSE, TRUE
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.interfaces import YieldingLoop
from pyopt.transforms.guards import Guards
from pyopt.transforms.hoisting_log import HoistingLog
from pyopt.transforms.licm.moves import put_under_test
from pyopt.transforms.licm.promotion import Promotion


def apply(promotions: Iterable[Promotion], rewriter: Rewriter, log: HoistingLog) -> None:
    guards = Guards(rewriter)
    for promotion in promotions:
        _promote(promotion, rewriter, guards)
        route = promotion.route
        is_guarded = route.needs_guard or route.tested is not None
        for op, frame in promotion.members.items():
            if op.parent is None:
                log.moved(op, len(frame.loops) - len(route.loop.loops) + 1, is_guarded=is_guarded, is_promoted=True)


def _promote(promotion: Promotion, rewriter: Rewriter, guards: Guards) -> None:
    members, load, store, route, needs_flag = promotion
    loop = route.loop.op
    if route.needs_guard:
        guards.wrap(loop)
    first = rewriter.before(loop).insert(load.clone())
    rewriter.hand_over(load, first)
    state = [put_under_test(first, route, guards).result]
    if store is None:
        _Register(members, loop, None, rewriter).pass_through(loop, state)
        return

    last = rewriter.after(loop).insert(store.clone())
    rewriter.hand_over(store, last)
    stored = []
    if needs_flag:
        state.append(arith_build.constant(rewriter.before(loop), FALSE))
        stored.append(arith_build.constant(rewriter.before(loop), TRUE))
    value, *flag = _Register(members, loop, stored, rewriter).pass_through(loop, state)

    part_at = SubsetOp(last).part_at
    assert part_at is not None
    rewriter.set_operand(last, part_at, value)
    if needs_flag:
        branch = scf_build.if_op(rewriter.before(last), flag[0])
        rewriter.move_before(last, branch.then_block.terminator)
    else:
        put_under_test(last, route, guards)


class _Register:
    """Follows one location through a loop. Its state is its value, and perhaps a flag that says if it was stored to."""

    def __init__(
        self, members: Iterable[Operation], loop: Operation, stored: list[Value] | None, rewriter: Rewriter
    ) -> None:
        """`stored` holds the flag's value after a store, if there is a flag. It is None if the stores are to stay."""
        self._stored = stored
        self._rewriter = rewriter
        self._steps: dict[Block | None, dict[Operation, None]] = {}
        """For each block, the ops in it that are or hold a member, in order."""
        self._writers: set[Operation] = {loop}
        """The ops that are or hold a store."""
        for member in members:
            is_store, op = not member.results, member
            while op is not loop and (
                op not in self._steps.get(op.parent, ()) or (is_store and op not in self._writers)
            ):
                self._steps.setdefault(op.parent, {})[op] = None
                if is_store:
                    self._writers.add(op)
                assert op.parent_op is not None
                op = op.parent_op

    def pass_through(self, op: Operation, state: Sequence[Value]) -> Sequence[Value]:
        """Replace the members in `op`, given the state before it. Gives the state after it."""
        if not op.regions:
            if op.results:
                self._rewriter.replace_uses(op.result, state[0])
            elif self._stored is None:
                return [SubsetOp(op).part]
            else:
                state = [SubsetOp(op).part, *self._stored]
            self._rewriter.erase(op)
            return state
        if op not in self._writers:
            for block in [block for region in op.regions for block in region.blocks]:
                self._pass_through_block(block, state)
            return state
        self._rewriter.changed(op)
        return self._carry(op, state) if isinstance(op, YieldingLoop) else self._yield_from_each_region(op, state)

    def _pass_through_block(self, block: Block, state: Sequence[Value]) -> Sequence[Value]:
        for op in self._steps.get(block, ()):
            state = self.pass_through(op, state)
        return state

    def _carry(self, loop: YieldingLoop, state: Sequence[Value]) -> Sequence[Value]:
        iter_args, results = zip(*map(loop.add_carried, state), strict=True)
        for result, value in zip(results, self._pass_through_block(loop.body, iter_args), strict=True):
            loop.set_yielded(result.index, value)
        return results

    def _yield_from_each_region(self, op: Operation, state: Sequence[Value]) -> Sequence[Value]:
        """For a branch or a scope."""
        for region in op.regions:
            if not region.blocks:
                # A branch with results needs an else region.
                ending = op.regions[0].entry.terminator.definition
                self._rewriter.at_end(region.append(Block()), op.location).build(ending)
            terminator = region.entry.terminator
            passed = self._pass_through_block(region.entry, state)
            terminator.splice_operands(slice(len(terminator.operands), None), passed)
        return [op.add_result(value.type) for value in state]
