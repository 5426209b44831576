"""What the integer ops of arith and index compute, on unsigned numbers of a given width.

Each gives None where the op is undefined or poison, so that it stays in the program. Results are not yet wrapped.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from typing import Final

from pyopt.dialects.arith.folds.numbers import fits_signed, signed

Binary = Callable[[int, int, int], int | None]


def _unsigned(compute: Callable[[int, int], int]) -> Binary:
    return lambda a, b, width: compute(a, b)


def _signed(compute: Callable[[int, int], int]) -> Binary:
    return lambda a, b, width: compute(signed(a, width), signed(b, width))


def _unsigned_division(compute: Callable[[int, int], int]) -> Binary:
    return lambda a, b, width: compute(a, b) if b else None


def _signed_division(compute: Callable[[int, int], int]) -> Binary:
    def divide(a: int, b: int, width: int) -> int | None:
        result = compute(signed(a, width), signed(b, width)) if b else None
        return result if result is not None and fits_signed(result, width) else None

    return divide


def _ceiling(a: int, b: int) -> int:
    return -(-a // b)


def _toward_zero(a: int, b: int) -> int:
    return a // b if (a < 0) == (b < 0) else _ceiling(a, b)


BINARY: Final[Mapping[str, Binary]] = {
    "add": _unsigned(operator.add),
    "sub": _unsigned(operator.sub),
    "mul": _unsigned(operator.mul),
    "and": _unsigned(operator.and_),
    "or": _unsigned(operator.or_),
    "xor": _unsigned(operator.xor),
    "maxu": _unsigned(max),
    "minu": _unsigned(min),
    "maxs": _signed(max),
    "mins": _signed(min),
    "divu": _unsigned_division(operator.floordiv),
    "ceildivu": _unsigned_division(_ceiling),
    "remu": _unsigned_division(operator.mod),
    "divs": _signed_division(_toward_zero),
    "ceildivs": _signed_division(_ceiling),
    "floordivs": _signed_division(operator.floordiv),
    "rems": _signed_division(lambda a, b: a - b * _toward_zero(a, b)),
    "shl": lambda a, b, width: a << b if b < width else None,
    "shru": lambda a, b, width: a >> b if b < width else None,
    "shrs": lambda a, b, width: signed(a, width) >> b if b < width else None,
}
"""By the op's name in the index dialect. In arith it ends with one more "i"."""


def compare(predicate: str, a: int, b: int, width: int) -> bool:
    if predicate.startswith("s"):
        a, b = signed(a, width), signed(b, width)
    return bool(getattr(operator, predicate[-2:])(a, b))
