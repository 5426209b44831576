"""What the engine may do, which is all that its flags differ in."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.ir.interfaces import LoopLike


class Policy(NamedTuple):
    loops: type[LoopLike]
    """The kind of loop that ops may leave."""
    guards: bool
    noalias_args: bool = False
    moves_accesses: bool = True
    is_drop_in: bool = False
    """Also keep in place what tests written for mlir-opt expect to stay; see `drop_in`."""
