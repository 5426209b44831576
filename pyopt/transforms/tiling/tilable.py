"""What every op that can be computed tile by tile offers."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.boxes import Tile
from pyopt.analysis.index_expr import Expr
from pyopt.analysis.index_values import IndexValues
from pyopt.ir.core import Value
from pyopt.ir.effects import is_buffer
from pyopt.ir.interfaces import DestinationStyle
from pyopt.ir.types import TensorType, UnrankedTensorType
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.emit import TileBuilder


class Tilable:
    """An op on tensors, seen as a nest of loops. A `Tile` of those loops is a part of its work.

    Only `become_tile` changes the IR.
    """

    def __init__(self, op: DestinationStyle, values: IndexValues, first_init: int) -> None:
        self.op = op
        self.values = values
        self.first_init = first_init
        """The init of result k is operand `first_init + k`."""

    def unsliceable(self) -> Refusal | None:
        """Ask this first: the other methods expect tensors that a slice can be taken of."""
        for at, value in enumerate(self.op.operands):
            type_ = value.type
            is_encoded = isinstance(type_, TensorType) and type_.encoding is not None
            if is_encoded or is_buffer(value) or isinstance(type_, UnrankedTensorType):
                reason = f"{operand_name(self.op, at)} is not a ranked tensor without an encoding"
                return Refusal("unsliceable-operand", reason)
            if isinstance(type_, TensorType) and 0 in self.values.shape(value):
                # Even offset 0 is out of bounds to the verifier.
                return Refusal("unsliceable-operand", f"{operand_name(self.op, at)} has no elements to take a slice of")
        return None

    def extents(self) -> Sequence[Expr]:
        """How far each loop runs."""
        raise NotImplementedError

    def loops_for(self, operand: int, tile: Tile) -> Tile | Refusal:
        """The work that touches that tile of an operand and no other part of it.

        Given tiles that partition the operand, the answers partition the work.
        """
        raise NotImplementedError

    def operand_tiles(self, loops: Tile) -> list[Tile] | Refusal:
        """What that work touches of each operand, halos included. An operand that is no tensor gets `()`."""
        raise NotImplementedError

    def accumulating_loops(self) -> Sequence[int]:
        """The loops along which some element of a result is updated again and again, outermost first."""
        return ()

    def accumulates_across(self, loops: Tile, result: int) -> bool:
        """Whether other tiles of the work update the same elements of that result."""
        return False

    def overwrites(self, result: int) -> bool:
        """Whether every element of that result is written and nothing of its init is read."""
        return True

    def can_overwrite_input(self, operand: int, result: int) -> bool:
        """Whether each element of the result needs only the same element of that input, so they can share memory."""
        return False

    def become_tile(self, loops: Tile, operands: Sequence[Value], tiles: TileBuilder) -> None:
        """Make the op do only that work, on `operands`, where `tiles` builds. Clone it first to keep the whole op."""
        op = self.op
        op.set_operands(operands)
        for result in op.results:
            self.values.forget(result)
            result.type = operands[self.first_init + result.index].type
        op.detach()
        tiles.builder.insert(op)


def operand_name(op: DestinationStyle, operand: int) -> str:
    """For messages."""
    return op.operands[operand].name or f"operand {operand}"
