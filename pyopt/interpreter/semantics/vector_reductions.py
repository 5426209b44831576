"""The ops of the vector dialect that combine elements: reductions, contractions and outer products."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence

import numpy as np

from pyopt.dialects.vector.views import Contraction
from pyopt.interpreter.budget import ELEMENTS_PER_STEP, MAX_ELEMENTS, STEPS_PER_ARRAY_OP
from pyopt.interpreter.machine import Frame, Machine, Step
from pyopt.interpreter.numbers import Array, Floats, Numbers, numbers_of
from pyopt.interpreter.semantics.arithmetic import BINARY
from pyopt.interpreter.semantics.multiply_add import fused_multiply_add
from pyopt.interpreter.semantics.reduction import disturbed_if_accumulating, fold, identity
from pyopt.interpreter.semantics.table import enum_case, integer_list, runs
from pyopt.interpreter.semantics.vector import enclosing_mask, shape_of
from pyopt.interpreter.values import Datum, Partial, computed, rearranged, selected
from pyopt.ir.core import Operation

_STEPS_PER_FOLD = 2 * STEPS_PER_ARRAY_OP


def _combiner(op: Operation, n: Numbers) -> str:
    """The name that arith has for the op's combining kind."""
    kind = enum_case(op, "kind", "add")
    if kind in ("add", "mul", "and", "or", "xor"):
        return kind + ("f" if isinstance(n, Floats) else "i")
    return kind


def _multiplier(n: Numbers) -> Callable[[Array, Array], Array]:
    """Narrower factors are first extended to the type of the result."""
    return lambda a, b: n.fit(n.fit(a) * n.fit(b))


def _reduced(op: Operation, machine: Machine) -> Callable[[Datum, Datum, Datum, Sequence[int]], Datum]:
    """Gives a function of the mask, the accumulator, the terms and the axes to reduce. The first two may be None."""
    n = numbers_of(op.result.type)
    combiner = _combiner(op, n)
    neutral = identity(combiner, n)

    def reduce(mask: Datum, start: Datum, terms: Datum, axes: Sequence[int]) -> Datum:
        machine.budget.spend(_STEPS_PER_FOLD)
        machine.budget.allocate(terms.shape)
        if mask is not None:
            terms = selected(mask, terms, neutral)
        return fold(machine, combiner, n, neutral if start is None else start, terms, axes)

    return reduce


@runs("vector.reduction", "vector.multi_reduction")
def _reduction(op: Operation, machine: Machine) -> Step:
    vector, start = [*op.operands, None][:2]
    axes = sorted(integer_list(op, "reduction_dims"))
    if op.name == "vector.reduction":
        axes = list(range(len(shape_of(op.operands[0]))))
    reduce, mask = _reduced(op, machine), enclosing_mask(op)
    return lambda frame: reduce(frame.get(mask), frame.get(start), frame[vector], axes)


def _arranger(dims: Sequence[int], order: Sequence[int]) -> Callable[[Array], Array]:
    """For an operand whose axes are the loops `dims`: a view with an axis for each loop of `order`."""
    axes = [dims.index(loop) for loop in order if loop in dims]
    spread = (*[slice(None) if loop in dims else None for loop in order], ...)
    return lambda x: x.transpose(axes)[spread]


@runs("vector.contract")
def _contract(op: Contraction, machine: Machine) -> Step:
    """The products are laid out with the reduced loops first, and then those of the result, in its order."""
    left, right, start = op.operands
    left_dims, right_dims, kept = [list(map_.selected_dims() or []) for map_ in op.indexing_maps]
    extents = dict(zip(left_dims + right_dims, shape_of(left) + shape_of(right), strict=True))
    order = [loop for loop in sorted(extents) if loop not in kept] + kept
    shape, axes = [extents[loop] for loop in order], range(len(order) - len(kept))
    arrange_left, arrange_right, arrange_mask = [_arranger(d, order) for d in (left_dims, right_dims, sorted(extents))]
    n, mask, reduce = numbers_of(op.result.type), enclosing_mask(op), _reduced(op, machine)
    multiply = _multiplier(n)

    def in_general(frame: Frame) -> Datum:
        machine.budget.allocate(shape)
        terms = computed(multiply, rearranged(arrange_left, frame[left]), rearranged(arrange_right, frame[right]))
        return reduce(None if mask is None else rearranged(arrange_mask, frame[mask]), frame[start], terms, axes)

    count, points = math.prod(shape[: len(axes)]), math.prod(shape)
    is_plain_sum = n.is_native and enum_case(op, "kind", "add") == "add" and mask is None and not machine.jitter
    if not is_plain_sum or count > _STEPS_PER_FOLD or points > MAX_ELEMENTS:
        return in_general
    rows, cost = (count, *shape_of(op.result)), 2 + count // 2 + points // ELEMENTS_PER_STEP

    def as_short_sum(frame: Frame) -> Datum:
        """The innermost op of a vectorized matmul, which is worth a path of its own."""
        a, b, total = frame[left], frame[right], frame[start]
        if Partial in (type(a), type(b), type(total)):
            return in_general(frame)
        machine.budget.spend(cost)
        for row in np.multiply(arrange_left(a), arrange_right(b), dtype=n.dtype).reshape(rows):
            total = total + row
        return total

    return as_short_sum


@runs("vector.outerproduct")
def _outer_product(op: Operation, machine: Machine) -> Step:
    """An accumulating product of floats is fused, as MLIR lowers it. A masked lane keeps the accumulator."""
    n, shape, mask = numbers_of(op.result.type), shape_of(op.result), enclosing_mask(op)
    left, right, start = [*op.operands, None][:3]
    multiply, combiner = _multiplier(n), _combiner(op, n)
    combine = functools.partial(BINARY[combiner], n)
    fused = disturbed_if_accumulating(op, machine, lambda a, b, c: fused_multiply_add(machine.budget, n, a, b, c))

    def outer_product(frame: Frame) -> Datum:
        machine.budget.allocate(shape)
        row = frame[right]
        column = rearranged(lambda x: x[:, None], frame[left]) if row.shape else frame[left]
        if start is None:
            return computed(multiply, column, row)
        if combiner == "addf":
            result = computed(fused, column, row, frame[start])
        else:
            result = computed(combine, computed(multiply, column, row), frame[start])
        return result if mask is None else selected(frame[mask], result, frame[start])

    return outer_product
