"""The op table of the complex dialect. Its ops take scalars only, and none of them can trap."""

from __future__ import annotations

from pyopt.dialects.arith.families import FAST, MAYBE_FAST, define_uniform
from pyopt.dialects.complex.attributes import Parts, number_type
from pyopt.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr
from pyopt.ir.constraints import ANY, BOOL, FLOAT, SIGNLESS_INTEGER, TypeConstraint, of_kind
from pyopt.ir.core import Operation
from pyopt.ir.definition import Derived
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.dialect import Dialect
from pyopt.ir.properties import ARRAY, attribute_of
from pyopt.ir.traits import Trait
from pyopt.ir.types import ComplexType, FloatType, IntegerType, Type

DIALECT = Dialect("complex", is_open=True)
DIALECT.directives["parts"] = Parts

NUMBER = DIALECT.attribute(
    "number",
    "<@parts(real, imag)>",
    parameters=dict.fromkeys(("real", "imag"), attribute_of("a float", FloatAttr)),
    implied_type=number_type,
)

_COMPLEX = TypeConstraint(
    "a complex number of floats", lambda type_: isinstance(type_, ComplexType) and isinstance(type_.element, FloatType)
)
_PART = Derived(lambda whole: whole.element, "complex")

for _mnemonic in ("add", "sub", "mul", "div", "pow", "atan2"):
    define_uniform(DIALECT, _mnemonic, ["lhs", "rhs"], _COMPLEX, FAST)

for _mnemonic in (
    *("neg", "conj", "sign", "sqrt", "rsqrt"),
    *("exp", "expm1", "log", "log1p", "sin", "cos", "tan", "tanh"),
):
    define_uniform(DIALECT, _mnemonic, ["complex"], _COMPLEX, FAST)

for _mnemonic in ("re", "im", "abs", "angle"):
    DIALECT.op(
        _mnemonic,
        f" $complex{FAST.syntax}@attrs : @type(complex)",
        operands={"complex": _COMPLEX},
        results={"result": FLOAT},
        properties=FAST.properties,
        derived={"result": _PART},
        traits=Trait.PURE | Trait.ELEMENTWISE,
    )

for _mnemonic in ("eq", "neq"):
    DIALECT.op(
        _mnemonic,
        " $lhs, $rhs@attrs : @type(lhs)",
        operands={"lhs": _COMPLEX, "rhs": _COMPLEX},
        results={"result": BOOL},
        same_type=("lhs", "rhs"),
        traits=Trait.PURE | Trait.ELEMENTWISE,
    )

DIALECT.op(
    "powi",
    f" $lhs, $rhs{MAYBE_FAST.syntax}@attrs : @type(result), @type(rhs)",
    operands={"lhs": _COMPLEX, "rhs": SIGNLESS_INTEGER},
    results={"result": _COMPLEX},
    properties=MAYBE_FAST.properties,
    same_type=("lhs", "result"),
    traits=Trait.PURE | Trait.ELEMENTWISE,
)

DIALECT.op(
    "create",
    " $real, $imaginary@attrs : @type(complex)",
    operands={"real": FLOAT, "imaginary": FLOAT},
    results={"complex": _COMPLEX},
    derived={"real": _PART, "imaginary": _PART},
    traits=Trait.PURE,
)


def _check_constant(op: Operation) -> None:
    parts, type_ = op.property_as("value", ArrayAttr).items, op.result.type
    assert isinstance(type_, ComplexType)
    fitting = [part for part in parts if isinstance(part, FloatAttr | IntegerAttr) and part.type is type_.element]
    if not len(parts) == len(fitting) == 2:
        raise Invalid(f"needs two numbers of type {type_.element}, but has {op.properties['value']}")


CONSTANT = DIALECT.op(
    "constant",
    " $value@attrs : @type(complex)",
    results={"complex": of_kind("a complex number", ComplexType)},
    properties={"value": ARRAY},
    traits=Trait.PURE | Trait.CONSTANT,
    check=_check_constant,
    result_names=["cst"],
)


def _width(type_: Type) -> int:
    if isinstance(type_, ComplexType):
        return 2 * _width(type_.element)
    if not isinstance(type_, IntegerType | FloatType):
        raise Invalid(f"casts only integers, floats and complex numbers, not {type_}")
    return type_.width


def _check_bitcast(op: Operation) -> None:
    source, target = op.operands[0].type, op.result.type
    if source is target:
        return
    if _width(source) != _width(target):
        raise Invalid(f"needs {source} and {target} to have the same number of bits")
    if isinstance(source, ComplexType) == isinstance(target, ComplexType):
        raise Invalid(f"needs just one of {source} and {target} to be complex")


DIALECT.op(
    "bitcast",
    " $operand@attrs : @type(operand) to @type(result)",
    operands={"operand": ANY},
    results={"result": ANY},
    traits=Trait.PURE,
    check=_check_bitcast,
)
