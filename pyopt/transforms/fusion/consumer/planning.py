"""Decides which users of a loop's results go into it. Nothing here changes the IR.

Users are taken in block order. One that is accepted has tiles of its own results, so its users are taken next.
"""

from __future__ import annotations

import heapq
from collections.abc import Container, Sequence
from functools import cached_property
from typing import NamedTuple

from pyopt.analysis.backward_slice import BackwardSlices, BlockEffects, SearchBudget
from pyopt.analysis.boxes import Tile, same_tile
from pyopt.analysis.coverage import walks_upwards
from pyopt.analysis.index_expr import Expr, is_nonnegative, may_divide_by_zero, values_in
from pyopt.dialects.tensor.views import Empty, ExtractSlice
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import TensorType
from pyopt.transforms.fusion.body_effects import unmovable_effect
from pyopt.transforms.fusion.consumer import refusals
from pyopt.transforms.fusion.consumer.offered_tiles import OfferedTiles
from pyopt.transforms.fusion.consumer.options import Options
from pyopt.transforms.fusion.consumer.plan import ConsumerStep, Plan, ReshapeStep, Source
from pyopt.transforms.fusion.loops import TiledLoop, as_tiled_loop, tiling_loops
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling import as_tilable
from pyopt.transforms.tiling.reshapes import TileReshape, as_reshape, part_taken, tile_through
from pyopt.transforms.tiling.tilable import Tilable


class Request(NamedTuple):
    """What the pass or the primitive asks for."""

    options: Options
    effects: BlockEffects
    """Those of the loop and of the ops after it."""
    depth: int
    """How many loops of the nest lie around the loop."""
    may_postpone: bool = False
    """Whether a consumer may be left for a deeper nest that feeds it too."""
    budget: SearchBudget | None = None
    only: Container[Operation] | None = None
    """The consumers to fuse, if not all."""


def plan_fusion(loop: TiledLoop, context: Context, request: Request) -> Plan:
    return _Planner(loop, context, request).plan_all()


