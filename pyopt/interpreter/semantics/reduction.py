"""Combining many elements into one, in the order that the program gives."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pyopt.interpreter.budget import STEPS_PER_ARRAY_OP
from pyopt.interpreter.numbers import Array, Floats, Integers, Numbers
from pyopt.interpreter.semantics.arithmetic import BINARY
from pyopt.interpreter.values import Datum, Partial, data_of, partial, rearranged, undefined_in

if TYPE_CHECKING:
    from pyopt.interpreter.machine import Machine

_ORDER_MATTERS = {"addf": np.add, "mulf": np.multiply}
_FLOAT_IDENTITIES = {
    "addf": -0.0,
    "mulf": 1.0,
    "maximumf": -math.inf,
    "minimumf": math.inf,
    "maxnumf": math.nan,
    "minnumf": math.nan,
}
COMBINERS = {*_FLOAT_IDENTITIES, "addi", "muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui"}
"""The commutative operations that `fold` takes."""


class Jitter:
    """Disturbs float reductions by about as much as adding their terms in another order could.

    Running a program so shows how far each of its results may move when a pass reorders a reduction.
    """

    def __init__(self) -> None:
        self.reseed(0, 1)

    def reseed(self, seed: int, sign: int) -> None:
        """The two signs of one seed give opposite errors."""
        self._random, self._sign = np.random.default_rng(seed), sign

    def disturbed(self, n: Floats, total: Array, magnitude: Array) -> Array:
        """`total`, off by up to the rounding error of a number of that `magnitude`."""
        error = self._sign * self._random.uniform(-1, 1, np.shape(total)) * n.epsilon * magnitude
        return n.fit(np.asarray(total + np.where(np.isfinite(error), error, 0)))

    def disturbed_sum(self, n: Floats, total: Array, sum_of_magnitudes: Array, count: int) -> Array:
        """Terms that cancel leave an error of their own size. Terms of one sign make it grow like a random walk."""
        return self.disturbed(n, total, sum_of_magnitudes + math.sqrt(count) * np.abs(total, dtype=np.float64))


def identity(combiner: str, n: Numbers) -> Array:
    if isinstance(n, Integers):
        return n.of({"muli": 1, "andi": -1, "minui": -1, "maxsi": n.lowest, "minsi": n.highest}.get(combiner, 0))
    return n.dtype.type(_FLOAT_IDENTITIES[combiner])


def fold(machine: Machine, combiner: str, n: Numbers, start: Datum, terms: Datum, axes: Sequence[int]) -> Datum:
    """Combine `start` with the `terms` along `axes`, in row-major order. The result has the shape of `start`."""
    count = math.prod([terms.shape[axis] for axis in axes])
    order = [*axes, *[axis for axis in range(len(terms.shape)) if axis not in axes]]

    def stack(first: Array, rest: Array) -> Array:
        return np.concatenate([first.reshape(1, *first.shape), rest.transpose(order).reshape(count, *first.shape)])

    rows = rearranged(stack, start, terms)
    total = _fold_rows(machine, combiner, n, data_of(rows))
    if machine.jitter and combiner in _ORDER_MATTERS and count > 1:
        assert isinstance(n, Floats)
        magnitudes = np.abs(data_of(rows), dtype=np.float64).sum(axis=0) if combiner == "addf" else 0
        total = machine.jitter.disturbed_sum(n, total, magnitudes, count)
    return partial(total, undefined_in(rows).any(axis=0)) if type(rows) is Partial else total


def _fold_rows(machine: Machine, combiner: str, n: Numbers, rows: Array) -> Array:
    combine = functools.partial(BINARY[combiner], n)
    if combiner in _ORDER_MATTERS:
        if n.is_native:
            # Unlike `reduce`, which may add pairwise, `accumulate` rounds exactly as a loop does.
            return _ORDER_MATTERS[combiner].accumulate(rows, axis=0)[-1].copy()
        machine.budget.spend(len(rows) * STEPS_PER_ARRAY_OP)
        return functools.reduce(combine, rows)
    while len(rows) > 1:
        half = len(rows) // 2
        rows = np.concatenate([combine(rows[:half], rows[half : 2 * half]), rows[2 * half :]])
    return rows[0]
