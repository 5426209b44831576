"""Carries out a plan: lifts what is in the way, and moves the consumers into the loop.

The loop gains a result only for what is read after it. Between fused ops, only tiles flow.
"""

from __future__ import annotations

from pyopt.analysis.tile_accesses import accesses_within
from pyopt.dialects.tensor.views import Empty, ExtractSlice, SliceInsertion
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import TensorType, Type
from pyopt.transforms.fusion.consumer.buffer_reuse import BufferReuse
from pyopt.transforms.fusion.consumer.narrowing import stop_writing
from pyopt.transforms.fusion.consumer.offered_tiles import with_encoding
from pyopt.transforms.fusion.consumer.plan import ConsumerStep, Plan, ReshapeStep, Source
from pyopt.transforms.fusion.loops import size_ties_around, write_tile
from pyopt.transforms.fusion.size_queries import answer_size_queries, answer_to
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling.shared_outputs import unshared_init


def apply_plan(plan: Plan, context: Context) -> list[Type]:
    """Gives the types of the whole tensors that no longer exist."""
    _make_room(plan, context)
    removed = _Fusion(plan, context).run()
    context.finish_edit()
    return removed


def _make_room(plan: Plan, context: Context) -> None:
    loop = plan.loop
    if lifted := sorted(plan.lifted, key=lambda op: op.position):
        with plan.effects.reordering(loop, lifted[-1]):
            for op in lifted:
                op.move_before(loop)
    for op in plan.asserting:
        plan.effects.merge(op, loop)
    if plan.last_guarded is not None:
        size_ties_around(loop, context).inherit(loop, plan.last_guarded)
    assert loop.parent is not None
    for dim, size in plan.sizes_asked.items():
        owner = dim.ancestor_in(loop.parent)
        context.rewriter.replace(dim, context.tiles_before(owner if owner in plan.lifted else loop).value(size))


