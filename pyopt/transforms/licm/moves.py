"""A plan for one nest, and carrying it out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects.control_flow import Conditional
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import LoopLike
from pyopt.ir.types import INDEX
from pyopt.transforms import guards
from pyopt.transforms.journeys import Journeys
from pyopt.transforms.remarks import Refusal


class Move(NamedTuple):
    op: Operation
    loop: Operation
    """The op goes just before this loop."""
    loops_left: int
    into_guard: bool = False
    tested: Sequence[guards.Guardable] = ()
    """Loops, innermost first, for each of which the op gets a test of its own."""


class Plan:
    def __init__(self) -> None:
        self.moves: list[Move] = []
        """In the order in which the ops are to stand."""
        self.unchanged: list[tuple[LoopLike, Value, int]] = []
        """The block arguments that always equal an init, with its index, outermost loop first."""
        self.refusals: list[tuple[Operation, Refusal]] = []
        self.is_complete = True
        """Whether every op goes as far as its operands allow, so that another look would find nothing."""

    @property
    def moves_indices(self) -> bool:
        return any(result.type is INDEX for move in self.moves for result in move.op.results)


def apply(plan: Plan, journeys: Journeys) -> None:
    wrapped: dict[Operation, Conditional] = {}
    for op, loop, loops_left, into_guard, tested in plan.moves:
        if into_guard and loop not in wrapped:
            assert isinstance(loop, guards.Guardable)
            wrapped[loop] = guards.wrap(loop)
        op.move_before(loop if into_guard else wrapped.get(loop, loop))
        journeys.add(op, loops_left, into_guard or bool(tested))
        for inner in tested:
            op = guards.put_under_test(op, inner)
    for carrier, argument, index in reversed(plan.unchanged) if plan.moves else ():
        _use_init_outside(carrier, argument, index)


def _use_init_outside(loop: LoopLike, argument: Value, index: int) -> None:
    argument.replace_uses_with(loop.inits[index], lambda user: not loop.encloses(user))
