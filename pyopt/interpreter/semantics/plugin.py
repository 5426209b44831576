"""Runs an op by the `evaluate` function of its definition, which takes and returns plain NumPy values."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pyopt.interpreter.budget import STEPS_PER_ARRAY_OP
from pyopt.interpreter.errors import CannotRun, Trap
from pyopt.interpreter.machine import Machine, Semantics, Step
from pyopt.interpreter.numbers import Array, Integers, Numbers, numbers_of
from pyopt.interpreter.semantics.table import elementwise_step, values_reader
from pyopt.interpreter.semantics.tensor import conforming
from pyopt.interpreter.values import Datum, Partial, data_of, partial, undefined_in
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import counted
from pyopt.ir.traits import Trait
from pyopt.ir.types import ContainerType, MemRefType, UnrankedMemRefType


def semantics_of(op: Operation) -> Semantics | None:
    if op.definition.evaluate is None:
        return None
    return Semantics(_compile, gives_sequence=True, lanewise=op.has(Trait.ELEMENTWISE))


def _compile(op: Operation, machine: Machine) -> Step:
    if any(isinstance(value.type, MemRefType | UnrankedMemRefType) for value in [*op.operands, *op.results]):
        raise CannotRun("has a memref, which an `evaluate` function can neither take nor give")
    if op.has(Trait.ELEMENTWISE):
        return elementwise_step(op, machine, lambda *operands: _evaluate(op, machine, np.broadcast_arrays(*operands)))
    operands = values_reader(op.operands)
    return lambda frame: _evaluate_with_undefined(op, machine, operands(frame))


def _evaluate_with_undefined(op: Operation, machine: Machine, operands: Sequence[Datum]) -> Sequence[Datum]:
    """An element of a result is undefined if it changes when the undefined elements of the operands do."""
    results = _evaluate(op, machine, list(map(data_of, operands)))
    if Partial not in map(type, operands):
        return results
    probes = [
        np.where(undefined_in(value), _unusual(numbers_of(operand.type)), data_of(value))
        for operand, value in zip(op.operands, operands, strict=True)
    ]
    return [
        partial(first, (first != second) & ((first == first) | (second == second)))
        for first, second in zip(results, _evaluate(op, machine, probes), strict=True)
    ]


def _unusual(n: Numbers) -> Array:
    """A value that shows in nearly anything that is computed from it."""
    return n.of(n.highest or -1) if isinstance(n, Integers) else n.dtype.type(np.nan)


def _evaluate(op: Operation, machine: Machine, operands: Sequence[Array]) -> tuple[Array, ...]:
    """The function gets copies, so that it may write to them."""
    arguments = []
    for operand, value in zip(op.operands, operands, strict=True):
        machine.budget.allocate(value.shape)
        array = np.array(numbers_of(operand.type).to_numpy(value))
        arguments.append(array if isinstance(operand.type, ContainerType) else array[()])
    machine.budget.spend(STEPS_PER_ARRAY_OP)
    assert op.definition.evaluate is not None
    try:
        returned = op.definition.evaluate(op, *arguments)
    except Exception as error:
        raise Trap(f"fails: {type(error).__name__}: {error}") from None
    given = returned if isinstance(returned, tuple) else () if returned is None else (returned,)
    if len(given) != len(op.results):
        raise CannotRun(f"has {counted(len(op.results), 'result')}, but its `evaluate` gives {len(given)}")
    results = []
    for result, value in zip(op.results, given, strict=True):
        array = np.array(value)
        is_scalar = not isinstance(result.type, ContainerType) and not op.has(Trait.ELEMENTWISE)
        if array.dtype.kind not in "biufc" or (is_scalar and array.ndim):
            raise CannotRun(f"has a result of type {result.type}, but its `evaluate` gives {type(value).__name__}")
        machine.budget.allocate(array.shape)
        results.append(conforming(numbers_of(result.type).fit(array), result.type)[()])
    return tuple(results)