class _Planner:
    def __init__(self, loop: TiledLoop, context: Context, request: Request) -> None:
        self.loop = loop
        self.request = request
        self.values = context.values
        self.made = context.made
        self.loop_tiles = OfferedTiles(loop, context, request.options.assume_full_tiling)
        self.slices = BackwardSlices(loop, request.effects, context.values, request.budget)
        self.plan = Plan(loop, self.loop_tiles.outputs, request.effects)
        self.tiles: dict[Value, Tile | Refusal] = {}
        """For each result of an accepted consumer: its final tile, or why it has none."""
        self.reshapes: dict[Value, ReshapeStep | Refusal] = {}
        """The results of the reshapes that follow the loop. One goes in only with a consumer that needs it."""
        self.queue: list[tuple[int, Operation]] = []
        self.seen: set[Operation] = set()

    def plan_all(self) -> Plan:
        for result in self.loop.results:
            self._enqueue_users(result)
        while self.queue:
            self._consider(heapq.heappop(self.queue)[1])
        if self.plan.steps:
            for result in self.loop.results:
                if not result.uses and isinstance(result.type, TensorType):
                    self.loop_tiles.tile(result, self.loop)  # With a proof, it can be dropped as well.
        for value, step in self.reshapes.items():
            if value.op is not None and value.op not in self.plan.steps:
                self._refuse_other(value.op, step if isinstance(step, Refusal) else refusals.idle_reshape(value.op))
        return self.plan

    def _enqueue_users(self, value: Value) -> None:
        for user in value.uses:
            if user not in self.seen:
                self.seen.add(user)
                if user.parent is self.loop.parent:
                    heapq.heappush(self.queue, (user.position, user))
                else:
                    self._refuse_other(user, refusals.in_other_block(user, self.loop))

    def _consider(self, op: Operation) -> None:
        if (reshape := as_reshape(op)) and self._follows_loop(reshape.operands[0]):
            self.reshapes[reshape.result] = self._plan_reshape(reshape, op)
            self._enqueue_users(reshape.result)
        elif self.request.only is not None and op not in self.request.only:
            return
        elif (tilable := as_tilable(op, self.values)) is None:
            self._refuse_other(op, refusals.not_tilable(op))
        elif isinstance(step := self._plan_consumer(tilable), Refusal):
            self.plan.refused[op] = step
            self.plan.refuses_consumer = True
        elif step is not None:
            self._accept(step)

    def _refuse_other(self, op: Operation, refusal: Refusal) -> None:
        """For a user that is no candidate. That is worth a remark only if the loop does tile something."""
        if self.plan.steps or self.loop_tiles.tiles_anything:
            self.plan.refused[op] = refusal

    def _is_loop_tensor(self, value: Value) -> bool:
        return value.op is self.loop and isinstance(value.type, TensorType)

    def _follows_loop(self, value: Value) -> bool:
        return value in self.tiles or value in self.reshapes or self._is_loop_tensor(value)

    # Tiles

    def _tile(self, value: Value, user: Operation) -> Tile | Refusal:
        """The tile that an iteration has of a value that follows the loop."""
        if value.op is self.loop:
            return self.loop_tiles.tile(value, user)
        if value in self.tiles:
            return self.tiles[value]
        step, reshape = self.reshapes[value], as_reshape(value.op)
        if isinstance(step, Refusal) and step.code in refusals.UNPROVED and reshape and not as_reshape(user):
            step = self.reshapes[value] = self._plan_reshape(reshape, user)
        return step if isinstance(step, Refusal) else step.reshape.tile

    def _plan_reshape(self, op: Operation, user: Operation) -> ReshapeStep | Refusal:
        if op.name in self.request.options.skip:
            return refusals.skipped(op)
        source = op.operands[0]
        offered = self._tile(source, user)
        if not isinstance(offered, Refusal):
            tile = tile_through(op, offered, self.values)
            if isinstance(tile, Refusal):
                return tile
            taken = part_taken(op, offered, self.values) if isinstance(op, ExtractSlice) else ()
            return ReshapeStep(TileReshape.of(op, tile, self.values), source, taken)
        if isinstance(op, ExtractSlice) and source.op is self.loop:
            in_window = self.loop_tiles.tile_of_window(op, user)
            if in_window is not None:
                return ReshapeStep(TileReshape.of(op, in_window, self.values), source, ())
        return offered

    # One consumer

    def _plan_consumer(self, tilable: Tilable) -> ConsumerStep | Refusal | None:
        """None if it is left for a deeper nest to take."""
        op = tilable.op
        if refusal := self._unfit(tilable):
            return refusal
        overwritten = {
            tilable.first_init + r.index for r in op.results if tilable.inits and tilable.overwrites(r.index)
        }
        following = [at for at, value in enumerate(op.operands) if self._follows_loop(value)]
        if not following:
            return refusals.needs_whole_result(self.loop)
        fused = [at for at in following if at not in overwritten]
        offered = self._offered_tiles(tilable, fused or following[:1])
        if isinstance(offered, Refusal):
            return offered
        loops, tiles = offered
        needed = self._check_reductions(tilable, loops) or tilable.operand_tiles(loops)
        if isinstance(needed, Refusal):
            return needed
        sources = [self._source(op.operands[at], at in fused, at in overwritten) for at in range(len(op.operands))]
        # Along its tiled dimensions a tile is just what is needed. Along the others, less may be.
        taken = [
            tuple([None if has else need for has, need in zip(tiles[at], tile, strict=True)]) if at in fused else tile
            for at, tile in enumerate(needed)
        ]
        shapes = [self.values.shape(result) for result in op.results]
        for result in op.results:
            if tilable.writes_diagonal(loops, result.index):
                return refusals.writes_diagonal(result, self.loop)
        return self._make_room(ConsumerStep(tilable, loops, sources, taken, tilable.result_tiles(loops), shapes))

    def _unfit(self, tilable: Tilable) -> Refusal | None:
        op, options = tilable.op, self.request.options
        if op.name in options.skip:
            return refusals.skipped(op)
        if options.max_depth is not None and self.request.depth >= options.max_depth:
            return refusals.too_deep(self.loop, options.max_depth)
        if refusal := tilable.unsliceable():
            return refusal
        effectful = unmovable_effect(op)
        return None if effectful is None else refusals.has_effects(effectful)

    def _offered_tiles(self, tilable: Tilable, operands: Sequence[int]) -> tuple[Tile, dict[int, Tile]] | Refusal:
        """The part of the consumer's work that an iteration has the data for, and the tile of each of `operands`."""
        op, tiles = tilable.op, {}
        agreed: Tile | None = None
        for at in operands:
            tile = self._tile(op.operands[at], op)
            loops = tile if isinstance(tile, Refusal) else tilable.loops_for(at, tile)
            if isinstance(loops, Refusal):
                return refusals.at_loop(loops, self.loop)
            if agreed is not None and not same_tile(agreed, loops):
                return refusals.tiles_disagree(op, operands[0], at, agreed, loops, self.loop)
            assert not isinstance(tile, Refusal)
            agreed, tiles[at] = loops, tile
        assert agreed is not None
        return agreed, tiles

    def _check_reductions(self, tilable: Tilable, loops: Tile) -> Refusal | None:
        """A loop that accumulates may be cut only if the elements still reach each accumulator in the same order."""
        accumulating = tilable.accumulating_loops()
        cut = [loop for loop in accumulating if loops[loop] is not None]
        if not cut:
            return None
        if self.loop.is_parallel:
            return refusals.parallel_reduction(self.loop, cut[0])
        extents = tilable.extents()
        is_outermost = all(extents[loop] == 1 for loop in accumulating if loop < cut[0])
        if len(cut) > 1 or not is_outermost or not walks_upwards(loops, cut[0], self.values.counters(self.loop) or ()):
            return refusals.reordered_reduction(self.loop, cut[-1])
        return None

    def _source(self, value: Value, is_fused: bool, is_overwritten: bool) -> Source:
        if is_fused:
            return Source.TILE
        if not is_overwritten:
            return Source.OUTSIDE
        # Nothing of this init is read. It is kept as the place where the user wants the result, if that costs nothing.
        late = self.slices.late([value])
        is_in_the_way = late and (not self.request.options.reorder or self.slices.obstacle(late[0]))
        return Source.NOTHING if isinstance(value.op, Empty) or is_in_the_way else Source.OVERWRITTEN

    # Making room

    def _make_room(self, step: ConsumerStep) -> ConsumerStep | Refusal | None:
        """Find what must rise above the loop, and add that to the plan if all of it can."""
        op, slices = step.tilable.op, self.slices
        reshapes = self._reshapes_under(step)
        needs = [value for value, source in zip(step.operands, step.sources, strict=True) if source.is_outside]
        needs += slices.captures(op)
        sizes = [size for shape in step.shapes for size in shape]
        needs += _values_in(sizes)
        for reshape in reshapes:
            needs += reshape.op.operands[1:]
        guards = [guard for moved in (op, *[reshape.op for reshape in reshapes]) for guard in slices.guards(moved)]
        if Source.NOTHING in step.sources and any(may_divide_by_zero(n) or not is_nonnegative(n) for n in sizes):
            guards += slices.last_stop_before(op)  # A new tensor.empty is made ahead of the one that it replaces.
        for value in needs:
            for late in slices.late([value]):
                if obstacle := slices.obstacle(late):
                    return refusals.operand_is_late(value, obstacle, self.loop)
        for guard in guards:
            if slices.obstacle(guard):
                return refusals.guarded(guard)
        may_stop = self.request.effects.may_stop_program(op)
        for earlier in slices.conflicting(op) if may_stop else ():
            if slices.obstacle(earlier):
                return refusals.assertion_would_pass(earlier)
            guards.append(earlier)
        lifted = slices.closure(slices.late(needs) + guards, self.plan.lifted)
        if not self.request.options.reorder:
            moved = [late for late in lifted if late not in self.made and late not in slices.sizes_asked_by(late)]
            if moved:
                return refusals.needs_reordering(min(moved, key=lambda late: late.position))
        if self.request.may_postpone and any(map(self._is_deeper_nest, lifted)):
            self.plan.postpones = True
            return None
        self.plan.lifted.update(lifted)
        self.plan.steps.update({reshape.op: reshape for reshape in reshapes})
        for owner in (*lifted, op):
            self.plan.sizes_asked.update(slices.sizes_asked_by(owner))
        if guards:
            self.plan.last_guarded = op
        if may_stop:
            self.plan.asserting.append(op)
        return step

    def _reshapes_under(self, step: ConsumerStep) -> list[ReshapeStep]:
        """Those between the loop and the consumer that are not in the plan yet, each after its source."""
        found: dict[Operation, ReshapeStep] = {}
        for value, source in zip(step.operands, step.sources, strict=True):
            while source is Source.TILE and isinstance(reshape := self.reshapes.get(value), ReshapeStep):
                if reshape.op in self.plan.steps:
                    break
                found[reshape.op], value = reshape, reshape.source
        return sorted(found.values(), key=lambda reshape: reshape.op.position)

    def _is_deeper_nest(self, op: Operation) -> bool:
        if as_tiled_loop(op) is None or sum(isinstance(inner, TiledLoop) for inner in op.walk()) <= self._nest_depth:
            return False
        return len(tiling_loops(op, self.values)) > self._nest_depth

    @cached_property
    def _nest_depth(self) -> int:
        return len(tiling_loops(self.loop, self.values))

    def _accept(self, step: ConsumerStep) -> None:
        op = step.tilable.op
        self.plan.steps[op] = step
        for result, tile in zip(op.results, step.results, strict=True):
            is_partial = step.is_partial(result.index)
            self.tiles[result] = refusals.partial_result(result) if is_partial else tile
            self._enqueue_users(result)


def _values_in(exprs: Sequence[Expr]) -> list[Value]:
    return [value for expr in exprs if not isinstance(expr, int) for value in values_in(expr)]
