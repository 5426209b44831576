"""The blocks around the op that is being placed, and the levels at which a value can stand among them.

A value in the block of the frame at depth d has level 2d, and the nest itself stands at depth 0. An op that leaves the
loop at depth d gets level 2d - 2, or 2d - 1 if it goes into that loop's guard. So whatever has a level below 2d is
invariant in that loop.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from pyopt.ir.core import Block, Operation, Value

if TYPE_CHECKING:
    from pyopt.transforms.licm.memory import LoopMemory

_Reason = TypeVar("_Reason")


class Frame:
    __slots__ = (
        "block",
        "branch",
        "depth",
        "doubtful",
        "height",
        "is_guarded",
        "is_loop",
        "level",
        "memory",
        "op",
        "parent",
        "uses",
        "wall",
    )

    def __init__(self, op: Operation, block: Block, parent: Frame | None, is_loop: bool, is_branch: bool) -> None:
        self.op = op
        self.block = block
        self.parent = parent or self
        self.is_loop = is_loop
        self.depth: int = 0 if parent is None else parent.depth + 1
        self.level = 2 * self.depth
        self.wall: int = parent.wall if parent is not None and (is_loop or is_branch) else self.depth
        """The depth of the nearest frame that nothing leaves, such as the body of a Linalg op."""
        self.branch: Frame | None = self if is_branch else parent and parent.branch
        """The nearest frame that is an arm of a branch."""
        self.uses = 0
        """A bit for each level from which an op in it, at any depth, takes a value."""
        self.height = 0
        """How many regions deep the ops that stay in it go."""
        self.is_guarded = False
        self.doubtful: Frame | None = None if parent else self
        """The nearest frame that may be skipped when its op runs, once `safety` has looked."""
        self.memory: LoopMemory | None = None


class Levels:
    """Where each value of the nest will stand once the plan is applied."""

    def __init__(self) -> None:
        self.bits: dict[Value, int] = {}
        """`1 << level`, so that the levels of many values are one OR. Values from outside the nest are absent."""

    def of(self, values: list[Value]) -> int:
        mask = 1
        for value in values:
            mask |= self.bits.get(value, 1)
        return mask


def first_depth_above(mask: int) -> int:
    """The depth of the outermost frame in which values of these levels are all invariant."""
    return (mask.bit_length() + 1) // 2


class Reach(NamedTuple, Generic[_Reason]):
    """How far out one rule lets an op go."""

    loops: list[Frame]
    """The loops that it may leave, outermost first."""
    refusal: _Reason | None = None
    """Why it may leave none."""


def narrowed(loops: list[Frame], objection: Callable[[Frame], _Reason | None]) -> Reach[_Reason]:
    """The loops to which there is no objection, given that an objection to one holds for all around it too."""
    refusal = objection(loops[0])
    if refusal is None:
        return Reach(loops)
    if len(loops) > 1:
        refusal = objection(loops[-1])
    if refusal is not None:
        return Reach([], refusal)
    barred, allowed = 0, len(loops) - 1
    while allowed - barred > 1:
        middle = (barred + allowed) // 2
        barred, allowed = (barred, middle) if objection(loops[middle]) is None else (middle, allowed)
    return Reach(loops[allowed:])
