"""The binary operations on numbers that arith, index and every kind of reduction share, under arith's names."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from pyopt.interpreter.errors import Trap
from pyopt.interpreter.numbers import Array, Integers, truth
from pyopt.interpreter.values import Datum, partial

Binary = Callable[[Any, Array, Array], Datum]
"""Takes the Numbers of the operands, and then the operands."""


def _unsigned(function: Callable[[Array, Array], Array]) -> Binary:
    return lambda n, a, b: n.fit(function(n.to_bits(a), n.to_bits(b)))


def _dividing(divide: Binary, *, may_overflow: bool = False) -> Binary:
    def checked(n: Integers, a: Array, b: Array) -> Datum:
        if not b.all():
            raise Trap("divides by zero")
        if may_overflow and ((b == -1) & (a == n.lowest)).any():
            raise Trap(f"overflows: it divides {n.lowest} by -1")
        return divide(n, a, b)

    return checked


def _shifting(shift: Binary) -> Binary:
    """A shift by the width or more is poison."""
    return lambda n, a, b: partial(shift(n, a, b), n.to_bits(b) >= n.width)


def _ceiling_quotient(a: Array, b: Array) -> Array:
    return a // b + (a % b != 0).astype(a.dtype)


def _larger(pick: np.ufunc, a: Array, b: Array) -> Array:
    """NumPy leaves open which of the two zeros is the larger."""
    return np.where((a == 0) & (b == 0), a + b, pick(a, b))


DIVISIONS: dict[str, Binary] = {
    "divsi": _dividing(lambda n, a, b: n.fit((a - np.fmod(a, b)) // b), may_overflow=True),
    "ceildivsi": _dividing(lambda n, a, b: n.fit(_ceiling_quotient(a, b)), may_overflow=True),
    "floordivsi": _dividing(lambda n, a, b: n.fit(a // b), may_overflow=True),
    "remsi": _dividing(lambda n, a, b: np.fmod(a, b)),
    "divui": _dividing(_unsigned(np.floor_divide)),
    "ceildivui": _dividing(_unsigned(_ceiling_quotient)),
    "remui": _dividing(_unsigned(np.remainder)),
}

BINARY: dict[str, Binary] = {
    **DIVISIONS,
    "addi": lambda n, a, b: n.fit(a + b),
    "subi": lambda n, a, b: n.fit(a - b),
    "muli": lambda n, a, b: n.fit(a * b),
    "andi": lambda n, a, b: a & b,
    "ori": lambda n, a, b: a | b,
    "xori": lambda n, a, b: a ^ b,
    "shli": _shifting(lambda n, a, b: n.fit(a << b)),
    "shrsi": _shifting(lambda n, a, b: a >> b),
    "shrui": _shifting(_unsigned(np.right_shift)),
    "maxsi": lambda n, a, b: np.maximum(a, b),
    "minsi": lambda n, a, b: np.minimum(a, b),
    "maxui": _unsigned(np.maximum),
    "minui": _unsigned(np.minimum),
    "addf": lambda n, a, b: n.fit(a + b),
    "subf": lambda n, a, b: n.fit(a - b),
    "mulf": lambda n, a, b: n.fit(a * b),
    "divf": lambda n, a, b: n.fit(a / b),
    "remf": lambda n, a, b: np.fmod(a, b),
    "maximumf": lambda n, a, b: _larger(np.maximum, a, b),
    "minimumf": lambda n, a, b: -_larger(np.maximum, -a, -b),
    "maxnumf": lambda n, a, b: _larger(np.fmax, a, b),
    "minnumf": lambda n, a, b: -_larger(np.fmax, -a, -b),
}

_ORDERINGS = {
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}


def integer_comparison(predicate: str, n: Integers) -> Callable[[Array, Array], Array]:
    holds = _ORDERINGS[predicate[-2:]]
    if predicate.startswith("u"):
        return lambda a, b: truth(holds(n.to_bits(a), n.to_bits(b)))
    return lambda a, b: truth(holds(a, b))


def float_comparison(predicate: str) -> Callable[[Array, Array], Array]:
    if_unordered = predicate in ("uno", "true") or predicate.startswith("u")
    holds = _ORDERINGS.get(predicate[1:])

    def compare(a: Array, b: Array) -> Array:
        if_ordered = predicate in ("ord", "true") if holds is None else holds(a, b)
        return truth(np.where(np.isnan(a) | np.isnan(b), if_unordered, if_ordered))

    return compare


def exact(x: Array) -> Array:
    """Integers as Python's own, which cannot overflow."""
    return np.asarray(x).astype(object)
