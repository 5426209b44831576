"""Casts of constants, and chains of casts."""

from __future__ import annotations

import math

from pyopt.dialects.arith import build
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.folds.floats import allows
from pyopt.dialects.arith.folds.numbers import (
    evaluate,
    exactly,
    fits_signed,
    float_type_of,
    is_modelled,
    rounded,
    signed,
    uniform_number,
    width_of,
)
from pyopt.dialects.rewriting import Folded, Rewriter, Rules, producer
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.types import F64, FloatType

RULES = Rules()

_EXTENSIONS = (arith.EXTSI, arith.EXTUI)
_DOUBLE_DIGITS = 53


@RULES.folder(arith.EXTUI, arith.TRUNCI, arith.INDEX_CASTUI, arith.BITCAST)
def same_bits(op: Operation) -> Folded:
    return op.operands[0] if op.operands[0].type is op.result.type else evaluate(op, lambda number: number)


@RULES.folder(arith.EXTSI, arith.INDEX_CAST)
def same_signed_number(op: Operation) -> Folded:
    return evaluate(op, lambda number: signed(number, width_of(op.operands[0])))


@RULES.folder(arith.SITOFP, arith.UITOFP)
def integer_to_float(op: Operation) -> Folded:
    type_, width = float_type_of(op.result), width_of(op.operands[0])
    if not is_modelled(type_) or width > 512:
        return None
    return evaluate(op, lambda bits: _nearest(signed(bits, width) if op.definition is arith.SITOFP else bits, type_))


def _nearest(number: int, type_: FloatType) -> int | None:
    # Rounding to a double first could land on a tie of the narrower type. A sticky last bit prevents that.
    spare = 0 if type_ is F64 else max(abs(number).bit_length() - _DOUBLE_DIGITS, 0)
    kept, dropped = divmod(abs(number), 1 << spare)
    return rounded(math.copysign((kept | bool(dropped)) << spare, number), type_)


@RULES.folder(arith.FPTOSI, arith.FPTOUI)
def float_to_integer(op: Operation) -> Folded:
    type_, width = float_type_of(op.operands[0]), width_of(op.result)

    def convert(bits: int) -> int | None:
        if not type_.format.is_finite(bits):
            return None
        number = int(type_.format.decode(bits))
        fits = fits_signed(number, width) if op.definition is arith.FPTOSI else 0 <= number < 1 << width
        return number if fits else None

    return evaluate(op, convert) if is_modelled(type_) else None


@RULES.folder(arith.EXTF, arith.TRUNCF)
def float_to_float(op: Operation) -> Folded:
    """Only where nothing is lost, so that the rounding mode does not matter."""
    source, target = float_type_of(op.operands[0]), float_type_of(op.result)
    if not is_modelled(source):
        return None

    def convert(bits: int) -> int | None:
        is_plain_nan = bits == rounded(math.nan, source)
        return rounded(math.nan, target) if is_plain_nan else exactly(source.format.decode(bits), target)

    return evaluate(op, convert)


@RULES.folder(arith.EXTF)
def extension_of_truncation(op: Operation) -> Folded:
    inner = producer(op.operands[0], arith.TRUNCF)
    if inner and inner.operands[0].type is op.result.type and allows(op, "contract") and allows(inner, "contract"):
        return inner.operands[0]
    return None


def _holds_every_value_of(wide: FloatType, narrow: FloatType) -> bool:
    first, second = wide.format, narrow.format
    is_wider = first.exponent_bits >= second.exponent_bits and first.fraction_bits >= second.fraction_bits
    return is_wider and first.specials == "ieee" and (second.specials == "ieee" or first.bias > 2 * second.bias)


@RULES.pattern(arith.TRUNCF)
def truncation_of_extension(op: Operation, rewriter: Rewriter) -> bool:
    inner = producer(op.operands[0], arith.EXTF)
    if inner is None or not _holds_every_value_of(float_type_of(inner.result), float_type_of(inner.operands[0])):
        return False
    source = inner.operands[0]
    if source.type is op.result.type:
        return rewriter.replace(op, source)
    return width_of(source) > width_of(op.result) and rewriter.set_operand(op, 0, source)


