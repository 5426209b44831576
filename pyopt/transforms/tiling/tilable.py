"""What every op that can be computed tile by tile offers."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.boxes import Tile
from pyopt.analysis.index_expr import Expr
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.memref.layout import strides_and_offset
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import is_buffer
from pyopt.ir.types import MemRefType, TensorType, Type, UnrankedTensorType
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.emit import TileBuilder


class Tilable:
    """An op on tensors or buffers, seen as a nest of loops. A `Tile` of those loops is a part of its work.

    An op's definition names its subclass as `tiling`. Only `become_tile` changes the IR.
    """

    def __init__(
        self, op: Operation, values: IndexValues, first_init: int | None = None, init_count: int | None = None
    ) -> None:
        self.op = op
        self.values = values
        self.first_init = len(op.operands) - len(op.results) if first_init is None else first_init
        """The init of result k is operand `first_init + k`. An op without inits gives the number of its operands."""
        self._init_count = len(op.results) if init_count is None else init_count
        """An op on buffers writes to its inits, and has no results."""

    @property
    def inits(self) -> list[Value]:
        return self.op.operands[self.first_init : self.first_init + self._init_count]

    def unsliceable(self) -> Refusal | None:
        """Ask this first: the other methods expect operands that a slice can be taken of."""
        for at, value in enumerate(self.op.operands):
            type_, name = value.type, operand_name(self.op, at)
            if is_buffer(value) and not self.op.results:
                if not isinstance(type_, MemRefType) or strides_and_offset(type_) is None:
                    return Refusal("unsliceable-operand", f"{name} is not a ranked memref with strides")
            elif is_buffer(value) or isinstance(type_, UnrankedTensorType) or _is_encoded(type_):
                return Refusal("unsliceable-operand", f"{name} is not a ranked tensor without an encoding")
            if isinstance(type_, TensorType | MemRefType) and 0 in self.values.shape(value):
                # Even offset 0 is out of bounds to the verifier.
                return Refusal("unsliceable-operand", f"{name} has no elements to take a slice of")
        return None

    def extents(self) -> Sequence[Expr]:
        """How far each loop runs."""
        raise NotImplementedError

    def result_extents(self) -> Sequence[Expr]:
        """The same numbers, spelled as sizes of the inits where possible, which shows that the tiles cover those."""
        return self.extents()

    def loops_for(self, operand: int, tile: Tile) -> Tile | Refusal:
        """The work that touches that tile of an operand and no other part of it.

        Given tiles that partition the operand, the answers partition the work.
        """
        raise NotImplementedError

    def operand_tiles(self, loops: Tile) -> list[Tile] | Refusal:
        """What that work touches of each operand, halos included. An operand that is no tensor gets `()`."""
        raise NotImplementedError

    def result_tiles(self, loops: Tile) -> list[Tile]:
        """What that work writes of each result, given that `operand_tiles` accepts it."""
        tiles = self.operand_tiles(loops)
        assert not isinstance(tiles, Refusal)
        return tiles[self.first_init : self.first_init + len(self.inits)]

    def accumulating_loops(self) -> Sequence[int]:
        """The loops along which some element of a result is updated again and again, outermost first."""
        return ()

    def accumulates_across(self, loops: Tile, result: int) -> bool:
        """Whether other tiles of the work update the same elements of that result."""
        return False

    def writes_diagonal(self, loops: Tile, result: int) -> bool:
        """Whether a tiled loop runs along two dimensions of that result, so that its tiles leave out the rest of it."""
        return False

    def overwrites(self, result: int) -> bool:
        """Whether every element of that result is written and nothing of its init is read."""
        return True

    def can_overwrite_input(self, operand: int, result: int) -> bool:
        """Whether each element of the result needs only the same element of that input, so they can share memory."""
        return False

    def works_in_place(self, operand: int, result: int) -> bool:
        """Whether an op on buffers is still right in any order of its points when that input is also that init."""
        return False

    def become_tile(self, loops: Tile, operands: Sequence[Value], tiles: TileBuilder) -> Sequence[Value]:
        """Make the op do only that work, on `operands`, where `tiles` builds. Clone it first to keep the whole op.

        Gives the tile of each result. A subclass may compute those with more ops, around the op itself.
        """
        op = self.op
        op.set_operands(operands)
        for result in op.results:
            self.values.forget(result)
            result.type = operands[self.first_init + result.index].type
        op.detach()
        tiles.builder.insert(op)
        return op.results


def _is_encoded(type_: Type) -> bool:
    return isinstance(type_, TensorType) and type_.encoding is not None


def operand_name(op: Operation, operand: int) -> str:
    """For messages."""
    return op.operands[operand].name or f"operand {operand}"
