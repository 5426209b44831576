"""What loop-invariant code motion may do, which is all that its flags differ in."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.dialects.linalg.views import LinalgOp
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import AffineLoop, LoopLike


class Policy(NamedTuple):
    only_affine: bool = False
    """Whether ops leave affine loops only."""
    guards: bool = True
    """Whether a branch may be added, so that an op still runs only when it would have."""
    versions: bool = False
    """Whether a nest may be copied under a run-time test that its buffers do not overlap."""
    moves_accesses: bool = True
    is_drop_in: bool = False
    """Whether to keep in place what tests written for mlir-opt expect to stay; see `drop_in`."""
    enters_inner_loops: bool = True
    """Whether ops also leave the loops inside the given one."""

    def treats_as_loop(self, op: Operation) -> bool:
        if isinstance(op, LinalgOp):
            # The printed form of a named op has no body, so a change to that body would be lost.
            return not (self.only_affine or self.is_drop_in or op.has_implied_body)
        return isinstance(op, AffineLoop if self.only_affine else LoopLike)
