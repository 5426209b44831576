"""Keeps track of the plumbing that one rewrite adds, and of the plumbing that it leaves without users."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from pyopt.analysis.boxes import Box
from pyopt.analysis.index_expr import Expr
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.affine.views import MapOp
from pyopt.dialects.linalg.views import Transform
from pyopt.dialects.tensor.views import (
    Cast,
    CollapseShape,
    Dim,
    Empty,
    ExpandShape,
    ExtractSlice,
    InsertSlice,
    TensorSlice,
)
from pyopt.ir.builder import Builder
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Structured, split_indices
from pyopt.ir.traits import Trait
from pyopt.transforms.tiling.emit import TileBuilder

_O = TypeVar("_O", bound=Operation)
_PLUMBING = (Cast, CollapseShape, Dim, Empty, ExpandShape, ExtractSlice, InsertSlice, MapOp)


class _RecordingBuilder(Builder):
    __slots__ = ("made",)
    made: set[Operation]

    def insert(self, op: _O) -> _O:
        if not isinstance(op, Structured | Transform):
            self.made.add(op)
        return super().insert(op)


class Editor:
    def __init__(self, values: IndexValues, made: set[Operation]) -> None:
        self.values = values
        self._made = made
        self._released: list[Value] = []

    def before(self, op: Operation) -> TileBuilder:
        builder = _RecordingBuilder.before(op)
        builder.made = self._made
        return TileBuilder(builder, self.values)

    def replace(self, op: Operation, value: Value) -> None:
        op.result.replace_uses_with(value)
        self.erase(op)

    def replace_size(self, dim: Operation, size: Expr, place: Operation) -> None:
        """Answer a `tensor.dim` without its tensor, by computing `size` before `place`."""
        self.replace(dim, self.before(place).value(size))

    def move_slice(self, op: TensorSlice, box: Box) -> None:
        """Its sizes stay as they are."""
        indices = self.before(op if op.results else op.parent_op or op)  # A forall's terminator holds only insertions.
        self.release(op.operands)
        for name, exprs in (("offsets", [span.offset for span in box]), ("strides", [span.stride for span in box])):
            static, dynamic = split_indices([indices.index(expr) for expr in exprs])
            op.set_property(f"static_{name}", static)
            op.set_operand_group(name, dynamic)

    def erase(self, op: Operation) -> None:
        self._released += op.operands
        op.erase()

    def release(self, values: Iterable[Value]) -> None:
        """These may have lost their last user."""
        self._released += values

    def erase_unused(self) -> None:
        """Only plumbing goes. An op that computes something stays, even if nobody reads it."""
        while self._released:
            op = self._released.pop().op
            is_plumbing = isinstance(op, _PLUMBING) or (op is not None and op.has(Trait.CONSTANT))
            if is_plumbing and op is not None and op.parent is not None and op.is_unused:
                self.erase(op)
