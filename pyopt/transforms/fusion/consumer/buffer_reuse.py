"""Chooses the tensors that fused ops write to, so that bufferization needs no copy and few buffers.

Fusion is correct without any of this. A chain of elementwise ops overwrites one tile. Where the loop's own op updates
its init, the last result of the chain takes over that carried tensor, and so ends up in the same buffer.
"""

from __future__ import annotations

from itertools import chain

from pyopt.analysis.boxes import Tile, same_tile
from pyopt.analysis.index_expr import same
from pyopt.analysis.index_values import IndexValues
from pyopt.ir.core import Value
from pyopt.ir.interfaces import CarryingLoop, Structured
from pyopt.ir.types import TensorType
from pyopt.transforms.fusion.consumer.plan import ConsumerStep, Plan, Source


class BufferReuse:
    def __init__(self, plan: Plan, live: set[Value], values: IndexValues) -> None:
        self._plan = plan
        self._live = live
        self._values = values
        self.taken_over: dict[Value, tuple[Value, Value]] = {}
        """The consumers' results that take over a carried value, each with its iter_arg and its loop result."""
        self._cut_from: dict[Value, Value] = {}
        """For a tile that is updated in place, the tensor that it is a part of."""

    def hand_over(self, unread: Value, iter_arg: Value, tile: Tile) -> bool:
        """Find a consumer's result that the loop can carry in place of its result `unread`. Says whether there is one.

        The loop's own op then goes on updating its init in place. Otherwise each tile of that would have to be copied.
        """
        for op, step in self._plan.steps.items():
            for result in op.results if isinstance(step, ConsumerStep) else ():
                if result.type is not unread.type or result not in self._live or result in self.taken_over:
                    continue
                assert isinstance(step, ConsumerStep)
                has_same_shape = all(map(same, step.shapes[result.index], self._values.shape(unread)))
                if has_same_shape and not step.has_own_init(result) and same_tile(step.results[result.index], tile):
                    self.taken_over[result] = iter_arg, unread
                    return True
        return False

    def note_part(self, tile: Value, whole: Value) -> None:
        """`tile` is an updated part of `whole`."""
        self._cut_from[tile] = whole

    def note_update(self, result: Value, destination: Value) -> None:
        """`result` is written over the tile `destination`."""
        if destination in self._cut_from:
            self._cut_from[result] = self._cut_from[destination]

    def input_within(self, iter_arg: Value, step: ConsumerStep, result: Value, inputs: list[Value]) -> Value | None:
        """An input to overwrite that already lies where the result has to go in `iter_arg`."""
        spent = self.input_to_overwrite(step, result, inputs) if result in self.taken_over else None
        return spent if spent is not None and self._cut_from.get(spent) is iter_arg else None

    def input_to_overwrite(self, step: ConsumerStep, result: Value, inputs: list[Value]) -> Value | None:
        """A tile that nothing else needs, and over which an elementwise op can write its result."""
        tilable, element = step.tilable, result.type_as(TensorType).element
        for at, tile in enumerate(inputs[: tilable.first_init]):
            if step.sources[at] is Source.TILE and tilable.can_overwrite_input(at, result.index):
                is_spent = all(user is tilable.op for user in chain(tile.uses, step.operands[at].uses))
                is_computed = isinstance(tile.op, (Structured, CarryingLoop))
                if is_spent and is_computed and tile.type_as(TensorType).element is element:
                    return tile
        return None
