"""The complex dialect. A product rounds each real operation, as MLIR lowers it. The other functions round once."""

from __future__ import annotations

import operator
from collections.abc import Callable

import numpy as np

from pyopt.interpreter.constants import constant_value
from pyopt.interpreter.machine import Kernel, Machine, Step
from pyopt.interpreter.numbers import Array, complexes_of, numbers_of, truth
from pyopt.interpreter.semantics.reduction import disturbed_if_accumulating
from pyopt.interpreter.semantics.table import elementwise, runs
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.core import Operation

_ON_DOUBLES: dict[str, Callable[..., Array]] = {
    **{name: getattr(np, name) for name in ("sqrt", "exp", "expm1", "log", "log1p", "sin", "cos", "tan", "tanh")},
    "neg": operator.neg,
    "conj": np.conj,
    "re": np.real,
    "im": np.imag,
    "abs": np.abs,
    "angle": np.angle,
    "div": operator.truediv,
    "pow": np.power,
    "powi": np.power,
    "rsqrt": lambda z: 1 / np.sqrt(z),
    "sign": lambda z: np.where(z == 0, z, z / np.abs(z)),
    "atan2": lambda y, x: -1j * np.log((x + 1j * y) / np.sqrt(x * x + y * y)),
}


@elementwise(*[f"complex.{name}" for name in _ON_DOUBLES])
def _function(op: Operation, machine: Machine) -> Kernel:
    n, function = numbers_of(op.result.type), _ON_DOUBLES[op.name.removeprefix("complex.")]
    return lambda *operands: n.fit(function(*[operand.astype(np.complex128) for operand in operands]))


@elementwise("complex.add", "complex.sub")
def _add(op: Operation, machine: Machine) -> Kernel:
    n, combine = complexes_of(op.result.type), operator.add if op.name == "complex.add" else operator.sub
    return disturbed_if_accumulating(op, machine, lambda a, b: n.fit(combine(a, b)))


@elementwise("complex.mul")
def _multiply(op: Operation, machine: Machine) -> Kernel:
    """NumPy's own product uses fused multiply-adds on some machines, and only for arrays."""
    n = complexes_of(op.result.type)
    fit = n.part.fit

    def multiply(a: Array, b: Array) -> Array:
        return n.of_parts(fit(a.real * b.real) - fit(a.imag * b.imag), fit(a.imag * b.real) + fit(a.real * b.imag))

    return disturbed_if_accumulating(op, machine, multiply)


@elementwise("complex.eq", "complex.neq")
def _compare(op: Operation, machine: Machine) -> Kernel:
    holds = np.equal if op.name == "complex.eq" else np.not_equal
    return lambda a, b: truth(holds(a, b))


@elementwise("complex.create")
def _create(op: Operation, machine: Machine) -> Kernel:
    return complexes_of(op.result.type).of_parts


@runs("complex.constant", lanewise=True)
def _constant(op: Operation, machine: Machine) -> Step:
    real, imaginary = [constant_value(part, machine.budget) for part in op.property_as("value", ArrayAttr).items]
    value = complexes_of(op.result.type).of_parts(real, imaginary)
    return lambda frame: value


@elementwise("complex.bitcast")
def _bitcast(op: Operation, machine: Machine) -> Kernel:
    source, target = numbers_of(op.operands[0].type), numbers_of(op.result.type)
    return (lambda x: x) if source is target else lambda x: target.from_bits(source.to_bits(x))
