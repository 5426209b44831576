"""What a call leaves behind, and where two such outcomes differ."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pyopt.dialects.func.views import Function
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory import Buffer
from pyopt.interpreter.numbers import Array, Floats, Numbers, numbers_of
from pyopt.interpreter.values import Datum, data_of, undefined_in
from pyopt.ir.types import FunctionType, Type

_ULPS = 8
"""How far f32 and f64 may differ without a reduction to blame, as when a folder rounds exp() the other way."""
_COST_OF_COMPARING = 4
_GONE = "a buffer that has been freed or has left its scope"


class Observed(NamedTuple):
    """One result, buffer or printed value."""

    type: Type
    value: Datum
    is_output: bool = True
    """False for a buffer that the call did not write to."""


Observation = Observed | str
"""Text stands for what has no elements: a function, a printed string, or a buffer that is gone."""
Outcome = dict[str, Observation]
"""The keys are the labels that messages use, such as "result 0"."""


def observe(machine: Machine, type_: Type, value: Datum, *, is_result: bool = False) -> Observation:
    if isinstance(type_, FunctionType):
        assert isinstance(value, Function)
        return f"@{value.symbol}"
    if not isinstance(value, Buffer):
        machine.budget.allocate(value.shape, cost=_COST_OF_COMPARING)
        return Observed(type_, value)
    if value.allocation.ended:
        return _GONE
    return Observed(type_, value.get(), is_result or value.allocation.was_written)


def size_of(outcome: Outcome) -> int:
    return sum([data_of(seen.value).nbytes for seen in outcome.values() if isinstance(seen, Observed)])


class Census(NamedTuple):
    """How many elements a call's outputs have, of each kind."""

    ordinary: int
    not_finite: int
    undefined: int


def census(outcome: Outcome) -> Census:
    total = not_finite = undefined = 0
    for seen in outcome.values():
        if isinstance(seen, Observed) and seen.is_output:
            data, unknown = data_of(seen.value), undefined_in(seen.value)
            total += data.size
            undefined += int(np.count_nonzero(unknown))
            not_finite += int(np.count_nonzero(~np.isfinite(data) & ~unknown))
    return Census(total - not_finite - undefined, not_finite, undefined)


def first_difference(expected: Outcome, actual: Outcome, slack: Mapping[str, Array]) -> str | None:
    """What is undefined or gone in `expected` may be anything. `slack` is how much further each element may be off."""
    for label in {**expected, **actual}:
        before, after = expected.get(label, "nothing"), actual.get(label, "nothing")
        if before is _GONE:
            continue
        if isinstance(before, str) or isinstance(after, str) or before.type is not after.type:
            if (was := _summary(before)) != (now := _summary(after)):
                return f"{label} was {was}, and is now {now}"
        elif before.value.shape != after.value.shape:
            was, now = _spell_shape(before.value.shape), _spell_shape(after.value.shape)
            return f"{label} had the shape {was}, and now has {now}"
        elif (wrong := _mismatches(before, after, slack.get(label, 0))).any():
            position = np.unravel_index(np.argmax(wrong), wrong.shape)
            element = f", element {list(map(int, position))}," if position else ""
            extent = f" ({np.count_nonzero(wrong):,} of {wrong.size:,} elements differ)" if wrong.size > 1 else ""
            was, now = _spell_element(before, position), _spell_element(after, position)
            return f"{label}{element} was {was}, and is now {now}{extent}"
    return None


def _mismatches(before: Observed, after: Observed, slack: Array) -> Array:
    n, a, b = numbers_of(before.type), data_of(before.value), data_of(after.value)
    agrees = a == b
    if not agrees.all():
        with np.errstate(all="ignore"):
            gap = distance(a, b)
            agrees = gap <= np.nan_to_num(_rounding_allowance(n, a) + slack, posinf=np.finfo(np.float64).max)
            agrees |= np.isinf(slack)
    return np.asarray((~agrees | undefined_in(after.value)) & ~undefined_in(before.value))


def _rounding_allowance(n: Numbers, expected: Array) -> Array:
    """Relative to the element. A small one may be the difference of larger ones, so the median counts too, up to 1."""
    if not isinstance(n, Floats) or n.epsilon > 2.0**-23:
        return 0.0
    size = magnitude(expected)
    return _ULPS * n.epsilon * np.maximum(size, min(np.median(size), 1))


def magnitude(x: Array) -> Array:
    """Absolute values as doubles, with 0 for those that are not finite."""
    return np.where(np.isfinite(x), np.abs(_widened(x)), 0)


def _widened(x: Array) -> Array:
    return x.astype(np.complex128 if x.dtype.kind == "c" else np.float64)


def distance(a: Array, b: Array) -> Array:
    """0 between two NaNs, and infinite between a NaN and a number."""
    if a.dtype.kind == "c":
        return np.hypot(distance(a.real, b.real), distance(a.imag, b.imag))
    if a.dtype.kind != "f":
        return (np.maximum(a, b).astype(np.uint64) - np.minimum(a, b).astype(np.uint64)).astype(np.float64)
    gap = np.abs(a.astype(np.float64) - b.astype(np.float64))
    return np.where((a == b) | (np.isnan(a) & np.isnan(b)), 0, np.where(np.isnan(gap), np.inf, gap))


def _summary(seen: Observation) -> str:
    return seen if isinstance(seen, str) else f"a {seen.type}"


def _spell_shape(shape: Sequence[int]) -> str:
    return "x".join(map(str, shape)) or "of a scalar"


def _spell_element(seen: Observed, position: tuple[Array, ...]) -> str:
    if undefined_in(seen.value)[position]:
        return "undefined (never written, or poison)"
    return str(numbers_of(seen.type).to_numpy(data_of(seen.value)[position])).lower()
