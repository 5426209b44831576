"""Finds the elementwise ops that follow a tiled loop. They are left for --fuse-consumer to take into that one."""

from __future__ import annotations

from pyopt.analysis.final_tiles import FinalTile, final_tile
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.interfaces import CarryingLoop, Structured
from pyopt.ir.types import TensorType
from pyopt.transforms.fusion.loops import size_ties_around
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling.reshapes import as_reshape


class PostOps:
    def __init__(self, block: Block, context: Context) -> None:
        self._context = context
        self._is_tiled: dict[Value, bool] = {}
        self._follows: dict[Operation, Value] = {}
        """For each op, the nearest result of a loop that it reads through elementwise ops and reshapes."""
        for op in block:
            for result in op.results:
                if isinstance(result.type, TensorType):
                    # Sizes are followed through a limited number of ops. Asked in block order, none is far away.
                    context.values.shape(result)
            sources = [source for value in _read_in_step(op) if (source := self._source(value, block))]
            if sources:
                self._follows[op] = max(sources, key=_position)

    def loop_before(self, op: Operation) -> Operation | None:
        """The loop that `op` follows, if that makes its result tile by tile."""
        source = self._follows.get(op)
        if source is None:
            return None
        if source not in self._is_tiled:
            assert isinstance(source.op, CarryingLoop)
            ties = size_ties_around(source.op, self._context)
            self._is_tiled[source] = isinstance(
                final_tile(source.op, source.index, self._context.values, ties), FinalTile
            )
        return source.op if self._is_tiled[source] else None

    def _source(self, value: Value, block: Block) -> Value | None:
        if value.op is None or value.op.parent is not block or not isinstance(value.type, TensorType):
            return None
        return value if isinstance(value.op, CarryingLoop) else self._follows.get(value.op)


def _read_in_step(op: Operation) -> list[Value]:
    """The operands of which an elementwise op or a reshape reads each element once."""
    if as_reshape(op):
        return op.operands[:1]
    if not isinstance(op, Structured) or not op.results or any(op.reduces):
        return []
    operands = zip(op.operands, op.indexing_maps, op.body.arguments, strict=False)
    return [value for value, indexing, element in operands if element.uses and indexing.is_permutation]


def _position(value: Value) -> int:
    assert value.op is not None
    return value.op.position
