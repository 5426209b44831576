"""What the planner decides for one nest."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import LoopLike
from pyopt.transforms.licm.frames import Frame
from pyopt.transforms.licm.safety import Route
from pyopt.transforms.remarks import Refusal


class Move(NamedTuple):
    op: Operation
    source: Frame
    route: Route
    """The op goes just before the loop that this names."""
    release: Operation | None = None
    """For an allocation, the op that frees it."""


class Plan:
    def __init__(self) -> None:
        self.moves: list[Move] = []
        """In the order in which the ops are to stand."""
        self.unchanged: list[tuple[LoopLike, Value, int]] = []
        """The block arguments that always equal an init, with the index of that init, outermost loop first."""
        self.size_sources: list[tuple[Operation, Value]] = []
        """Each `tensor.dim` of a carried tensor, with a tensor from outside the loop that has the same size."""
        self.stores: list[tuple[Operation, Frame]] = []
        """The stores that stay in a loop although their address is invariant. `promotion` looks at them."""
        self.refusals: dict[Operation, Refusal] = {}
        self.is_final = True
        """Whether every op goes as far as its operands allow, so that another look would find nothing."""
