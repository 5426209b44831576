"""What the named ops compute for one point of their loop nest.

A formula takes a Writer and the body's arguments, and returns what the body yields. The Writer picks the scalar ops
that suit the element types. `bodies` turns its steps into IR.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Final, NamedTuple

from pyopt.dialects import STANDARD
from pyopt.dialects.linalg.attributes import BINARY, UNARY
from pyopt.ir.attributes import Attribute, DictAttr, FloatAttr, IntegerAttr
from pyopt.ir.constraints import is_signless_integer
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.types import F64, I1, I32, INDEX, ComplexType, FloatType, IntegerType, Type, element_of


class Term(NamedTuple):
    number: int
    """The body's arguments come first, then the result of each step."""
    type: Type


class Step(NamedTuple):
    definition: OpDef
    operands: tuple[int, ...]
    result_types: tuple[Type, ...]
    properties: DictAttr


class Formula(NamedTuple):
    input_count: int
    compute: Callable[..., Term]


_UNARY_OPS: Final = {"abs": "math.absf", "negf": "arith.negf"}
"""The others are the math dialect's ops of the same name."""

_BINARY_OPS: Final = {
    # On floats, integers, i1 and complex numbers.
    "add": ("arith.addf", "arith.addi", "arith.ori", "complex.add"),
    "sub": ("arith.subf", "arith.subi", None, "complex.sub"),
    "mul": ("arith.mulf", "arith.muli", "arith.andi", "complex.mul"),
    "div": ("arith.divf", "arith.divsi", None, "complex.div"),
    "div_unsigned": (None, "arith.divui", None, None),
    "max_signed": ("arith.maximumf", "arith.maxsi", "arith.maxsi", None),
    "min_signed": ("arith.minimumf", "arith.minsi", "arith.minsi", None),
    "max_unsigned": (None, "arith.maxui", None, None),
    "min_unsigned": (None, "arith.minui", None, None),
    "powf": ("math.powf", None, None, None),
}


class Writer:
    """Records the steps of one body. Raises Invalid where no scalar op suits the types."""

    def __init__(self, argument_count: int, casts_unsigned: bool) -> None:
        self.argument_count = argument_count
        self.casts_unsigned = casts_unsigned
        self.steps: list[Step] = []

    def op(self, name: str, type_: Type, *operands: Term, **properties: Attribute) -> Term:
        definition = STANDARD.find(name)
        assert definition is not None
        numbers = tuple([operand.number for operand in operands])
        self.steps.append(Step(definition, numbers, (type_,), DictAttr({**definition.defaults, **properties})))
        return Term(self.argument_count + len(self.steps) - 1, type_)

    def constant(self, value: IntegerAttr | FloatAttr) -> Term:
        return self.op("arith.constant", value.type, value=value)

    def loop_index(self, loop: int) -> Term:
        return self.op("linalg.index", INDEX, dim=IntegerAttr(loop))

    def unary(self, function: str, value: Term) -> Term:
        if not isinstance(value.type, FloatType):
            raise Invalid(f"computes {function} of floats only, not of {value.type}")
        if function == "reciprocal":
            return self.binary("div", self.constant(FloatAttr.of(1.0, value.type)), value)
        if function == "square":
            return self.binary("mul", value, value)
        return self.op(_UNARY_OPS.get(function, f"math.{function}"), value.type, value)

    def binary(self, function: str, lhs: Term, rhs: Term) -> Term:
        type_ = lhs.type
        if rhs.type is not type_:
            raise Invalid(f"needs one element type on both sides of its {function}, but has {type_} and {rhs.type}")
        on_floats, on_integers, on_bits, on_complex = _BINARY_OPS[function]
        name = None
        if isinstance(type_, FloatType):
            name = on_floats
        elif is_signless_integer(type_):
            name = on_bits if type_ is I1 else on_integers
        elif _is_complex(type_):
            name = on_complex
        if name is None:
            raise Invalid(f"cannot compute {function} of {type_}")
        return self.op(name, type_, lhs, rhs)

    def select(self, condition: Term, if_true: Term, if_false: Term) -> Term:
        if element_of(condition.type) is not I1:
            raise Invalid(f"needs the elements of its condition to be i1, but they are {condition.type}")
        if if_true.type is not if_false.type:
            raise Invalid(f"selects between elements of two types, {if_true.type} and {if_false.type}")
        return self.op("arith.select", if_true.type, condition, if_true, if_false)

    def cast(self, value: Term, target: Type) -> Term:
        source = value.type
        if source is target:
            return value
        if isinstance(target, ComplexType) and isinstance(target.element, FloatType):
            if isinstance(source, ComplexType) and isinstance(source.element, FloatType):
                parts = [self.op(name, source.element, value) for name in ("complex.re", "complex.im")]
                return self.op("complex.create", target, *[self.cast(part, target.element) for part in parts])
            real = self.cast(value, target.element)
            return self.op("complex.create", target, real, self.constant(FloatAttr.of(0.0, target.element)))
        name = _conversion(source, target, "ui" if self.casts_unsigned else "si")
        if name is None:
            raise Invalid(f"cannot convert elements of type {source} to {target}")
        return self.op(f"arith.{name}", target, value)


