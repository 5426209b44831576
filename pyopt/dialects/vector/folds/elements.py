"""Extracting and inserting parts of vectors, and building vectors from their elements."""

from __future__ import annotations

import math

from pyopt.dialects.arith.folds.numbers import (
    LARGEST_NEW_CONSTANT,
    POISON,
    constant_with,
    is_poison,
    numbers_of,
    uniform_number,
)
from pyopt.dialects.rewriting import Folded, Rewriter, Rules, producer
from pyopt.dialects.shaped.folding import shape_of, static_part
from pyopt.dialects.tensor.folds.elements import constant_elements, element_at, elements_from, flat_position
from pyopt.dialects.vector.folds.rearranging import BROADCAST, dimensions, may_broadcast, splat_scalar
from pyopt.dialects.vector.ops import DIALECT, EXTRACT, INSERT
from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.interfaces import Index, constant_integer, constant_of, join_indices, split_indices
from pyopt.ir.types import DYNAMIC, VectorType

RULES = Rules()

_FROM_ELEMENTS = DIALECT["from_elements"]
_TO_ELEMENTS = DIALECT["to_elements"]
_POISON_POSITION = -1
_MOST_INSERTS_PASSED = 64
"""An extract looks past this many inserts at most, or many extracts from a long chain would take quadratic time."""


def _position(op: Operation) -> list[Index]:
    return join_indices(op.property_as("static_position", DenseArrayAttr).values, op.operand_group("dynamic_position"))


def _whole(op: Operation) -> Value:
    return op.operands[0 if op.definition is EXTRACT else 1]


def _set_position(op: Operation, position: list[Index]) -> None:
    static, dynamic = split_indices(position)
    op.set_property("static_position", static)
    op.set_operand_group("dynamic_position", dynamic)


def _span(op: Operation) -> slice | None:
    """Which of the vector's elements it extracts or inserts, in row-major order."""
    type_, position = _whole(op).type_as(VectorType), static_part(_position(op))
    start = flat_position(type_.shape[: len(position)], position)
    count = math.prod(type_.shape[len(position) :])
    return None if start is None or any(type_.scalable) else slice(start * count, (start + 1) * count)


@RULES.pattern(EXTRACT, INSERT)
def constant_position(op: Operation, rewriter: Rewriter) -> bool:
    old, released = _position(op), op.operand_group("dynamic_position")
    pairs = zip(old, shape_of(_whole(op)), strict=False)
    new = [n if (n := constant_integer(at)) is not None and _POISON_POSITION <= n < size else at for at, size in pairs]
    if new == old:
        return False
    _set_position(op, new)
    rewriter.release(released)
    return rewriter.changed(op)


@RULES.folder(EXTRACT)
def known_part(op: Operation) -> Folded:
    source, position, span = op.operands[0], _position(op), _span(op)
    if source.type is op.result.type:
        return source
    if is_poison(source) or _POISON_POSITION in position:
        return POISON
    if (number := uniform_number(source)) is not None:
        return constant_with(op.result.type, [number])
    if isinstance(elements := constant_of(source), DenseElementsAttr) and span and not elements.is_splat:
        if isinstance(type_ := op.result.type, VectorType):
            return elements_from(elements, span.start, type_)
        return element_at(elements, span.start) if constant_with(type_, [0]) else None
    maker = producer(source, INSERT, BROADCAST, _FROM_ELEMENTS)
    if maker is None:
        return None
    if maker.definition is _FROM_ELEMENTS:
        return maker.operands[span.start] if span and not isinstance(op.result.type, VectorType) else None
    is_there = maker.definition is BROADCAST or _position(maker) == position
    return maker.operands[0] if is_there and maker.operands[0].type is op.result.type else None


