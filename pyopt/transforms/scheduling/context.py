"""What the primitives of one schedule share: the analyses, the rewriter that keeps them true, and the remarks."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, TypeVar

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.affine.views import MapOp
from pyopt.dialects.builtin import ops as builtin
from pyopt.dialects.memref.views import SubView
from pyopt.dialects.rewriting import Listener, Rewriter
from pyopt.dialects.shaped.sizes import DimOf
from pyopt.dialects.tensor.views import Cast, CollapseShape, Empty, ExpandShape, ExtractSlice, InsertSlice
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import is_buffer
from pyopt.ir.interfaces import DestinationStyle
from pyopt.ir.traits import Trait
from pyopt.transforms.remarks import Remarks
from pyopt.transforms.tiling.emit import TileBuilder

_T = TypeVar("_T")
_PLUMBING: Final = (Cast, CollapseShape, DimOf, Empty, ExpandShape, ExtractSlice, InsertSlice, MapOp, SubView)


def is_plumbing(op: Operation) -> bool:
    """Whether it only names a constant, a size, an index or a part of a tensor, and so computes nothing of note."""
    return isinstance(op, _PLUMBING) or op.has(Trait.CONSTANT)


class Context(Listener):
    """One for a run of a pass, or for one schedule or script.

    Edit through `rewriter`, and call `finish_edit` when the IR is whole again. Every primitive does both. After
    editing in any other way, as by running a pass, call `invalidate`.
    """

    def __init__(self, remarks: Remarks | None = None, *, noalias_args: bool = False) -> None:
        self.remarks = Remarks() if remarks is None else remarks
        self.rewriter = Rewriter(self)
        self.values = IndexValues()
        self.made: set[Operation] = set()
        """The ops that the rewriter's builders have inserted, apart from the tiles of Linalg ops."""
        self._noalias_args = noalias_args
        self._aliasing: Aliasing | None = None
        self._analyses: dict[Callable[[], Any], Any] = {}
        self._followers: list[Listener] = []
        self._successors: dict[Operation, Operation] = {}
        self._maybe_unused: list[Operation] = []
        self._outdated: list[Value] = []

    # Analyses

    @property
    def aliasing(self) -> Aliasing:
        if self._aliasing is None:
            self._aliasing = Aliasing(self._noalias_args)
        return self._aliasing

    def analysis(self, make: Callable[[], _T]) -> _T:
        """The one `make()`. It is dropped by `finish_edit`, unless it is a Listener, which follows the edits itself."""
        if make not in self._analyses:
            made = self._analyses[make] = make()
            if isinstance(made, Listener):
                self._followers.append(made)
        found: _T = self._analyses[make]
        return found

    def invalidate(self) -> None:
        """Drop all that is known about the IR."""
        self.values, self._aliasing = IndexValues(), None
        self._analyses, self._followers = {}, []

    # Editing

    def tiles_before(self, op: Operation) -> TileBuilder:
        """A builder of indices and slices, at that place."""
        return TileBuilder(self.rewriter.before(op), self.values)

    def finish_edit(self) -> None:
        """Erase the plumbing that the edits left without users, and drop the analyses that they outdated.

        An op that computes something stays, even if nobody reads it.
        """
        while self._maybe_unused:
            op = self._maybe_unused.pop()
            if op.parent is not None and op.is_unused:
                self.rewriter.erase(op)
        self._analyses = {make: made for make, made in self._analyses.items() if isinstance(made, Listener)}
        # Not sooner, because the plan that was being applied holds expressions in terms of these values.
        while self._outdated:
            self.values.forget(self._outdated.pop())

    def current(self, op: Operation) -> Operation | None:
        """The op that a handle to `op` now leads to: itself, or what replaced it. None if it is gone."""
        while op in self._successors:
            op = self._successors[op]
        *_, outermost = op, *op.ancestors()
        return op if outermost.definition is builtin.MODULE else None

    # What the rewriter reports

    def revisit(self, op: Operation) -> None:
        if is_plumbing(op):
            self._maybe_unused.append(op)
        for follower in self._followers:
            follower.revisit(op)

    def inserted(self, op: Operation) -> None:
        if is_plumbing(op):
            self._maybe_unused.append(op)
        if is_plumbing(op) or not isinstance(op, DestinationStyle):
            self.made.add(op)
        for follower in self._followers:
            follower.inserted(op)

    def moved(self, op: Operation) -> None:
        for follower in self._followers:
            follower.moved(op)

    def forget(self, op: Operation) -> None:
        self._outdated += op.results
        for follower in self._followers:
            follower.forget(op)

    def replaced(self, old: Value, new: Value) -> None:
        self._outdated.append(old)
        if is_buffer(old):
            self._aliasing = None
        for follower in self._followers:
            follower.replaced(old, new)

    def succeeded(self, old: Operation, new: Operation) -> None:
        self._successors[old] = new
        for follower in self._followers:
            follower.succeeded(old, new)

    def redefined(self, value: Value) -> None:
        self.values.forget(value)
        for follower in self._followers:
            follower.redefined(value)
