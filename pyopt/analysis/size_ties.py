"""Which dynamic sizes must be equal, because an op that runs with them would otherwise go out of bounds.

What an op forces is known before it too, but only back to the last op that could stop the program: an assertion may
be what keeps it from running with other sizes. Such ops cut a block into stages.
"""

from __future__ import annotations

from collections.abc import Iterator

from pyopt.analysis.index_expr import Atom, Expr, Unknown, atoms_in, linear_in, substitute
from pyopt.analysis.index_values import IndexValues
from pyopt.analysis.progress import Progress
from pyopt.dialects.linalg.views import Softmax
from pyopt.dialects.tensor.views import Cast
from pyopt.ir.affine_expr import Dim
from pyopt.ir.core import Block, Operation
from pyopt.ir.interfaces import Structured
from pyopt.ir.types import TensorType


class SizeTies:
    """The ties of one block and of those around it. The block is read when the first question is asked."""

    def __init__(self, block: Block, values: IndexValues, progress: Progress, around: SizeTies | None = None) -> None:
        self._block = block
        self._values = values
        self._around = around
        self._progress = progress
        self._stages: dict[Operation, int] | None = None
        self._equal_to: dict[Atom, tuple[Expr, int]] = {}
        """For an unknown: what it equals, and from which stage on."""

    def simplify(self, expr: Expr, at: Operation) -> Expr:
        """One spelling for all the expressions that must be equal when `at` runs."""
        if isinstance(expr, int):
            return expr
        if self._stages is None:
            self._stages = self._read_block()
        return self._simplified(expr, self._stages.get(at, 0))

    def inherit(self, op: Operation, source: Operation) -> None:
        """`op` now runs after every assertion that `source` ran after."""
        if self._stages is not None:
            self._stages[op] = max(self._stages.get(op, 0), self._stages.get(source, 0))

    def _simplified(self, expr: Expr, stage: int) -> Expr:
        def replacement(atom: Atom) -> Expr | None:
            equal, since = self._equal_to.get(atom, (None, 0))
            return None if equal is None or since > stage else self._simplified(equal, stage)

        if self._around is not None and (owner := self._block.parent_op) is not None:
            expr = self._around.simplify(expr, owner)
        return substitute(expr, replacement)

    def _read_block(self) -> dict[Operation, int]:
        stages, stage = {}, 0
        for op in self._block:
            stages[op] = stage
            for first, second in sizes_tied_by(op, self._values):
                if first != second:
                    self._tie(self._simplified(first - second, stage), stage)
            stage += self._progress.may_stop(op)
        return stages

    def _tie(self, zero: Expr, stage: int) -> None:
        """Solve `zero == 0` for its newest unknown, so that chains of ties stay short."""
        for atom in sorted(atoms_in(zero), key=lambda atom: -atom.order):
            parts = linear_in(zero, atom) if isinstance(atom, Unknown) else None
            if parts is not None and parts[1] in (1, -1):
                self._equal_to[atom] = -parts[0] * parts[1], stage
                return


def sizes_tied_by(op: Operation, values: IndexValues) -> Iterator[tuple[Expr, Expr]]:
    """The pairs of sizes that have to be equal for `op` to be defined."""
    shape = values.shape
    if isinstance(op, Structured):
        extents: dict[Dim, Expr] = {}
        for operand, indexing in zip(op.operands, op.indexing_maps, strict=True):
            if isinstance(operand.type, TensorType):
                for subscript, size in zip(indexing.results, shape(operand), strict=True):
                    if isinstance(subscript, Dim):
                        yield extents.setdefault(subscript, size), size
    elif isinstance(op, (Softmax, Cast)):
        shapes = [shape(value) for value in (op.source, *op.results) if isinstance(value.type, TensorType)]
        yield from zip(*shapes, strict=True) if len(shapes) == 2 else ()
