"""The math dialect. Float functions are computed in double precision and rounded once."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from pyopt.interpreter.budget import ELEMENTS_PER_STEP
from pyopt.interpreter.errors import Trap
from pyopt.interpreter.machine import Kernel, Machine
from pyopt.interpreter.numbers import Array, Floats, Integers, integers_of, numbers_of, truth
from pyopt.interpreter.semantics.multiply_add import fused_multiply_add
from pyopt.interpreter.semantics.reduction import disturbed_if_accumulating
from pyopt.interpreter.semantics.table import elementwise
from pyopt.ir.core import Operation

_COST_OF_FUNCTION = 2
"""How many more steps a function takes than an addition of the same arrays."""


def _round_half_away(x: Array) -> Array:
    whole = np.trunc(x)
    return np.where(np.abs(x - whole) >= 0.5, whole + np.sign(x), whole)


_ON_DOUBLES: dict[str, Callable[..., Array]] = {
    **{
        name: getattr(np, name)
        for name in (
            *("ceil", "floor", "trunc", "sin", "cos", "tan", "sinh", "cosh", "tanh", "sqrt", "cbrt", "copysign"),
            *("exp", "exp2", "expm1", "log", "log2", "log10", "log1p"),
        )
    },
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")},
    "absf": np.abs,
    "round": _round_half_away,
    "roundeven": np.rint,
    "powf": np.power,
    "fpowi": np.power,
    "clampf": np.clip,
}


@elementwise(*[f"math.{name}" for name in _ON_DOUBLES])
def _float_function(op: Operation, machine: Machine) -> Kernel:
    n, function = numbers_of(op.result.type), _ON_DOUBLES[op.name.removeprefix("math.")]

    def compute(*operands: Array) -> Array:
        machine.budget.spend(_COST_OF_FUNCTION * operands[0].size // ELEMENTS_PER_STEP)
        return n.fit(function(*[operand.astype(np.float64) for operand in operands]))

    return compute


@elementwise("math.rsqrt")
def _reciprocal_root(op: Operation, machine: Machine) -> Kernel:
    """Rounded twice, as MLIR lowers it."""
    n = numbers_of(op.result.type)
    return lambda x: n.fit(np.reciprocal(n.fit(np.sqrt(x))))


@elementwise("math.erf", "math.erfc")
def _error_function(op: Operation, machine: Machine) -> Kernel:
    n, function = numbers_of(op.result.type), np.frompyfunc(math.erf if op.name == "math.erf" else math.erfc, 1, 1)

    def compute(x: Array) -> Array:
        machine.budget.spend(x.size // 8)  # NumPy has no erf, so each element is a call.
        return n.fit(np.asarray(function(x), np.float64))

    return compute


@elementwise("math.sincos", gives_sequence=True)
def _sine_and_cosine(op: Operation, machine: Machine) -> Kernel:
    n = numbers_of(op.results[0].type)
    return lambda x: (n.fit(np.sin(x, dtype=np.float64)), n.fit(np.cos(x, dtype=np.float64)))


@elementwise("math.fma", "vector.fma")
def _fma(op: Operation, machine: Machine) -> Kernel:
    n = numbers_of(op.result.type)
    return disturbed_if_accumulating(op, machine, lambda a, b, c: fused_multiply_add(machine.budget, n, a, b, c))


_CLASSES: dict[str, Callable[[Floats, Array], Array]] = {
    "math.isfinite": lambda n, x: np.isfinite(x),
    "math.isinf": lambda n, x: np.isinf(x),
    "math.isnan": lambda n, x: np.isnan(x),
    "math.isnormal": lambda n, x: np.isfinite(x) & (np.abs(x) >= 2.0 ** (1 - n.format.bias)),
}


@elementwise(*_CLASSES)
def _classify(op: Operation, machine: Machine) -> Kernel:
    n, belongs = numbers_of(op.operands[0].type), _CLASSES[op.name]
    assert isinstance(n, Floats)
    return lambda x: truth(belongs(n, x))


@elementwise("math.absi")
def _absolute(op: Operation, machine: Machine) -> Kernel:
    n = integers_of(op.result.type)
    return lambda x: n.fit(np.abs(x))


def _power(n: Integers, base: int, exponent: int) -> int:
    if exponent >= 0:
        return pow(base, exponent, 1 << n.width)
    if base == 0:
        raise Trap("divides by zero: it raises 0 to a negative power")
    return (base if exponent & 1 else 1) if abs(base) == 1 else 0


_ON_INTEGERS: dict[str, Callable[..., int]] = {
    "math.ctlz": lambda n, x: n.width - (x % 2**n.width).bit_length(),
    "math.cttz": lambda n, x: (x & -x).bit_length() - 1 if x else n.width,
    "math.ctpop": lambda n, x: (x % 2**n.width).bit_count(),
    "math.ipowi": _power,
}


@elementwise(*_ON_INTEGERS)
def _integer_function(op: Operation, machine: Machine) -> Kernel:
    n, function = integers_of(op.result.type), _ON_INTEGERS[op.name]
    for_each = np.frompyfunc(lambda *numbers: function(n, *map(int, numbers)), len(op.operands), 1)

    def compute(*operands: Array) -> Array:
        machine.budget.spend(np.broadcast(*operands).size)
        return n.from_exact(for_each(*operands))

    return compute
