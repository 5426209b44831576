"""A fused multiply-add that rounds exactly once, in plain doubles, so that it is the same on every platform.

The method is Boldo and Melquiond's: keep the error of each sum, and round to odd before the last rounding.
"""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

from pyopt.interpreter.budget import ELEMENTS_PER_STEP, STEPS_PER_ARRAY_OP, Budget
from pyopt.interpreter.numbers import Array, Numbers

_STEPS_PER_FRACTION = 8
_SAFE = 2.0**400
"""Doubles between this and its reciprocal can be split and multiplied without overflow or underflow."""


def fused_multiply_add(budget: Budget, n: Numbers, a: Array, b: Array, c: Array) -> Array:
    a, b, c = a.astype(np.float64), b.astype(np.float64), c.astype(np.float64)
    # The product of two floats of at most 32 bits is exact in a double.
    result = _on_doubles(budget, a, b, c) if n.width == 64 else n.fit(_sum_rounded_to_odd(a * b, c))
    budget.spend((STEPS_PER_ARRAY_OP + 8 * result.size // ELEMENTS_PER_STEP) * (4 if n.width == 64 else 1))
    return result


def _sum_and_error(a: Array, b: Array) -> tuple[Array, Array]:
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def _sum_rounded_to_odd(a: Array, b: Array) -> Array:
    """An inexact sum becomes the neighbour whose last bit is 1, which a later rounding cannot mistake for a tie."""
    total, error = _sum_and_error(a, b)
    if not np.count_nonzero(error):
        return total
    must_move = (np.abs(error) > 0) & (total.view(np.int64) & 1 == 0)
    return np.where(must_move, np.nextafter(total, np.copysign(np.inf, error)), total)


def _halves(x: Array) -> tuple[Array, Array]:
    """Two doubles of 26 bits each, whose sum is `x`."""
    scaled = x * (2.0**27 + 1)
    high = scaled - (scaled - x)
    return high, x - high


def _on_doubles(budget: Budget, a: Array, b: Array, c: Array) -> Array:
    product, (a_high, a_low), (b_high, b_low) = a * b, _halves(a), _halves(b)
    product_error = ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low
    total, sum_error = _sum_and_error(product, c)
    correction = _sum_rounded_to_odd(sum_error, product_error)
    result = np.where(correction == 0, total, total + correction)
    operands = np.array(np.broadcast_arrays(a, b, c))
    sizes = np.abs(operands)
    is_extreme = ~((sizes == 0) | ((sizes > 1 / _SAFE) & (sizes < _SAFE))).all(axis=0)
    budget.spend(_STEPS_PER_FRACTION * int(np.count_nonzero(is_extreme)))
    result[is_extreme] = [_by_fractions(*triple) for triple in operands[:, is_extreme].T.tolist()]
    return result


def _by_fractions(a: float, b: float, c: float) -> float:
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    if not math.isfinite(c):
        return c
    exact = Fraction(a) * Fraction(b) + Fraction(c)
    try:
        return float(exact) if exact else a * b + c  # A fraction has no negative zero.
    except OverflowError:
        return math.inf if exact > 0 else -math.inf
