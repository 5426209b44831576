"""Carries out a plan: lifts what is in the way, and moves the consumers into the loop.

The loop gains a result only for what is read after it. Between fused ops, only tiles flow.
"""

from __future__ import annotations

from pyopt.analysis.boxes import Tile
from pyopt.analysis.index_expr import Expr, values_in
from pyopt.analysis.index_values import asked_size
from pyopt.analysis.loop_writes import Insertion
from pyopt.analysis.tile_accesses import accesses_within
from pyopt.dialects.scf.views import Forall
from pyopt.dialects.tensor import build
from pyopt.dialects.tensor.views import Empty, ExtractSlice
from pyopt.ir.builder import Builder
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import TensorType, Type
from pyopt.transforms.fusion.consumer.buffer_reuse import BufferReuse
from pyopt.transforms.fusion.consumer.narrowing import stop_writing
from pyopt.transforms.fusion.consumer.offered_tiles import with_encoding
from pyopt.transforms.fusion.consumer.plan import ConsumerStep, Plan, ReshapeStep, Source
from pyopt.transforms.fusion.loops import size_ties_around
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling.reshapes import reshape_tile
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
            sizes: dict[Operation, Expr] = {}
            for user in value.uses:
                if user in steps and not (isinstance(steps[user], ReshapeStep) and user.results[0] in live):
                    continue
                asked = asked_size(user)
                if asked is None or value in values_in(size := self.values.size(*asked)):
                    live.add(value)
                    break
                sizes[user] = size
            else:
                for dim, size in sizes.items():
                    self.rewriter.replace(dim, self.context.tiles_before(dim).value(size))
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
                tile = self.inside[op.result] = reshape_tile(step.op, source, step.tile, step.shape, self.body)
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
            if accesses is None or with_encoding(accesses.slices):
                continue
            start, iter_arg = inits[result.index], output.writes.versions[0]
            is_read = any(isinstance(access, ExtractSlice) for access in accesses.slices)
            if is_read and not isinstance(start.op, Empty) and self.reuse.hand_over(result, iter_arg, output.tile):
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
            if isinstance(last, Insertion) and self.values.box(last) == writes.box:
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
        op, first_init = step.tilable.op, step.tilable.first_init
        operands = [
            self._read(step, at) if not 0 <= at - first_init < len(op.results) else value
            for at, value in enumerate(step.operands)
        ]
        carried: list[tuple[Value, Value, Value]] = []
        for result in op.results:
            if result in self.live:
                iter_arg, whole = self.reuse.taken_over.get(result) or self._carry(step, result)
                iter_arg.name = whole.name = result.name
                operands[first_init + result.index] = self._carried_destination(step, result, operands, iter_arg)
                carried.append((result, iter_arg, whole))
            else:
                operands[first_init + result.index] = self._local_destination(step, result, operands)
                self.removed.append(result.type)
        inits = step.operands[first_init:]
        step.tilable.become_tile(step.loops, operands, self.body)
        self.rewriter.release(inits)
        for result in op.results:
            self.inside[result] = result
            self.reuse.note_update(result, operands[first_init + result.index])
        for result, iter_arg, whole in carried:
            result.replace_uses_with(whole, self._stays_outside)
            self._write(result, iter_arg, step.results[result.index])

    def _stays_outside(self, user: Operation) -> bool:
        step = self.plan.steps.get(user)
        return step is None or isinstance(step, ReshapeStep)

    def _read(self, step: ConsumerStep, at: int) -> Value:
        value = step.operands[at]
        return self.body.slice(self._tile_of(value) if step.sources[at] is Source.TILE else value, step.taken[at])

    def _carry(self, step: ConsumerStep, result: Value) -> tuple[Value, Value]:
        """Add a carried value for `result`. Gives its iter_arg, and the whole tensor after the loop."""
        at = step.tilable.first_init + result.index
        init = step.operands[at]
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

    def _write(self, part: Value, iter_arg: Value, tile: Tile) -> None:
        loop = self.loop
        if isinstance(loop, Forall):
            self.body.insert_in_parallel(part, iter_arg, tile, Builder(loop.in_parallel, None, part.location))
        elif any(tile):
            loop.set_yielded(iter_arg.index - 1, self.body.insert(part, iter_arg, tile))
        else:
            loop.set_yielded(iter_arg.index - 1, build.cast(self.body.builder, part, iter_arg.type))
