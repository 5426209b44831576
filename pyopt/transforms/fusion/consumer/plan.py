"""What `planning` decides for one loop, and `rewriting` carries out."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.backward_slice import BlockEffects
from pyopt.analysis.boxes import Tile
from pyopt.analysis.final_tiles import FinalTile
from pyopt.analysis.index_expr import Expr
from pyopt.ir.core import Operation, Value
from pyopt.transforms.fusion.loops import TiledLoop
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.reshapes import TileReshape
from pyopt.transforms.tiling.tilable import Tilable


class Source(enum.Enum):
    """Where an operand of a fused consumer comes from."""

    TILE = enum.auto()
    """The iteration has just computed it."""
    OUTSIDE = enum.auto()
    """A value from before the loop."""
    OVERWRITTEN = enum.auto()
    """An init from before the loop, of which nothing is read."""
    NOTHING = enum.auto()
    """An init of which nothing is read, and which a new empty tensor replaces."""

    @property
    def is_outside(self) -> bool:
        return self is Source.OUTSIDE or self is Source.OVERWRITTEN


class ConsumerStep(NamedTuple):
    tilable: Tilable
    loops: Tile
    """The part of its work that one iteration does."""
    sources: list[Source]
    taken: list[Tile]
    """For each operand, the part that it needs: of the tile if its source is TILE, and else of the whole."""
    results: list[Tile]
    shapes: list[Sequence[Expr]]
    """Of the whole results."""

    @property
    def operands(self) -> list[Value]:
        return self.tilable.op.operands

    def has_own_init(self, result: Value) -> bool:
        """Whether that result starts from, or is written over, a tensor from before the loop."""
        return bool(self.tilable.inits) and self.sources[self.tilable.first_init + result.index].is_outside

    def is_partial(self, result: int) -> bool:
        """Whether later iterations go on accumulating into the same tile of that result."""
        return self.tilable.accumulates_across(self.loops, result)


class ReshapeStep(NamedTuple):
    reshape: TileReshape
    source: Value
    taken: Tile
    """The part of the source's tile that a slice takes."""

    @property
    def op(self) -> Operation:
        return self.reshape.op


class Plan:
    def __init__(self, loop: TiledLoop, outputs: dict[Value, FinalTile], effects: BlockEffects) -> None:
        self.loop = loop
        self.outputs = outputs
        """The results of the loop whose tiles are proved final."""
        self.effects = effects
        self.steps: dict[Operation, ConsumerStep | ReshapeStep] = {}
        """What goes into the loop, each after those that it uses."""
        self.lifted: dict[Operation, None] = {}
        """What moves above the loop."""
        self.sizes_asked: dict[Operation, Expr] = {}
        """Each `tensor.dim` that moves ahead of its tensor, with what takes its place."""
        self.last_guarded: Operation | None = None
        """The last consumer that takes its assertions along above the loop."""
        self.asserting: list[Operation] = []
        """The consumers whose bodies may stop the program."""
        self.refused: dict[Operation, Refusal] = {}
        self.refuses_consumer = False
        """Whether one of the refused ops is of a kind that could be fused."""
        self.postpones = False
        """Whether a consumer was left for a deeper nest to take. If that does not, the next sweep comes back to it."""
