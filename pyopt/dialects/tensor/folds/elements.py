"""Tensors whose elements are known, and single elements of them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from pyopt.dialects.arith.folds.numbers import LARGEST_NEW_CONSTANT, constant_with, numbers_of, uniform_number
from pyopt.dialects.rewriting import Folded, Rewriter, Rules, has_one_use, producer
from pyopt.dialects.shaped.folding import shape_of
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.tensor.views import Cast, Extract, Insert
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.elements import DenseElementsAttr, NumberType, element_bytes
from pyopt.ir.interfaces import constant_integer, constant_of
from pyopt.ir.types import IntegerType, ShapedType, TensorType

RULES = Rules()

_MOST_OPS_MOVED = 32
_MOST_OPS_COPIED = 8
"""The sizes up to which the body of a tensor.generate goes to its only reader, or to each of several."""


def reshaped_constant(source: Value, result: Value, only_splat: bool = False) -> Attribute | None:
    """The elements of a constant `source`, with the type of `result`."""
    elements, type_ = constant_of(source), result.type
    if not isinstance(elements, DenseElementsAttr) or not isinstance(type_, ShapedType) or not type_.is_static:
        return None
    if elements.is_splat:
        return DenseElementsAttr(type_, elements.hex if type_.element_count else "")
    if only_splat or type_.element_count != elements.type.element_count:
        return None
    # A large constant that stays in use would be printed once more for each reshape.
    is_cheap = type_.element_count <= LARGEST_NEW_CONSTANT or has_one_use(source)
    return DenseElementsAttr(type_, elements.hex) if is_cheap else None


def flat_position(shape: Sequence[int], subscripts: Sequence[int | None]) -> int | None:
    """The row-major position of an element, if its subscripts are known and in bounds."""
    position = 0
    for size, subscript in zip(shape, subscripts, strict=True):
        if subscript is None or not 0 <= subscript < size:
            return None
        position = position * size + subscript
    return position


def element_at(elements: Attribute | None, position: int | None) -> Attribute | None:
    """One number of dense elements, read without decoding the others. A splat needs no position."""
    if not isinstance(elements, DenseElementsAttr) or not isinstance(elements.type.element, NumberType):
        return None
    if elements.is_splat or position is None:
        return elements.splat_value()
    return elements_from(elements, position, TensorType((), elements.type.element)).splat_value()


def elements_from(elements: DenseElementsAttr, start: int, type_: ShapedType) -> DenseElementsAttr:
    """As many as `type_` holds, from a row-major position on. `elements` is no splat."""
    digits = 2 * element_bytes(type_.element)
    return DenseElementsAttr(type_, elements.hex[start * digits : (start + type_.element_count) * digits])


@RULES.folder(tensor.EXTRACT)
def known_element(op: Extract) -> Folded:
    maker = op.source.op
    subscripts = [constant_integer(index) for index in op.indices]
    position = flat_position(shape_of(op.source), subscripts)
    if isinstance(maker, Insert) and maker.indices == op.indices and None not in subscripts:
        return maker.scalar
    if maker is not None and maker.definition is tensor.FROM_ELEMENTS and position is not None:
        return maker.operands[position]
    # arith.constant makes tensors of `ui8` and the like, but no such scalars.
    is_signless = not (isinstance(op.result.type, IntegerType) and op.result.type.signedness)
    return element_at(constant_of(op.source), position) if is_signless else None


@RULES.pattern(tensor.EXTRACT)
def element_of_cast(op: Extract, rewriter: Rewriter) -> bool:
    cast = op.source.op
    return (
        isinstance(cast, Cast) and isinstance(cast.source.type, TensorType) and rewriter.set_operand(op, 0, cast.source)
    )


@RULES.pattern(tensor.EXTRACT)
def element_of_generated(op: Extract, rewriter: Rewriter) -> bool:
    generate = producer(op.source, tensor.GENERATE)
    if generate is None or not _is_cheap_to_inline(generate) or not is_effect_free(generate):
        return False
    body, builder = generate.regions[0].entry, rewriter.before(op)
    mapping = dict(zip(body.arguments, op.indices, strict=True))
    for nested in list(body)[:-1]:
        builder.insert(nested.clone(mapping))
    [element] = body.terminator.operands
    return rewriter.replace(op, mapping.get(element, element))


def _is_cheap_to_inline(generate: Operation) -> bool:
    """A body that reads another tensor is never copied: along a chain of them, the copies would double at each step."""
    nested = list(islice(generate.walk(), 1, _MOST_OPS_MOVED + 2))
    if has_one_use(generate.result):
        return len(nested) <= _MOST_OPS_MOVED
    return len(nested) <= _MOST_OPS_COPIED and not any(isinstance(op, Extract) for op in nested)


@RULES.folder(tensor.INSERT)
def insertion_into_equal_splat(op: Insert) -> Folded:
    scalar = constant_of(op.scalar)
    return op.dest if scalar is not None and element_at(constant_of(op.dest), None) is scalar else None


@RULES.folder(tensor.FROM_ELEMENTS)
def constant_elements(op: Operation) -> Folded:
    numbers = []
    for operand in op.operands:
        if (number := numbers_of(operand)) is None:
            return None
        numbers += number
    return constant_with(op.result.type, numbers)


@RULES.folder(tensor.SPLAT)
def constant_splat(op: Operation) -> Folded:
    number = uniform_number(op.operands[0])
    return None if number is None else constant_with(op.result.type, [number])


@RULES.folder(tensor.CONCAT)
def single_input(op: Operation) -> Folded:
    return op.operands[0] if [operand.type for operand in op.operands] == [op.result.type] else None