@RULES.pattern(EXTRACT)
def part_of_earlier_vector(op: Operation, rewriter: Rewriter) -> bool:
    maker, position = producer(op.operands[0], EXTRACT, INSERT), _position(op)
    if maker is None or DYNAMIC in static_part([*position, *(earlier := _position(maker))]):
        return False
    if maker.definition is EXTRACT:
        _set_position(op, earlier + position)
    elif (untouched := _before_other_inserts(op.operands[0], static_part(position))) is not op.operands[0]:
        return untouched is not None and rewriter.set_operand(op, 0, untouched)
    elif len(earlier) <= len(position) and isinstance(maker.operands[0].type, VectorType):
        _set_position(op, position[len(earlier) :])
    else:
        return False
    return rewriter.set_operand(op, 0, maker.operands[0])


def _before_other_inserts(vector: Value, position: tuple[int, ...]) -> Value | None:
    """The vector as it was before the latest inserts that evidently miss `position`. None if they are too many."""
    for _ in range(_MOST_INSERTS_PASSED):
        insert = vector.op
        if insert is None or insert.definition is not INSERT:
            return vector
        written = insert.property_as("static_position", DenseArrayAttr).values
        if DYNAMIC in written or written[: len(position)] == position[: len(written)]:
            return vector
        vector = insert.operands[1]
    return None


@RULES.pattern(EXTRACT)
def part_of_broadcast(op: Operation, rewriter: Rewriter) -> bool:
    broadcast = producer(op.operands[0], BROADCAST)
    if broadcast is None:
        return False
    [source] = broadcast.operands
    if may_broadcast(source.type, op.result.type):
        return rewriter.replace_with_new(op, BROADCAST, source=source)
    small, large, kept = dimensions(source.type), dimensions(broadcast.result.type), dimensions(op.result.type)
    if not isinstance(source.type, VectorType) or small[len(small) - len(kept) :] != kept:
        return False
    # The dimensions that were stretched from one element have only position 0.
    rows = zip(_position(op)[len(large) - len(small) :], small, large[len(large) - len(small) :], strict=False)
    _set_position(op, [at if before == after else 0 for at, before, after in rows])
    return rewriter.set_operand(op, 0, source)


@RULES.folder(INSERT)
def known_insertion(op: Operation) -> Folded:
    value, dest = op.operands[:2]
    if value.type is dest.type:
        return value
    if _POISON_POSITION in _position(op):
        return POISON
    count, span = dest.type_as(VectorType).element_count, _span(op)
    if span is None or count > LARGEST_NEW_CONSTANT:
        return None
    if not (part := numbers_of(value)) or not (numbers := numbers_of(dest)):
        return None
    numbers *= count // len(numbers)
    numbers[span] = part * ((span.stop - span.start) // len(part))
    return constant_with(dest.type, numbers)


@RULES.pattern(INSERT)
def needless_insertion(op: Operation, rewriter: Rewriter) -> bool:
    value, dest = op.operands[:2]
    if (earlier := producer(dest, INSERT)) and _position(earlier) == _position(op):
        return rewriter.set_operand(op, 1, earlier.operands[1])
    # If each subscripted dimension has one element, and does not scale, the value is all of the result.
    if isinstance(value.type, VectorType) and set(dimensions(dest.type)[: len(_position(op))]) == {(1, False)}:
        return rewriter.replace_with_new(op, BROADCAST, source=value)
    scalar = splat_scalar(dest)
    return scalar is not None and scalar is splat_scalar(value) and rewriter.replace(op, dest)


RULES.folder(_FROM_ELEMENTS)(constant_elements)


@RULES.folder(_FROM_ELEMENTS)
def elements_put_back(op: Operation) -> Folded:
    taken = producer(op.operands[0], _TO_ELEMENTS)
    is_whole = taken is not None and taken.results == op.operands and taken.operands[0].type is op.result.type
    return taken.operands[0] if taken and is_whole else None


@RULES.pattern(_FROM_ELEMENTS)
def equal_elements(op: Operation, rewriter: Rewriter) -> bool:
    return len(set(op.operands)) == 1 and rewriter.replace_with_new(op, BROADCAST, source=op.operands[0])


@RULES.folder(_TO_ELEMENTS)
def known_elements(op: Operation) -> Folded:
    if scalar := splat_scalar(op.operands[0]):
        return [scalar] * len(op.results)
    maker = producer(op.operands[0], _FROM_ELEMENTS)
    return list(maker.operands) if maker else None
