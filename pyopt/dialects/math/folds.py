"""How --canonicalize evaluates math ops on constants. Outside a function's domain the op stays."""

from __future__ import annotations

import math
from collections.abc import Callable

from pyopt.dialects.arith.folds.numbers import evaluate, evaluate_floats, float_type_of, is_modelled, signed, width_of
from pyopt.dialects.math.ops import DIALECT
from pyopt.dialects.rewriting import Folded, Rules
from pyopt.ir.core import Operation
from pyopt.ir.types import F32, F64

RULES = Rules()

_WIDEST_POWER = 128
"""The time to compute an integer power grows with the cube of its width."""


def _whole(choose: Callable[[float], int]) -> Callable[[float], float]:
    return lambda number: math.copysign(choose(number), number) if math.isfinite(number) else number


def _half_away_from_zero(number: float) -> int:
    fraction, whole = math.modf(abs(number))
    return int(whole) + (fraction >= 0.5)


_EXACT: dict[str, Callable[..., float]] = {
    "ceil": _whole(math.ceil),
    "floor": _whole(math.floor),
}
_FROM_LIBRARY: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan", "atan2")},
    **{name: getattr(math, name) for name in ("sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "erf", "erfc")},
    **{name: getattr(math, name) for name in ("exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sqrt")},
    "powf": math.pow,
    "trunc": _whole(math.trunc),
    "round": _whole(_half_away_from_zero),
    "roundeven": _whole(round),
}
"""Folded for f32 and f64 alone, as in mlir-opt."""
_FUNCTIONS = {DIALECT[name]: compute for name, compute in (_EXACT | _FROM_LIBRARY).items()}

_OF_INTEGERS: dict[str, Callable[[int, int], int]] = {
    "absi": lambda number, width: abs(signed(number, width)),
    "ctlz": lambda number, width: width - number.bit_length(),
    "cttz": lambda number, width: (number & -number).bit_length() - 1 if number else width,
    "ctpop": lambda number, width: number.bit_count(),
}
_CLASSES: dict[str, Callable[[float], bool]] = {"isfinite": math.isfinite, "isinf": math.isinf, "isnan": math.isnan}


def _mnemonic(op: Operation) -> str:
    return op.name.removeprefix("math.")


@RULES.folder(*_FUNCTIONS)
def float_function(op: Operation) -> Folded:
    def compute(*numbers: float) -> float | None:
        try:
            return _FUNCTIONS[op.definition](*numbers)
        except (ValueError, OverflowError):
            return None

    is_folded = _mnemonic(op) in _EXACT or float_type_of(op.result) in (F32, F64)
    return evaluate_floats(op, compute) if is_folded else None


@RULES.folder(DIALECT["absf"], DIALECT["copysign"])
def sign_bit(op: Operation) -> Folded:
    type_ = float_type_of(op.result)
    sign = 1 << (type_.width - 1)
    if type_.format.specials != "ieee":
        return None
    return evaluate(op, lambda magnitude, signer=0: magnitude & ~sign | signer & sign)


@RULES.folder(*[DIALECT[name] for name in _CLASSES])
def float_class(op: Operation) -> Folded:
    type_, test = float_type_of(op.operands[0]), _CLASSES[_mnemonic(op)]
    return evaluate(op, lambda bits: test(type_.format.decode(bits))) if is_modelled(type_) else None


@RULES.folder(*[DIALECT[name] for name in _OF_INTEGERS])
def integer_function(op: Operation) -> Folded:
    return evaluate(op, lambda number: _OF_INTEGERS[_mnemonic(op)](number, width_of(op.result)))


@RULES.folder(DIALECT["ipowi"])
def integer_power(op: Operation) -> Folded:
    width = width_of(op.result)

    def power(base: int, exponent: int) -> int | None:
        if signed(exponent, width) >= 0:
            return pow(base, exponent, 1 << width)
        if signed(base, width) in (1, -1):
            return base if exponent & 1 else 1
        return 0 if base else None

    return evaluate(op, power) if width <= _WIDEST_POWER else None
