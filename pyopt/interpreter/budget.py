"""How much work and memory one call may use. Work is counted, not timed, so every machine gives the same verdict."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Final, TypeVar

from pyopt.interpreter.errors import CannotRun, OverLimit, Trap

MAX_STEPS: Final = 5_000_000
"""A step is one simple scalar op, about two microseconds. Other ops cost more, by the rates below."""
MAX_STEPS_PER_FUNCTION: Final = 10_000_000
"""For all the calls that checking one function makes, in the original and in every changed module."""
STEPS_PER_OTHER_OP: Final = 3
"""The fixed cost of an op that is not simple: one that takes several NumPy calls, or gives a shaped value."""
STEPS_PER_ARRAY_OP: Final = 8
ELEMENTS_PER_STEP: Final = 256
PRODUCTS_PER_STEP: Final = 4096
"""Multiply-adds of a contraction that runs through einsum."""

MAX_ELEMENTS: Final = 2**24
"""Of any one tensor, vector or buffer that is held in memory."""
MAX_LIVE_BYTES: Final = 2**30
MAX_RANK: Final = 30
MAX_CALL_DEPTH: Final = 1000

_Trip = TypeVar("_Trip")


class Budget:
    __slots__ = ("_live_bytes", "_unaudited", "is_exhausted", "left", "steps")

    def __init__(self, steps: int, live_bytes: Callable[[], int]) -> None:
        self.steps = self.left = steps
        self._live_bytes = live_bytes
        self._unaudited = 0
        self.is_exhausted = False

    @property
    def spent(self) -> int:
        return self.steps - self.left

    def spend(self, steps: int) -> None:
        if steps > self.left:
            raise self._exhausted()
        self.left -= steps

    def require(self, steps: int) -> None:
        """Give up at once on work that is known to be too much."""
        if steps > self.left:
            raise self._exhausted()

    def paced(self, trips: Iterable[_Trip], count: int) -> Iterator[_Trip]:
        """The `count` trips of a loop. Gives up early if, at the cost of the cheaper of the first two, they cannot fit.

        Later trips may be cheaper, as in a triangular nest, so the estimate must exceed the budget three times over.
        """
        remaining, costs = iter(trips), []
        for trip in itertools.islice(remaining, 2):
            before = self.left
            yield trip
            costs.append(before - self.left)
        if count > 2:
            self.require(min(costs) * (count - 2) // 3)
        yield from remaining

    def _exhausted(self) -> OverLimit:
        self.is_exhausted = True
        return OverLimit(f"exceeds the work limit of {self.steps:,} steps")

    def allocate(self, shape: Sequence[int], cost: int = 1) -> None:
        """Pay for an array before it is made. `cost` is how many times as much work that is as a copy."""
        count = checked_count(shape)
        if count > MAX_ELEMENTS:
            raise OverLimit(f"needs an array of {count:,} elements, over the limit of {MAX_ELEMENTS:,}")
        self.spend(cost * (STEPS_PER_ARRAY_OP + count // ELEMENTS_PER_STEP))
        self._unaudited += count
        if self._unaudited >= MAX_ELEMENTS:
            self._unaudited = 0
            if self._live_bytes() > MAX_LIVE_BYTES:
                raise OverLimit(f"exceeds the memory limit of {MAX_LIVE_BYTES >> 20:,} MiB")


def checked_count(shape: Sequence[int]) -> int:
    """The number of elements of a shape that NumPy can describe, whether or not they would fit in memory."""
    if len(shape) > MAX_RANK:
        raise CannotRun(f"has rank {len(shape)}, over the limit of {MAX_RANK}")
    if shape and min(shape) < 0:
        raise Trap(f"has the negative size {min(shape)}")
    count = math.prod(shape)
    if (count or math.prod([size for size in shape if size])) >= 2**59:
        raise OverLimit(f"has the shape {'x'.join(map(str, shape))}, which is too large to address")
    return count
