"""The op table of the math dialect."""

from __future__ import annotations

from pyopt.dialects.arith import traps
from pyopt.dialects.arith.families import BOOLS, ELEMENTWISE, FAST, FLOATS, INTEGERS, bools_shaped_like, define_uniform
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.dialect import Dialect
from pyopt.ir.types import ContainerType

DIALECT = Dialect("math")

for _mnemonic in (
    *("absf", "ceil", "floor", "round", "roundeven", "trunc"),
    *("sin", "cos", "tan", "asin", "acos", "atan"),
    *("sinh", "cosh", "tanh", "asinh", "acosh", "atanh"),
    *("exp", "exp2", "expm1", "log", "log2", "log10", "log1p"),
    *("sqrt", "rsqrt", "cbrt", "erf", "erfc"),
):
    define_uniform(DIALECT, _mnemonic, ["operand"], FLOATS, FAST)

for _mnemonic in ("atan2", "copysign", "powf"):
    define_uniform(DIALECT, _mnemonic, ["lhs", "rhs"], FLOATS, FAST)

for _mnemonic in ("absi", "ctlz", "cttz", "ctpop"):
    define_uniform(DIALECT, _mnemonic, ["operand"], INTEGERS)

define_uniform(DIALECT, "fma", ["a", "b", "c"], FLOATS, FAST)
define_uniform(DIALECT, "ipowi", ["lhs", "rhs"], INTEGERS, may_trap=traps.integer_power)

for _mnemonic in ("isfinite", "isinf", "isnan", "isnormal"):
    DIALECT.op(
        _mnemonic,
        " $operand@attrs : @type(operand)",
        operands={"operand": FLOATS},
        results={"result": BOOLS},
        properties=FAST.properties,
        derived={"result": bools_shaped_like("operand")},
        traits=ELEMENTWISE,
    )

DIALECT.op(
    "clampf",
    f" $value to [$min, $max]{FAST.syntax}@attrs : @type(result)",
    operands={"value": FLOATS, "min": FLOATS, "max": FLOATS},
    results={"result": FLOATS},
    properties=FAST.properties,
    same_type=("value", "min", "max", "result"),
    traits=ELEMENTWISE,
)

DIALECT.op(
    "sincos",
    f" $operand{FAST.syntax}@attrs : @type(operand)",
    operands={"operand": FLOATS},
    results={"sin": FLOATS, "cos": FLOATS},
    properties=FAST.properties,
    same_type=("operand", "sin", "cos"),
    traits=ELEMENTWISE,
    result_names=("sin", "cos"),
)


def _check_exponent(op: Operation) -> None:
    base, exponent = op.operands
    if isinstance(base.type, ContainerType) and not isinstance(exponent.type, ContainerType):
        raise Invalid(f"needs an exponent for each element of {base.type}, not one {exponent.type}")


DIALECT.op(
    "fpowi",
    f" $lhs, $rhs{FAST.syntax}@attrs : @type(lhs), @type(rhs)",
    operands={"lhs": FLOATS, "rhs": INTEGERS},
    results={"result": FLOATS},
    properties=FAST.properties,
    same_type=("lhs", "result"),
    traits=ELEMENTWISE,
    check=_check_exponent,
)
