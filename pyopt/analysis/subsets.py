"""One view of all the ops that read or replace a part of a tensor, a vector or a memref, as their definitions say."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.dialects.vector.views import Mask
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Lanes, Subset


class SubsetOp(NamedTuple):
    """An op whose definition has a `subset`."""

    op: Operation

    @property
    def rule(self) -> Subset:
        assert self.op.definition.subset is not None
        return self.op.definition.subset

    @property
    def inserts(self) -> bool:
        return self.rule.inserted is not None

    @property
    def outer(self) -> Operation:
        """The op that stands in the block and has the result: this one, or the `vector.mask` around it."""
        owner = self.op.parent_op
        return owner if isinstance(owner, Mask) else self.op

    @property
    def whole_at(self) -> int:
        """The position of the operand that it takes a part from, or puts one into."""
        return self._position(self.rule.whole)

    @property
    def part_at(self) -> int | None:
        """The position of the operand that it inserts."""
        return None if self.rule.inserted is None else self._position(self.rule.inserted)

    @property
    def whole(self) -> Value:
        return self.op.operands[self.whole_at]

    @property
    def part(self) -> Value:
        return self.outer.result if self.part_at is None else self.op.operands[self.part_at]

    @property
    def placement(self) -> list[Value]:
        """The other operands, such as offsets, padding and a mask."""
        named = self.whole_at, self.part_at
        own = [operand for at, operand in enumerate(self.op.operands) if at not in named]
        return own if self.outer is self.op else own + self.outer.operands

    @property
    def address(self) -> list[Value]:
        """All that says which elements it touches."""
        return [self.whole, *self.placement]

    @property
    def lanes(self) -> Lanes:
        return Lanes() if self.rule.lanes is None else self.rule.lanes(self.op)

    def _position(self, name: str) -> int:
        position: int = self.op.definition.operand_span(self.op, name).start
        return position
