"""Combining many elements into one, in the order that the program gives."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence

import numpy as np

from pyopt.interpreter.budget import STEPS_PER_ARRAY_OP
from pyopt.interpreter.machine import Kernel, Machine
from pyopt.interpreter.numbers import Array, Floats, Integers, Numbers, numbers_of
from pyopt.interpreter.semantics.arithmetic import BINARY
from pyopt.interpreter.values import Datum, Partial, data_of, partial, rearranged, undefined_in
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import LoopLike, Structured

_READS = {"memref.load", "affine.load", "tensor.extract", "vector.load", "affine.vector_load", "vector.transfer_read"}
_ORDER_MATTERS = {"addf": np.add, "mulf": np.multiply}
_WIDE_ROW = 256
"""From this many elements in a row, a Python loop over the rows is faster than `accumulate`."""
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


def disturbed_if_accumulating(op: Operation, machine: Machine, kernel: Kernel) -> Kernel:
    """Under jitter, the kernel of a float op errs a little where a pass may change how the op rounds."""
    jitter, n = machine.jitter, numbers_of(op.result.type)
    if not jitter or not isinstance(n, Floats):
        return kernel
    is_added = op.name == "arith.mulf" and any(user.name in ("arith.addf", "arith.subf") for user in op.result.uses)
    if not (jitter.disturbs_products and is_added) and not _may_accumulate(op):
        return kernel
    return lambda *operands: jitter.disturbed(n, result := kernel(*operands), np.abs(result))


def _may_accumulate(op: Operation) -> bool:
    """Whether it could be one step of a reduction that is written as a loop."""
    if not any(isinstance(around, LoopLike | Structured) for around in op.ancestors()):
        return False
    for operand in op.operands:
        owner = operand.argument_of.parent_op if operand.argument_of else None
        if isinstance(owner, Structured):
            if any(owner.reduces) and operand.index >= len(owner.inputs):
                return True
        elif isinstance(owner, LoopLike) or (operand.op and operand.op.name in _READS and op.name != "arith.mulf"):
            return True
    return False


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
    if machine.jitter and combiner in _ORDER_MATTERS and count:
        assert isinstance(n, Floats)
        magnitudes = np.abs(data_of(rows)).sum(axis=0, dtype=np.float64) if combiner == "addf" else 0
        total = machine.jitter.disturbed_sum(n, total, magnitudes, count)
    return partial(total, undefined_in(rows).any(axis=0)) if type(rows) is Partial else total


def _fold_rows(machine: Machine, combiner: str, n: Numbers, rows: Array) -> Array:
    combine = functools.partial(BINARY[combiner], n)
    if combiner in _ORDER_MATTERS:
        if n.is_native and len(rows) > 2 and rows[0].size < _WIDE_ROW:
            # Unlike `reduce`, which may add pairwise, `accumulate` rounds exactly as a loop does.
            return _ORDER_MATTERS[combiner].accumulate(rows, axis=0)[-1].copy()
        machine.budget.spend(len(rows) * (1 if n.is_native else STEPS_PER_ARRAY_OP))
        return functools.reduce(combine, rows)
    while len(rows) > 1:
        half = len(rows) // 2
        rows = np.concatenate([combine(rows[:half], rows[half : 2 * half]), rows[2 * half :]])
    return rows[0]
