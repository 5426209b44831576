"""The seeded elements of a call's arguments."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Final, Literal

import numpy as np

from pyopt.interpreter.numbers import Array, Floats, Integers, Numbers
from pyopt.ir.types import INDEX

Filling = Literal["mixed", "positive", "whole", "wide", "special", "constants"]
FILLINGS: Final[dict[Filling, str]] = {
    # Floats between -1 and 1. Integers from 1 to 5, which can serve as subscripts and divisors.
    "mixed": "",
    # Floats between 0 and 2, for roots and logarithms. Integers from 0 to 2.
    "positive": " with positive elements",
    # Whole numbers around 0, for ties, zeros and signs.
    "whole": " with small whole numbers",
    "wide": " with very large and very small elements",
    "special": " with NaN and infinities among the elements",
    "constants": " with the function's constants among the elements",
}
"""Each with the words that follow a call in a message."""

_LARGEST_INDEX, _LARGEST_FACTOR = 2**36, 2**12
"""Passes may assume that `index` arithmetic does not overflow, so an index stays far from its true limits."""
_SPECIALS = (math.nan, math.inf, -math.inf, -0.0)


def limits_of(n: Integers, *, multiplies_indices: bool = False) -> tuple[int, int]:
    """The lowest and the highest value to try."""
    largest = _LARGEST_FACTOR if multiplies_indices else _LARGEST_INDEX
    return (-largest, largest - 1) if n.type is INDEX else (n.lowest, n.highest)


def filled(n: Numbers, shape: Sequence[int], filling: Filling, seed: int, constants: Sequence[float]) -> Array:
    random = np.random.default_rng([list(FILLINGS).index(filling), seed])
    if isinstance(n, Integers):
        data = _integers(random, n, shape, filling)
        inserted: Sequence[float] = [n.of(number) for number in constants if isinstance(number, int)]
        if filling == "wide":
            inserted = [*limits_of(n), -1, 0]
    else:
        assert isinstance(n, Floats)
        data = _floats(random, n, shape, filling)
        if n.dtype.kind == "c":
            data = np.asarray(data + 1j * _floats(random, n, shape, filling))
        inserted = _SPECIALS if filling == "special" else constants
    # Only a few, since one NaN or huge number in each row would hide all else that a reduction does.
    count = min(len(inserted), data.size)
    if count:
        data.flat[random.choice(data.size, count, replace=False)] = random.permutation(inserted)[:count]
    with np.errstate(all="ignore"):
        return n.fit(data)


def _integers(random: np.random.Generator, n: Integers, shape: Sequence[int], filling: Filling) -> Array:
    if filling == "wide":
        return random.integers(*limits_of(n), shape, n.dtype, endpoint=True)
    lowest, highest = (0, 1) if n.width == 1 else {"positive": (0, 2), "whole": (-9, 9)}.get(filling, (1, 5))
    return random.integers(lowest, highest, shape, np.int8, endpoint=True).astype(n.dtype)


def _floats(random: np.random.Generator, n: Floats, shape: Sequence[int], filling: Filling) -> Array:
    if filling == "whole":
        return random.integers(-3, 3, shape, np.int8, endpoint=True).astype(np.float64)
    if filling == "wide":
        # Every bit of the fraction is used, and the product of a few elements is still finite.
        reach = min(n.format.bias // 4, 30)
        return np.asarray(np.ldexp(random.uniform(-1, 1, shape), random.integers(-reach, reach + 1, shape, np.int8)))
    # Odd multiples of 1/1024: never 0, and short enough to read in a message.
    steps = random.integers(0, 1024, shape, np.int16) * 2 + (1 if filling == "positive" else -1023)
    return np.asarray(steps / 1024)
