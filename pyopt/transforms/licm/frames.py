"""How the planner sees a nest: the blocks around an op, and the places among them where a value can stand."""

from __future__ import annotations

import enum
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import Final, Generic, NamedTuple, TypeVar

from pyopt.ir.core import Block, Operation, Value

_Reason = TypeVar("_Reason")


class Place(NamedTuple):
    """Where a value stands. Of two places around one op, the greater is further in."""

    depth: int
    """How many of the nest's blocks are around it. It is invariant in each loop whose body is deeper than that."""
    in_guard: bool = False
    """Whether it stands in the guard that is planned around the next loop inward."""


OUTSIDE: Final = Place(0)


class Places(dict[Value, Place]):
    """Where each value will stand once the plan is applied."""

    def __missing__(self, value: Value) -> Place:
        return OUTSIDE

    def innermost(self, values: Iterable[Value]) -> Place:
        return max([self[value] for value in values], default=OUTSIDE)


class Kind(enum.Enum):
    LOOP = enum.auto()
    BRANCH = enum.auto()
    """A block that may not run when its op does."""
    SCOPE = enum.auto()
    """A block that runs exactly once each time that its op does."""
    CLOSED = enum.auto()
    """A block that nothing leaves, such as that of an unknown op."""


class Frame:
    """One block of the nest, linked to the blocks around it."""

    def __init__(self, op: Operation, block: Block, kind: Kind, parent: Frame | None = None) -> None:
        self.op = op
        """The op that owns the block."""
        self.block = block
        self.kind = kind
        self.parent = parent or self
        self.depth: int = parent.depth + 1 if parent else 0
        self.place = Place(self.depth)
        around: list[Frame] = parent.loops if parent and kind is not Kind.CLOSED else []
        self.loops: list[Frame] = [*around, self] if kind is Kind.LOOP else around
        """The loops that an op in this block could leave, outermost first."""
        self.branch: Frame | None = self if kind is Kind.BRANCH else parent and parent.branch
        """The nearest frame that is an arm of a branch."""
        self.skippable: Frame | None = None if parent else self
        """The nearest frame that may not run when its op does. `safety` fills it in."""

        # What the plan leaves in the block, at any depth. That decides whether its op can move as a whole.
        self.inputs: set[Place] = set()
        """The places of the values that those ops use."""
        self.height = 0
        """How many regions deep they go."""
        self.gains_branch = False
        """Whether the plan adds a guard or a test in the block."""
        self.is_guarded = False
        """Whether the plan puts a guard around this loop."""

    def loops_from(self, depth: int) -> list[Frame]:
        return from_depth(self.loops, depth)

    def outward_to(self, outer: Frame) -> Iterator[Frame]:
        """This frame and those around it, up to and including `outer`."""
        frame = self
        while frame.depth >= outer.depth and frame.depth:
            yield frame
            frame = frame.parent

    def skippable_inside(self, outer: Frame) -> Iterator[Frame]:
        """The frames from this one outward that may not run although `outer` does. `safety` must have looked."""
        frame = self.skippable
        while frame is not None and frame.depth > outer.depth:
            yield frame
            frame = frame.parent.skippable


def from_depth(loops: list[Frame], depth: int) -> list[Frame]:
    """Those of `loops` whose bodies are at least that deep."""
    return loops[bisect_left(loops, depth, key=attrgetter("depth")) :]


class Reach(NamedTuple, Generic[_Reason]):
    """How far out one rule lets an op go."""

    loops: list[Frame]
    """The loops that it may leave, outermost first."""
    refusal: _Reason | None = None
    """Why it may leave none."""


def narrowed(loops: list[Frame], objection: Callable[[Frame], _Reason | None]) -> Reach[_Reason]:
    """The loops to which there is no objection.

    An objection to one loop is taken to hold for those around it too, which allows a binary search.
    """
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