class _Fusion:
    def __init__(self, plan: Plan, context: Context) -> None:
        self.plan = plan
        self.loop = loop = plan.loop
        self.context = context
        self.rewriter = context.rewriter
        self.values = context.values
        self.live = self._find_live()
        """The values that are needed whole after the loop."""
        self.reuse = BufferReuse(plan, self.live, self.values)
        self.above = context.tiles_before(loop)
        self.body = context.tiles_before(loop.body.terminator)
        self.inside: dict[Value, Value] = {}
        """The tile of each value that follows the loop."""
        self.inits = set(loop.inits)
        self.removed: list[Type] = []

    def _find_live(self) -> set[Value]:
        """A tensor that is only asked for its sizes is not needed: those questions are answered here."""
        steps, live = self.plan.steps, set()
        for value in [*[result for op in reversed(steps) for result in op.results], *self.plan.outputs]:
            step = steps.get(value.op) if value.op else None
            if isinstance(step, ConsumerStep) and step.is_partial(value.index):
                live.add(value)  # The next iteration reads it, even if nobody else does.
                continue
            outside = [
                user
                for user in value.uses
                if user not in steps or (isinstance(steps[user], ReshapeStep) and user.result in live)
            ]
            if any(answer_to(user, self.values) is None for user in outside):
                live.add(value)
            else:
                answer_size_queries(value, self.context)
        return live

    def run(self) -> list[Type]:
        dropped = self._stop_writing_unread()
        self._offer_slices()
        for op, step in self.plan.steps.items():
            self.body.builder.location = self.above.builder.location = op.location
            if isinstance(step, ConsumerStep):
                self._move_in(step)
            else:
                source = self.body.slice(self._tile_of(step.source), step.taken)
                tile = self.inside[op.result] = step.reshape.apply(source, self.body)
                tile.name = tile.name or op.result.name
        for op, step in reversed(self.plan.steps.items()):
            if isinstance(step, ReshapeStep) and op.is_unused:
                self.rewriter.erase(op)
        if dropped:
            inits = self.loop.inits
            self.loop.remove_carried([result.index for result in dropped])
            self.rewriter.release(inits)
        return self.removed

    # The loop's own results

    def _stop_writing_unread(self) -> list[Value]:
        """Gives the results that can be dropped. One whose tiles are read in other iterations has to stay."""
        dropped, inits = [], self.loop.inits
        for result, output in self.plan.outputs.items():
            accesses = None if result in self.live else accesses_within(output.writes, output.tile, self.values)
            if accesses is None or with_encoding(accesses.boxes):
                continue
            start, iter_arg = inits[result.index], output.writes.versions[0]
            if (
                accesses.reads
                and not isinstance(start.op, Empty)
                and self.reuse.hand_over(result, iter_arg, output.tile)
            ):
                start = iter_arg
            else:
                dropped.append(result)
            finished = stop_writing(self.loop, result.index, output, accesses, start, self.context)
            tile = self.inside[result] = self.body.with_dims(*finished)
            tile.name = result.name
            self.reuse.note_part(tile, start)
            self.removed.append(result.type)
        return dropped

    def _tile_of(self, value: Value) -> Value:
        if value not in self.inside:
            writes, tile = self.plan.outputs[value]
            last = writes.last
            if isinstance(last, SliceInsertion) and self.values.box(last) == writes.box:
                self.inside[value] = self.body.with_dims(last.source, last.dropped_dims)
            else:
                self.inside[value] = self.body.slice(self.loop.body.terminator.operands[value.index], tile)
            self.inside[value].name = value.name
        return self.inside[value]

    def _offer_slices(self) -> None:
        steps = [step for step in self.plan.steps.values() if isinstance(step, ConsumerStep)]
        wanted = {value for step in steps for value in step.operands[: step.tilable.first_init]}
        for op in self.loop.body:
            if isinstance(op, ExtractSlice) and op.source in wanted:
                self.body.reuse(op)

    # Consumers

    def _move_in(self, step: ConsumerStep) -> None:
        op, first_init, inits = step.tilable.op, step.tilable.first_init, step.tilable.inits
        operands = [
            self._read(step, at) if not 0 <= at - first_init < len(inits) else value
            for at, value in enumerate(step.operands)
        ]
        carried: dict[Value, tuple[Value, Value]] = {}
        for result in op.results:
            if result in self.live:
                iter_arg, whole = carried[result] = self.reuse.taken_over.get(result) or self._carry(step, result)
                iter_arg.name = whole.name = result.name
            else:
                self.removed.append(result.type)
            if inits and result in carried:
                operands[first_init + result.index] = self._carried_destination(step, result, operands, iter_arg)
            elif inits:
                operands[first_init + result.index] = self._local_destination(step, result, operands)
        tiles = step.tilable.become_tile(step.loops, operands, self.body)
        self.rewriter.release(inits)
        for result, tile in zip(op.results, tiles, strict=True):
            self.inside[result] = tile
            if inits:
                self.reuse.note_update(tile, operands[first_init + result.index])
            if result in carried:
                iter_arg, whole = carried[result]
                result.replace_uses_with(whole, self._stays_outside)
                write_tile(self.loop, tile, iter_arg, step.results[result.index], self.body)

    def _stays_outside(self, user: Operation) -> bool:
        step = self.plan.steps.get(user)
        return step is None or isinstance(step, ReshapeStep)

    def _read(self, step: ConsumerStep, at: int) -> Value:
        value = step.operands[at]
        return self.body.slice(self._tile_of(value) if step.sources[at] is Source.TILE else value, step.taken[at])

    def _carry(self, step: ConsumerStep, result: Value) -> tuple[Value, Value]:
        """Add a carried value for `result`. Gives its iter_arg, and the whole tensor after the loop."""
        if not step.tilable.inits:
            return self.loop.add_carried(self.above.empty_like(result))
        init = step.tilable.inits[result.index]
        is_own_empty = isinstance(init.op, Empty) and len(init.uses) == 1 and self.above.is_available(init)
        if not (step.has_own_init(result) or is_own_empty):
            init = self.above.empty_like(result)
        elif not step.is_partial(result.index):
            init = unshared_init(init, self.inits, self.above)
        self.inits.add(init)
        return self.loop.add_carried(init)

    def _carried_destination(self, step: ConsumerStep, result: Value, inputs: list[Value], iter_arg: Value) -> Value:
        at = step.tilable.first_init + result.index
        starts_as_init = self.loop.operands[-1] is step.operands[at]
        if step.sources[at] is Source.TILE or (step.sources[at] is Source.OUTSIDE and not starts_as_init):
            return self._read(step, at)
        spent = self.reuse.input_within(iter_arg, step, result, inputs)
        return spent or self.body.slice(iter_arg, step.results[result.index])

    def _local_destination(self, step: ConsumerStep, result: Value, inputs: list[Value]) -> Value:
        """For a result that only fused ops read."""
        at, element = step.tilable.first_init + result.index, result.type_as(TensorType).element
        if step.sources[at] in (Source.TILE, Source.OUTSIDE):
            return self._read(step, at)
        spent = self.reuse.input_to_overwrite(step, result, inputs)
        return spent or self.body.empty(step.results[result.index], step.shapes[result.index], element)
