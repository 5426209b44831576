"""Splits the last, partial step off a loop, so that every tile of the main loop has the full size.

    for %i = 0 to 10 step 4 {            for %i = 0 to 8 step 4 { ... extract_slice %a[%i][4] ... }
      %n = min(4, 10 - %i)         =>    for %i = 8 to 10 step 4 { ... extract_slice %a[%i][2] ... }
      ... extract_slice %a[%i][%n] ...
    }

The sizes become constants here, and --canonicalize carries them into the types.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from pyopt.analysis.index_expr import (
    MIN,
    Expr,
    alternatives,
    bounds,
    divide_exactly,
    is_nonnegative,
    minimum,
    spell,
)
from pyopt.dialects.scf.views import For, Forall
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import counted
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.scheduling.loop_bounds import Steps, copy_beside, split_range, steps_of


class Peeled(NamedTuple):
    main: For | Forall
    """The loop that was given."""
    remainder: For | Forall
    """Its copy, which takes at most one step along the peeled dimension."""
    copies: Mapping[Operation, Operation]
    """For each op that was in the loop, its copy in the remainder."""


def peel(context: Context, loop: Operation, dim: int = 0, *, front: bool = False) -> Peeled | Refusal:
    """Peel induction variable `dim` of an scf.for or scf.forall. With `front`, the first step is split off instead."""
    if not isinstance(loop, For | Forall):
        return Refusal("not-a-loop", f"only scf.for and scf.forall are peeled, and this is '{loop.name}'")
    ranges = steps_of(loop, context.values)
    if isinstance(ranges, Refusal):
        return ranges
    if not 0 <= dim < len(ranges):
        return Refusal("no-such-dimension", f"it has {counted(len(ranges), 'dimension')}, so none is number {dim}")
    steps = ranges[dim]
    if bounds(steps.trips)[1] <= 1 and (front or isinstance(steps.stop - steps.start, int)):
        return Refusal("nothing-to-peel", "it has no more than one iteration")
    if not front and divide_exactly(steps.stop - steps.start, steps.step) is not None:
        return Refusal("nothing-to-peel", f"its step {spell(steps.step)} divides its range")

    split = minimum(steps.start + steps.step, steps.stop) if front else steps.end_of_full_steps
    full_sizes = {} if front else _sizes_in_full_steps(context, loop, dim, steps)
    copies = copy_beside(context, loop, before=front)
    remainder = copies[loop]
    assert isinstance(remainder, For | Forall)
    first, second = (remainder, loop) if front else (loop, remainder)
    split_range(context, first, second, dim, split)
    for value, size in full_sizes.items():
        _replace_index(context, value, size)
    context.finish_edit()
    _fold_constant_indices(context, loop)
    _fold_constant_indices(context, remainder)
    return Peeled(loop, remainder, copies)


def _computed_indices(loop: Operation) -> list[Value]:
    ops = [op for op in loop.walk() if op.has(Trait.PURE) and not op.has(Trait.CONSTANT) and not op.regions]
    return [result for op in ops for result in op.results if result.type is INDEX and result.uses]


def _sizes_in_full_steps(context: Context, loop: For | Forall, dim: int, steps: Steps) -> dict[Value, Expr]:
    """The minima in the loop that come to the step or another constant where a whole step is left before the end."""
    values = context.values
    # The upper bound may itself be a minimum. None of these is negative in a full step.
    margins = alternatives(steps.stop - values.of(loop.induction_variables[dim]) - steps.step, MIN)
    found: dict[Value, Expr] = {}
    for value in _computed_indices(loop):
        options = alternatives(values.of(value), MIN)
        for least in options if len(options) > 1 else ():
            if (isinstance(least, int) or least == steps.step) and all(
                any(is_nonnegative(option - least - margin) for margin in [0, *margins]) for option in options
            ):
                found[value] = least
    return found


def _fold_constant_indices(context: Context, loop: Operation) -> None:
    for value in _computed_indices(loop):
        if isinstance(number := context.values.of(value), int):
            _replace_index(context, value, number)
    context.finish_edit()


def _replace_index(context: Context, value: Value, expr: Expr) -> None:
    assert value.op is not None
    context.rewriter.replace_uses(value, context.tiles_before(value.op).value(expr))
    context.rewriter.release([value])
