"""How often a counted loop evidently runs."""

from __future__ import annotations

from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.folds.integers import overflow_flags
from pyopt.dialects.arith.folds.numbers import signed, uniform_number, width_of
from pyopt.dialects.rewriting import producer
from pyopt.ir.core import Value
from pyopt.ir.interfaces import Index


def trip_count(lower: Index, upper: Index, step: Index, is_unsigned: bool = False) -> int | None:
    if lower is upper:
        return 0
    first, end, stride = [_number(index, is_unsigned) for index in (lower, upper, step)]
    distance = end - first if first is not None and end is not None else _distance(lower, upper, is_unsigned)
    if distance is not None and distance <= 0:
        return 0
    return None if distance is None or stride is None or stride <= 0 else -(-distance // stride)


def _number(index: Index, is_unsigned: bool) -> int | None:
    if isinstance(index, int):
        return index
    bits = uniform_number(index)
    return bits if bits is None or is_unsigned else signed(bits, width_of(index))


def _distance(lower: Index, upper: Index, is_unsigned: bool) -> int | None:
    """c, if the upper bound is the lower plus c, with the promise that this does not wrap."""
    total = producer(upper, arith.ADDI) if isinstance(upper, Value) else None
    if (
        total is None
        or total.operands[0] is not lower
        or ("nuw" if is_unsigned else "nsw") not in overflow_flags(total)
    ):
        return None
    return _number(total.operands[1], is_unsigned)