def default_fastmath() -> Attribute:
    arith = STANDARD.dialect("arith")
    assert arith is not None
    return arith.enums["fastmath"]["none"]


def _is_complex(type_: Type) -> bool:
    return isinstance(type_, ComplexType) and isinstance(type_.element, FloatType)


def _conversion(source: Type, target: Type, integers: str) -> str | None:
    match source, target:
        case IntegerType(narrow, ""), IntegerType(wide, ""):
            return f"ext{integers}" if narrow < wide else "trunci"
        case FloatType(), FloatType() if source.width != target.width:
            return "extf" if source.width < target.width else "truncf"
        case IntegerType(_, ""), FloatType():
            return f"{integers}tofp"
        case FloatType(), IntegerType(_, ""):
            return f"fpto{integers}"
        case _, IntegerType(_, "") if source is INDEX:
            return "index_cast"
    return None


@functools.cache
def elementwise(function: str) -> Formula:
    """One of the cases of `#linalg.elementwise_kind`. It converts nothing."""
    if function in UNARY:
        return Formula(1, lambda writer, value, out: writer.unary(function, value))
    if function in BINARY:
        return Formula(2, lambda writer, lhs, rhs, out: writer.binary(function, lhs, rhs))
    return Formula(3, lambda writer, condition, if_true, if_false, out: writer.select(condition, if_true, if_false))


def pooling(kind: str) -> Formula:
    """The second input gives only the window's shape."""
    function = {"sum": "add", "max": "max_signed", "min": "min_signed"}.get(kind, kind)

    def compute(writer: Writer, value: Term, window: Term, out: Term) -> Term:
        writer.casts_unsigned = kind.endswith("unsigned")
        return writer.binary(function, out, writer.cast(value, out.type))

    return Formula(2, compute)


def _multiply_add(writer: Writer, lhs: Term, rhs: Term, out: Term) -> Term:
    return writer.binary("add", out, writer.binary("mul", writer.cast(lhs, out.type), writer.cast(rhs, out.type)))


def _signed_multiply_add(writer: Writer, lhs: Term, rhs: Term, out: Term) -> Term:
    writer.casts_unsigned = False
    return _multiply_add(writer, lhs, rhs, out)


def _quantized_multiply_add(writer: Writer, lhs: Term, rhs: Term, lhs_zero: Term, rhs_zero: Term, out: Term) -> Term:
    def centred(value: Term, zero: Term) -> Term:
        return writer.binary("sub", writer.cast(value, out.type), writer.cast(zero, out.type))

    return _multiply_add(writer, centred(lhs, lhs_zero), centred(rhs, rhs_zero), out)


def _random(writer: Writer, low: Term, high: Term, seed: Term, out: Term) -> Term:
    """Two rounds of a linear congruential generator, fed with the row and the column, scaled to [low, high]."""

    def number(value: int, type_: Type) -> Term:
        return writer.cast(writer.constant(IntegerAttr(value)), type_)

    def mixed(coordinate: Term, state: Term) -> Term:
        product = writer.binary("mul", writer.binary("add", coordinate, state), number(1103515245, I32))
        return writer.binary("add", product, number(12345, I32))

    offset = number(2**31 - 1, F64)
    column, row = [writer.cast(writer.loop_index(loop), I32) for loop in (1, 0)]
    drawn = writer.binary("add", offset, writer.cast(mixed(column, mixed(row, seed)), F64))
    scale = writer.binary("mul", writer.binary("sub", high, low), writer.constant(FloatAttr.of(2.3283064e-10, F64)))
    return writer.cast(writer.binary("add", writer.binary("mul", drawn, scale), low), out.type)


MOVE: Final = Formula(1, lambda writer, value, out: value)
CONVERT: Final = Formula(1, lambda writer, value, out: writer.cast(value, out.type))
MULTIPLY_ADD: Final = Formula(2, _multiply_add)
SIGNED_MULTIPLY_ADD: Final = Formula(2, _signed_multiply_add)
"""MLIR 22 accepts `cast` on batch_reduce_matmul, but builds its body with signed conversions whatever that says."""
QUANTIZED_MULTIPLY_ADD: Final = Formula(4, _quantized_multiply_add)
RANDOM: Final = Formula(3, _random)
