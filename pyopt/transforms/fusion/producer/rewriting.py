"""Carries out a plan: puts copies of the producer into the loops, and erases it if nothing else reads it."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.index_values import asked_size
from pyopt.dialects.tensor.views import Empty
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import CarryingLoop, Structured
from pyopt.ir.types import TensorType
from pyopt.transforms.fusion.loops import TiledLoop, write_tile
from pyopt.transforms.fusion.producer.planning import Plan
from pyopt.transforms.fusion.producer.sites import Copy
from pyopt.transforms.fusion.reads import read_from
from pyopt.transforms.fusion.size_queries import answer_size_queries
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling.shared_outputs import unshared_init


def apply_plan(plan: Plan, context: Context) -> list[Operation]:
    """Gives the copies, in the plan's order."""
    if not plan.copies:
        return []
    op = plan.producer.op
    _move_below(plan.copies[0].loop, plan.delayed)
    # All copies are made before any slice is erased, since one may be where another copy is to stand.
    made = [_CopyMaker(plan, copy, context) for copy in plan.copies]
    for maker in made:
        for site in maker.copy.sites:
            for read in site.reads:
                index = site.result.index
                read_from(maker.tiles[index], maker.copy.work.results[index], read, context)
    for reshape in reversed(plan.reshapes):
        _erase_unless_read(reshape, bool(plan.yielded), context)
    _erase_unless_read(op, bool(plan.yielded), context, heir=made[0].op)
    if plan.yielded:
        _read_from_loop(plan, made[0], context)
    context.finish_edit()
    return [maker.op for maker in made]


class _CopyMaker:
    """Builds one copy of the producer, and connects it to the tensors that its loop carries."""

    def __init__(self, plan: Plan, copy: Copy, context: Context) -> None:
        self.producer = producer = plan.producer
        self.copy = copy
        self.context = context
        self.op = producer.op.clone()
        self.wholes: dict[Value, Value] = {}
        """For each result that is yielded, the result of the loop that takes its place."""
        self.builder = context.tiles_before(copy.sites[0].anchor)
        self.builder.builder.location = producer.op.location
        self._destinations: dict[int, Value] = {}
        """For a result, the iter_arg whose tile the copy updates."""

        carried = [(site.result.index, site.carried) for site in copy.sites if site.carried is not None]
        readers = {start.iter_arg: set(start.iter_arg.uses) for _, start in carried}
        for index, start in carried:
            at = len(start.loop.operands) - len(start.loop.results) + start.position
            first = self._first_value(index, start.loop)
            context.rewriter.set_operand(start.loop, at, first)
            self._update_in_place(index, first, start.iter_arg)
        iter_args = {result.index: self._carry(result) for result in plan.yielded}

        self.tiles = self._compute_tiles()

        for index, start in carried:
            if start.is_inserted:
                whole = self.builder.insert(self.tiles[index], start.iter_arg, copy.work.results[index])
                start.iter_arg.replace_uses_with(whole, readers[start.iter_arg].__contains__)
        for index, iter_arg in iter_args.items():
            assert isinstance(copy.loop, TiledLoop)
            write_tile(copy.loop, self.tiles[index], iter_arg, copy.work.results[index], self.builder)

    def _first_value(self, index: int, loop: CarryingLoop) -> Value:
        """What a loop that computes that result starts from: the producer's init, unless that would be in the way."""
        producer, above = self.producer, self.context.tiles_before(loop)
        if not producer.inits:
            return above.empty_like(producer.op.results[index])
        init = producer.inits[index]
        if producer.overwrites(index) and isinstance(init.op, Structured):
            return above.empty_like(init)  # The init would keep the op that computes it alive for nothing.
        return unshared_init(init, loop.inits, above)

    def _update_in_place(self, index: int, first: Value, iter_arg: Value) -> None:
        """Let the copy write to its tile of `iter_arg`, unless it reads an init that the loop does not start from."""
        if self.producer.overwrites(index) or first is self.producer.inits[index]:
            self._destinations[index] = iter_arg

    def _carry(self, result: Value) -> Value:
        """Add a carried value for `result` to the loop. Gives its iter_arg."""
        loop, index = self.copy.loop, result.index
        assert isinstance(loop, TiledLoop)
        first = self._first_value(index, loop)
        if isinstance(first.op, Empty):
            # Exports write many results to one tensor.empty, and two live tensors cannot share a buffer.
            first = self.context.tiles_before(loop).empty_like(first)
        iter_arg, self.wholes[result] = loop.add_carried(first)
        iter_arg.name = self.wholes[result].name = result.name
        self._update_in_place(index, first, iter_arg)
        return iter_arg

    def _compute_tiles(self) -> Sequence[Value]:
        producer, work, values = self.producer, self.copy.work, self.context.values
        operands = []
        for at, (value, tile) in enumerate(zip(producer.op.operands, work.operands, strict=True)):
            index = at - producer.first_init
            if index in self._destinations:
                operands.append(self.builder.slice(self._destinations[index], tile))
            elif 0 <= index < len(producer.inits) and producer.overwrites(index):
                operands.append(self.builder.empty(tile, values.shape(value), value.type_as(TensorType).element))
            else:
                operands.append(self.builder.slice(value, tile))
        return type(producer)(self.op, values).become_tile(work.loops, operands, self.builder)


def _erase_unless_read(op: Operation, is_leaving: bool, context: Context, heir: Operation | None = None) -> None:
    """Questions about its sizes are answered without it, if it goes or `is_leaving` its place."""
    if is_leaving or all(asked_size(user) for result in op.results for user in result.uses):
        for result in op.results:
            answer_size_queries(result, context)
    if op.is_unused:
        if heir is not None:
            context.rewriter.hand_over(op, heir)
        context.rewriter.erase(op)


def _read_from_loop(plan: Plan, maker: _CopyMaker, context: Context) -> None:
    """Give the other users of the producer the results of the loop instead."""
    op, loop = plan.producer.op, maker.copy.loop
    _move_below(loop, [reshape for reshape in plan.reshapes if reshape.parent is not None and reshape.is_before(loop)])
    for result, whole in maker.wholes.items():
        context.rewriter.replace_uses(result, whole)
    context.rewriter.hand_over(op, maker.op)
    context.rewriter.erase(op)


def _move_below(loop: Operation, ops: Sequence[Operation]) -> None:
    for op in sorted(ops, key=lambda op: op.position, reverse=True):
        op.move_after(loop)
