"""Carries out a plan: lifts what is in the way, and moves the later loop's body into the earlier loop."""

from __future__ import annotations

from pyopt.analysis.index_values import asked_size
from pyopt.dialects.scf.views import For, Forall
from pyopt.dialects.tensor.views import Empty, ParallelInsertSlice, SliceInsertion
from pyopt.ir.core import Value
from pyopt.ir.types import Type
from pyopt.transforms.fusion.consumer.narrowing import stop_writing
from pyopt.transforms.fusion.merging.passed_tensors import Passed
from pyopt.transforms.fusion.merging.planning import Plan
from pyopt.transforms.fusion.reads import Read, read_from
from pyopt.transforms.fusion.size_queries import answer_size_queries
from pyopt.transforms.scheduling.context import Context


def apply_merge(plan: Plan, context: Context) -> list[Type]:
    """Gives the types of the whole tensors that no longer exist."""
    _bring_together(plan, context)
    removed = _Merge(plan, context).run()
    context.finish_edit()
    return removed


def _bring_together(plan: Plan, context: Context) -> None:
    first, second = plan.pairing.first, plan.pairing.second
    with plan.effects.reordering(first, second):
        for op in plan.lifted:
            op.move_before(first)
    plan.effects.merge(second, first)
    # From here on, all that the later loop can see is defined before the earlier one, or by it.
    second.move_after(first)
    assert first.parent is not None
    for dim, size in plan.sizes_asked.items():
        owner = dim.ancestor_in(first.parent)
        place = first if owner is None or owner is second else owner
        context.rewriter.replace(dim, context.tiles_before(place).value(size))


class _Merge:
    def __init__(self, plan: Plan, context: Context) -> None:
        self.plan = plan
        self.first, self.second = plan.pairing.first, plan.pairing.second
        self.context = context
        self.rewriter = context.rewriter
        self.above = context.tiles_before(self.first)
        self.body = context.tiles_before(self.first.body.terminator)
        self.carried: dict[int, tuple[Value, Value]] = {}
        """For each carried value of the later loop: what stands for its iter_arg, and for its result."""
        self.dropped: list[Value] = []

    def run(self) -> list[Type]:
        first, second, rewriter = self.first, self.second, self.rewriter
        for passed in self.plan.passed:
            self._pass_on(passed)
        for index, init in enumerate(second.inits):
            if index not in self.carried:
                self.carried[index] = first.add_carried(self._renewed(index) if index in self.plan.renewed else init)
        starts = [self.carried[index][0] for index in range(len(second.results))]
        results = [self.carried[index][1] for index in range(len(second.results))]
        if isinstance(first, Forall) and isinstance(second, Forall):
            rewriter.move_ops(second.in_parallel, first.in_parallel, None)
        yielded = rewriter.inline(second.body, first.body.terminator, [*first.induction_variables, *starts])
        for result, old in zip(results, second.results, strict=True):
            result.name = old.name
            if isinstance(first, For):
                first.set_yielded(result.index, yielded[old.index])
        first.attributes = second.attributes.updated(first.attributes.entries)
        rewriter.hand_over(second, first)
        rewriter.replace(second, results)
        if self.dropped:
            inits = first.inits
            first.remove_carried([result.index for result in self.dropped])
            rewriter.release(inits)
        return [result.type for result in self.dropped]

    def _renewed(self, index: int) -> Value:
        """An empty tensor in place of the init of a shared output. The iterations read the init itself."""
        init, shared = self.second.inits[index], self.second.iter_args[index]
        if not isinstance(init.op, Empty):
            self.rewriter.replace_uses(shared, init, lambda user: not isinstance(user, ParallelInsertSlice))
        return self.above.empty_like(init)

    def _pass_on(self, passed: Passed) -> None:
        first, result, index = self.first, passed.result, passed.continued_by
        init, iter_arg = first.inits[result.index], passed.output.writes.versions[0]
        is_last_use = passed.last_accesses is not None
        for user in result.users if is_last_use else ():
            if asked_size(user):
                self.rewriter.set_operand(user, 0, init)
        if passed.last_accesses is not None and (index is None or isinstance(first, Forall)):
            start = init if index is None else iter_arg
            finished = stop_writing(first, result.index, passed.output, passed.last_accesses, start, self.context)
            tile: Value | None = self.body.with_dims(*finished)
            self.dropped += [result] if passed.disappears else []
        else:
            last = passed.output.writes.last
            tile = None
            if isinstance(last, SliceInsertion) and self.context.values.box(last) == passed.output.writes.box:
                tile = self.body.with_dims(last.source, last.dropped_dims)
        for read in passed.reads:
            self._redirect(read, tile, passed)
        for reshape in reversed(passed.reshapes) if is_last_use else ():
            answer_size_queries(reshape.result, self.context)
            self.rewriter.erase(reshape)
        if index is not None:
            self.carried[index] = self._go_on_in_place(passed) if is_last_use else self._go_on_beside(passed, tile)

    def _yielded(self, result: Value) -> Value:
        return self.first.body.terminator.operands[result.index]

    def _go_on_in_place(self, passed: Passed) -> tuple[Value, Value]:
        """The later loop takes over the carried value."""
        is_sequential = isinstance(self.first, For)
        return self._yielded(passed.result) if is_sequential else passed.output.writes.versions[0], passed.result

    def _go_on_beside(self, passed: Passed, tile: Value | None) -> tuple[Value, Value]:
        """The earlier loop's result is still needed, so the later loop updates a tensor of its own."""
        init, where = self.first.inits[passed.result.index], passed.output.tile
        iter_arg, result = self.first.add_carried(self.above.empty_like(init) if passed.is_covered else init)
        if isinstance(self.first, Forall):
            return iter_arg, result
        return self.body.insert(tile or self.body.slice(self._yielded(passed.result), where), iter_arg, where), result

    def _redirect(self, read: Read, tile: Value | None, passed: Passed) -> None:
        """Make a slice read from the iteration's tile, or if there is none, from the tensor that it yields."""
        pairing, where = self.plan.pairing, passed.output.tile
        if tile is None:
            read_from(self._yielded(passed.result), (None,) * len(where), read, self.context)
        else:
            own = tuple([span and span.rewritten(pairing.in_second) for span in where])
            read_from(tile, own, read, self.context, pairing.tied)
