"""How often a counted loop evidently runs."""

from __future__ import annotations

from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.folds.integers import overflow_flags
from pyopt.dialects.arith.folds.numbers import signed, uniform_number, width_of
from pyopt.dialects.rewriting import producer
from pyopt.ir.core import Value
from pyopt.ir.interfaces import Index
from pyopt.ir.types import INDEX


def trip_count(lower: Index, upper: Index, step: Index, is_unsigned: bool = False) -> int | None:
    """None if that is not evident."""
    if lower is upper:
        return 0
    first, end, stride = [_number(index, is_unsigned) for index in (lower, upper, step)]
    distance = end - first if first is not None and end is not None else _distance(lower, upper, is_unsigned)
    if distance is not None and distance <= 0:
        return 0
    if distance is None or stride is None or stride <= 0:
        return None
    trips = -(-distance // stride)
    # A last step that overshoots the upper bound can wrap around to below it, and then the loop goes on.
    if distance % stride and isinstance(lower, Value) and lower.type is not INDEX:
        limit = 1 << (width_of(lower) - (not is_unsigned))
        if first is None or first + trips * stride >= limit:
            return None
    return trips


def _number(index: Index, is_unsigned: bool) -> int | None:
    if isinstance(index, int):
        return index
    bits = uniform_number(index)
    return bits if bits is None or is_unsigned else signed(bits, width_of(index))


def _distance(lower: Index, upper: Index, is_unsigned: bool) -> int | None:
    """The constant that was added to the lower bound to give the upper one, if that sum promises not to wrap."""
    total = producer(upper, arith.ADDI) if isinstance(upper, Value) else None
    if (
        total is None
        or total.operands[0] is not lower
        or ("nuw" if is_unsigned else "nsw") not in overflow_flags(total)
    ):
        return None
    return _number(total.operands[1], is_unsigned)
