"""The arith dialect, and ub.poison."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable

import numpy as np

from pyopt.dialects.arith.views import Compare
from pyopt.interpreter.budget import STEPS_PER_ARRAY_OP
from pyopt.interpreter.constants import constant_value
from pyopt.interpreter.errors import CannotRun
from pyopt.interpreter.machine import Frame, Kernel, Machine, Step
from pyopt.interpreter.numbers import Array, Floats, Integers, integers_of, numbers_of, truth
from pyopt.interpreter.semantics.arithmetic import (
    BINARY,
    DIVISIONS,
    Binary,
    exact,
    float_comparison,
    integer_comparison,
)
from pyopt.interpreter.semantics.reduction import disturbed_if_accumulating
from pyopt.interpreter.semantics.table import elementwise, elementwise_step, enum_case, runs, with_one_shape
from pyopt.interpreter.values import Datum, Partial, data_of, defined, never_written, partial, selected, undefined_in
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Operation
from pyopt.ir.types import FunctionType, MemRefType, ShapedType, UnrankedMemRefType


@runs("arith.constant", "index.constant", "index.bool.constant", lanewise=True)
def _constant(op: Operation, machine: Machine) -> Step:
    if isinstance(op.result.type, MemRefType):
        raise CannotRun("makes a constant memref, which the interpreter does not support")
    value = constant_value(op.properties["value"], machine.budget)
    return lambda frame: value


@runs("ub.poison", lanewise=True)
def _poison(op: Operation, machine: Machine) -> Step:
    type_ = op.result.type
    if isinstance(type_, MemRefType | UnrankedMemRefType) or (isinstance(type_, ShapedType) and not type_.is_static):
        raise CannotRun(f"makes a poison {type_}, which the interpreter does not support")
    value = never_written(type_.shape if isinstance(type_, ShapedType) else (), numbers_of(type_).dtype)
    return lambda frame: value


# Arithmetic

_AS_IN_NUMPY: dict[str, Kernel] = {
    **dict.fromkeys(("addi", "addf"), operator.add),
    **dict.fromkeys(("subi", "subf"), operator.sub),
    **dict.fromkeys(("muli", "mulf"), operator.mul),
    "divf": operator.truediv,
}
"""A shortcut for the commonest ops, on types that NumPy has."""


@runs(*[f"arith.{name}" for name in BINARY], lanewise=True)
def _binary(op: Operation, machine: Machine) -> Step:
    return binary_step(op, machine, op.name.removeprefix("arith."))


def binary_step(op: Operation, machine: Machine, name: str) -> Step:
    n, function = numbers_of(op.result.type), _with_promises(op, machine, name)
    is_plain = n.is_native and function is BINARY[name] and name in _AS_IN_NUMPY
    kernel = _AS_IN_NUMPY[name] if is_plain else functools.partial(function, n)
    if name in ("addf", "subf", "mulf"):
        kernel = disturbed_if_accumulating(op, machine, kernel)
    step = elementwise_step(op, machine, kernel)
    if name not in DIVISIONS:
        return step
    divisor = op.operands[1]

    def divide(frame: Frame) -> Datum:
        defined(frame[divisor])
        return step(frame)

    return divide


_UNBOUNDED: dict[str, Kernel] = {**_AS_IN_NUMPY, "shli": lambda a, b: a << b % 64}


def _with_promises(op: Operation, machine: Machine, name: str) -> Binary:
    """The result is poison where a flag such as `nsw` or `exact` promises what does not hold."""
    function, flags = BINARY[name], enum_case(op, "overflowFlags", "none")
    if flags != "none":
        breaks = _breaks_overflow_flags(flags, _UNBOUNDED[name])
    elif "isExact" in op.properties:
        undo = BINARY["muli" if name in DIVISIONS else "shli"]

        def breaks(n: Integers, _: Integers, result: Array, *operands: Array) -> Array:
            return data_of(undo(n, result, operands[1])) != operands[0]
    else:
        return function

    def promising(n: Integers, a: Array, b: Array) -> Datum:
        result = function(n, a, b)
        machine.budget.spend(STEPS_PER_ARRAY_OP + data_of(result).size // 8)  # The test uses Python's integers.
        return partial(data_of(result), undefined_in(result) | breaks(n, n, data_of(result), a, b))

    return promising


def _breaks_overflow_flags(flags: str, unbounded: Callable[..., Array]) -> Callable[..., Array]:
    def breaks(source: Integers, target: Integers, result: Array, *operands: Array) -> Array:
        broken: Array = np.False_
        if "nsw" in flags:
            broken = broken | np.asarray(unbounded(*map(exact, operands)) != exact(result))
        if "nuw" in flags:
            unsigned = [exact(source.to_bits(operand)) for operand in operands]
            broken = broken | np.asarray(unbounded(*unsigned) != exact(target.to_bits(result)))
        return broken

    return breaks


@elementwise("arith.negf")
def _negate(op: Operation, machine: Machine) -> Kernel:
    return operator.neg


@elementwise("arith.addui_extended", gives_sequence=True)
def _add_with_carry(op: Operation, machine: Machine) -> Kernel:
    n = integers_of(op.results[0].type)
    return lambda a, b: (total := n.fit(a + b), truth(n.to_bits(total) < n.to_bits(a)))


@elementwise("arith.mulsi_extended", "arith.mului_extended", gives_sequence=True)
def _multiply_extended(op: Operation, machine: Machine) -> Kernel:
    n, is_signed = integers_of(op.results[0].type), op.name == "arith.mulsi_extended"

    def multiply(a: Array, b: Array) -> tuple[Array, Array]:
        product = exact(a) * exact(b) if is_signed else exact(n.to_bits(a)) * exact(n.to_bits(b))
        return n.from_exact(product), n.from_exact(product >> n.width)

    return multiply


# Comparing and choosing


def recording_gap(op: Operation, machine: Machine, compare: Kernel) -> Kernel:
    """The gaps let the checker work out which arguments would make a comparison come out the other way."""

    def kernel(a: Array, b: Array) -> Array:
        if op not in machine.gaps and not a.shape and not b.shape:
            machine.gaps[op] = a.item() - b.item()
        return compare(a, b)

    return kernel


@elementwise("arith.cmpi")
def _compare_integers(op: Compare, machine: Machine) -> Kernel:
    return recording_gap(op, machine, integer_comparison(op.predicate, integers_of(op.operands[0].type)))


@elementwise("arith.cmpf")
def _compare_floats(op: Compare, machine: Machine) -> Kernel:
    return recording_gap(op, machine, float_comparison(op.predicate))


@runs("arith.select", lanewise=True)
def _select(op: Operation, machine: Machine) -> Step:
    condition, if_true, if_false = op.operands
    is_numeric = not isinstance(op.result.type, MemRefType | UnrankedMemRefType | FunctionType)

    def select(frame: Frame) -> Datum:
        choice = frame[condition]
        if choice.shape:
            chosen = np.count_nonzero(data_of(choice))
            if chosen:
                machine.reached.choices.add((op, True))
            if chosen < data_of(choice).size:
                machine.reached.choices.add((op, False))
            return selected(choice, frame[if_true], frame[if_false])
        if is_numeric and type(choice) is Partial:
            return never_written(frame[if_true].shape, data_of(frame[if_true]).dtype)
        machine.reached.choices.add((op, bool(choice)))
        return frame[if_true] if choice else frame[if_false]

    return with_one_shape(op, machine, select) if isinstance(condition.type, ShapedType) else select


# Casts


def _cast(*names: str) -> Callable[[Callable[..., Kernel]], None]:
    """Enter a function `(op, source numbers, target numbers) -> Kernel`."""

    def enter(make_kernel: Callable[..., Kernel]) -> None:
        @elementwise(*names)
        def cast(op: Operation, machine: Machine) -> Kernel:
            if isinstance(op.result.type, MemRefType | UnrankedMemRefType):
                raise CannotRun("casts a memref, which the interpreter does not support")
            return make_kernel(op, numbers_of(op.operands[0].type), numbers_of(op.result.type))

    return enter


@_cast("arith.extsi", "arith.index_cast", "index.casts", "arith.sitofp", "arith.extf")
def _keep_value(op: Operation, source: Integers, target: Integers) -> Kernel:
    return target.fit


@_cast("arith.extui", "arith.index_castui", "index.castu", "arith.uitofp")
def _keep_unsigned_value(op: Operation, source: Integers, target: Integers) -> Kernel:
    return lambda x: target.fit(source.to_bits(x))


@_cast("arith.trunci")
def _truncate_integer(op: Operation, source: Integers, target: Integers) -> Kernel:
    breaks = _breaks_overflow_flags(enum_case(op, "overflowFlags"), operator.pos)
    return lambda x: partial(result := target.fit(x), breaks(source, target, result, x))


@_cast("arith.truncf")
def _truncate_float(op: Operation, source: Floats, target: Floats) -> Kernel:
    mode = op.properties.get("roundingmode")
    if isinstance(mode, IntegerAttr) and mode.value:
        raise CannotRun("has a rounding mode that the interpreter does not support")
    return target.fit


@_cast("arith.fptosi", "arith.fptoui")
def _float_to_integer(op: Operation, source: Floats, target: Integers) -> Kernel:
    """Poison where the value does not fit."""
    lowest, dtype = (target.lowest, np.int64) if op.name == "arith.fptosi" else (0, np.uint64)

    def convert(x: Array) -> Datum:
        whole = np.trunc(x.astype(np.float64))
        fits = (whole >= float(lowest)) & (whole < float(lowest + 2**target.width))
        return partial(target.fit(np.where(fits, whole, 0).astype(dtype)), ~fits)

    return convert


@_cast("arith.bitcast", "tensor.bitcast")
def _bitcast(op: Operation, source: Integers, target: Integers) -> Kernel:
    return lambda x: target.from_bits(source.to_bits(x))