@RULES.pattern(arith.TRUNCF)
def truncation_of_converted_integer(op: Operation, rewriter: Rewriter) -> bool:
    """Only where the first conversion is exact, since rounding twice can differ from rounding once."""
    inner = producer(op.operands[0], arith.SITOFP, arith.UITOFP)
    if inner is None or "roundingmode" in op.properties:
        return False
    is_exact = width_of(inner.operands[0]) <= float_type_of(inner.result).format.fraction_bits + 1
    return is_exact and _recast(op, inner.definition, inner, rewriter)


@RULES.pattern(arith.EXTSI, arith.EXTUI, arith.TRUNCI, arith.BITCAST)
def repeated_cast(op: Operation, rewriter: Rewriter) -> bool:
    inner = producer(op.operands[0], op.definition)
    if inner is None:
        return False
    if op.properties is not inner.properties:  # The outer truncation's promise was about fewer bits.
        return _recast(op, op.definition, inner, rewriter)
    return rewriter.set_operand(op, 0, inner.operands[0])


def _recast(op: Operation, definition: OpDef, inner: Operation, rewriter: Rewriter) -> bool:
    """One cast of the inner op's source does the work of both."""
    source, type_ = inner.operands[0], op.result.type
    if source.type is type_:
        return rewriter.replace(op, source)
    return rewriter.replace(op, build.cast(rewriter.before(op), definition, source, type_))


@RULES.pattern(arith.EXTSI)
def sign_of_zero_extension(op: Operation, rewriter: Rewriter) -> bool:
    inner = producer(op.operands[0], arith.EXTUI)
    return inner is not None and _recast(op, arith.EXTUI, inner, rewriter)


@RULES.pattern(arith.TRUNCI)
def truncation_of_integer_extension(op: Operation, rewriter: Rewriter) -> bool:
    inner = producer(op.operands[0], *_EXTENSIONS)
    if inner is None:
        return False
    narrows = width_of(inner.operands[0]) > width_of(op.result)
    return _recast(op, arith.TRUNCI if narrows else inner.definition, inner, rewriter)


@RULES.pattern(arith.TRUNCI)
def truncation_of_signed_shift(op: Operation, rewriter: Rewriter) -> bool:
    """The bits that the shift brings in are just those that are cut off, so their kind does not matter."""
    shift = producer(op.operands[0], arith.SHRSI)
    if shift is None or uniform_number(shift.operands[1]) != width_of(shift.result) - width_of(op.result):
        return False
    builder = rewriter.before(op)
    shifted = builder.build(
        arith.SHRUI, lhs=shift.operands[0], rhs=shift.operands[1], **shift.properties.entries
    ).result
    return rewriter.replace(op, build.cast(builder, arith.TRUNCI, shifted, op.result.type))


@RULES.pattern(arith.INDEX_CAST, arith.INDEX_CASTUI)
def index_cast_of_cast(op: Operation, rewriter: Rewriter) -> bool:
    if inner := producer(op.operands[0], arith.EXTSI if op.definition is arith.INDEX_CAST else arith.EXTUI):
        return _recast(op, op.definition, inner, rewriter)
    inner = producer(op.operands[0], op.definition)
    # A round trip through a narrower type loses bits, though mlir-opt drops it too.
    if inner and inner.operands[0].type is op.result.type and width_of(inner.result) >= width_of(op.result):
        return rewriter.replace(op, inner.operands[0])
    return False


@RULES.pattern(arith.ANDI, arith.ORI, arith.XORI)
def bitwise_before_extension(op: Operation, rewriter: Rewriter) -> bool:
    lhs, rhs = [producer(operand, *_EXTENSIONS) for operand in op.operands]
    if lhs is None or rhs is None or lhs.definition is not rhs.definition:
        return False
    [first], [second] = lhs.operands, rhs.operands
    if first.type is not second.type:
        return False
    builder = rewriter.before(op)
    narrow = builder.build(op.definition, lhs=first, rhs=second).result
    return rewriter.replace(op, build.cast(builder, lhs.definition, narrow, op.result.type))
