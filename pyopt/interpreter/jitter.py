"""Deliberate rounding errors, which show how far a program's results may move when a pass rounds differently."""

from __future__ import annotations

import math

import numpy as np

from pyopt.interpreter.numbers import Array, Floats


class Jitter:
    """Disturbs float reductions by about as much as adding their terms in another order could."""

    def __init__(self, *, disturbs_products: bool = False) -> None:
        self.disturbs_products = disturbs_products
        """Whether to disturb each product that is then added, since a fused multiply-add would not round it."""
        self.reseed(0, 1)

    def reseed(self, seed: int, sign: int) -> None:
        """The two signs of one seed give opposite errors."""
        self._random, self._sign = np.random.default_rng(seed), sign
        self.was_used = False

    def disturbed(self, n: Floats, total: Array, magnitude: Array) -> Array:
        """`total`, off by about the rounding error of a number of that `magnitude`."""
        self.was_used = True
        share = self._shares(np.shape(total))
        if n.dtype.kind == "c":
            share = share + 1j * self._shares(np.shape(total))
        error = share * n.epsilon * magnitude
        return n.fit(np.asarray(total + np.where(np.isfinite(error), error, 0)))

    def disturbed_sum(self, n: Floats, total: Array, sum_of_magnitudes: Array, count: int) -> Array:
        """Terms that cancel leave an error of their own size. Terms of one sign make it grow like a random walk."""
        return self.disturbed(n, total, sum_of_magnitudes + math.sqrt(count) * np.abs(total).astype(np.float64))

    def _shares(self, shape: tuple[int, ...]) -> Array:
        """Between 0.5 and 1, of either sign. A smaller share of an epsilon could be rounded away."""
        draw = self._random.uniform(-0.5, 0.5, shape)
        return self._sign * (draw + np.copysign(0.5, draw))
