"""Verifiers of the vector ops that rearrange, take apart or print values."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.vector import shapes
from pyopt.dialects.vector.attributes import PUNCTUATION
from pyopt.dialects.vector.shapes import Dimension, dimensions, require_one_element_type
from pyopt.ir.attributes import ArrayAttr, DenseArrayAttr, IntegerAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.types import DYNAMIC, INDEX, Type, VectorType

_POISON_POSITION = -1


def _source_and_result(op: Operation) -> tuple[VectorType, VectorType]:
    source, result = op.operands[0].type_as(VectorType), op.result.type_as(VectorType)
    require_one_element_type([source, result])
    return source, result


def _require_result(op: Operation, wanted: Type) -> None:
    if op.result.type is not wanted:
        raise Invalid(f"gives {wanted}, but its result is {op.result.type}")


def broadcast(op: Operation) -> None:
    source, result = op.operands[0].type, op.result.type_as(VectorType)
    if source is result.element:
        return
    if not isinstance(source, VectorType) or source.element is not result.element:
        raise Invalid(f"needs its source to be {result.element} or a vector of that, but it is {source}")
    if source.rank > result.rank:
        raise Invalid(f"cannot broadcast {source} to {result}, whose rank is lower")
    for given, wanted in zip(reversed(dimensions(source)), reversed(dimensions(result)), strict=False):
        if given not in (wanted, Dimension(1)):
            raise Invalid(f"cannot broadcast {source} to {result}: only a fixed dimension of size 1 stretches")


def shuffle(op: Operation) -> None:
    first, second = [operand.type_as(VectorType) for operand in op.operands]
    require_one_element_type([first, second])
    if first.rank != second.rank or first.shape[1:] != second.shape[1:]:
        raise Invalid(f"needs {first} and {second} to differ only in their first dimension")
    count = first.shape[0] + second.shape[0] if first.rank else 2
    for position in op.property_as("mask", DenseArrayAttr).values:
        if not _POISON_POSITION <= position < count:
            raise Invalid(f"picks position {position}, but its operands have {count} together")


def _check_position(op: Operation, whole: VectorType, part: Type) -> int:
    """Gives how many dimensions the position fixes."""
    position = op.property_as("static_position", DenseArrayAttr).values
    require_one_element_type([whole, part])
    if isinstance(part, VectorType) and not part.rank:
        raise Invalid(f"takes a scalar in place of {part}")
    given = len(op.operand_group("dynamic_position"))
    if position.count(DYNAMIC) != given:
        raise Invalid(f"has {counted(given, 'index operand')}, but static_position calls for {position.count(DYNAMIC)}")
    if len(position) > whole.rank:
        raise Invalid(f"has a position in {counted(len(position), 'dimension')}, but {whole} has {whole.rank}")
    for at, (index, size) in enumerate(zip(position, whole.shape, strict=False)):
        if index != DYNAMIC and not _POISON_POSITION <= index < size:
            raise Invalid(f"has the position {index}, which is outside dimension {at} of {whole}")
    return len(position)


def extract(op: Operation) -> None:
    source, result = op.operands[0].type_as(VectorType), op.result.type
    fixed = _check_position(op, source, result)
    part = shapes.vector_or_scalar(dimensions(source)[fixed:], source.element)
    # MLIR lets a scalar and a vector of one element stand for each other here.
    if {_lone_element(part), _lone_element(result)} != {source.element}:
        _require_result(op, part)


def _lone_element(type_: Type) -> Type:
    return type_.element if isinstance(type_, VectorType) and type_.shape == (1,) else type_


def insert(op: Operation) -> None:
    part, whole = op.operands[0].type, op.operands[1].type_as(VectorType)
    left = whole.rank - _check_position(op, whole, part)
    if shapes.rank_of(part) != left:
        raise Invalid(f"inserts {part}, but its position leaves {counted(left, 'dimension')} of {whole}")


def scalable_insert(op: Operation) -> None:
    _check_scalable_part(op, op.operands[0].type_as(VectorType), op.operands[1].type)


def scalable_extract(op: Operation) -> None:
    _check_scalable_part(op, op.result.type_as(VectorType), op.operands[0].type)


def _check_scalable_part(op: Operation, part: VectorType, whole: Type) -> None:
    require_one_element_type([part, whole])
    position = op.property_as("pos", IntegerAttr).value
    if position % 2**64 % part.element_count:
        raise Invalid(f"needs its position, {position}, to be a multiple of the length of {part}")


def _integers(op: Operation, name: str) -> list[int]:
    return [item.value for item in op.property_as(name, ArrayAttr).items if isinstance(item, IntegerAttr)]


def _check_box(op: Operation, whole: VectorType, sizes: Sequence[int]) -> None:
    if set(_integers(op, "strides")) - {1}:
        raise Invalid("takes only strides of 1")
    for at, (offset, size, dim) in enumerate(zip(_integers(op, "offsets"), sizes, dimensions(whole), strict=False)):
        if offset < 0 or size < 1 or offset + size > dim.size:
            raise Invalid(f"cannot fit {counted(size, 'element')} at offset {offset} in dimension {at} of {whole}")


def extract_strided_slice(op: Operation) -> None:
    source, _ = _source_and_result(op)
    sizes = _integers(op, "sizes")
    if not len(_integers(op, "offsets")) == len(sizes) == len(_integers(op, "strides")) <= source.rank:
        raise Invalid(f"needs equally many offsets, sizes and strides, and at most {source.rank} of each")
    _check_box(op, source, sizes)
    result = VectorType([*sizes, *source.shape[len(sizes) :]], source.element, source.scalable)
    _require_result(op, result)
    _require_whole_scalable_dimensions(result, source)


def insert_strided_slice(op: Operation) -> None:
    part, whole = _source_and_result(op)
    if part.rank > whole.rank:
        raise Invalid(f"cannot insert {part} into {whole}, whose rank is lower")
    if len(_integers(op, "offsets")) != whole.rank or len(_integers(op, "strides")) != part.rank:
        raise Invalid(f"needs {counted(whole.rank, 'offset')} and {counted(part.rank, 'stride')}")
    _check_box(op, whole, [1] * (whole.rank - part.rank) + list(part.shape))
    _require_whole_scalable_dimensions(part, whole)


def _require_whole_scalable_dimensions(part: VectorType, whole: VectorType) -> None:
    for inner, outer in zip(reversed(dimensions(part)), reversed(dimensions(whole)), strict=False):
        if (inner.scalable or outer.scalable) and inner != outer:
            raise Invalid(f"needs {part} and {whole} to agree in each dimension that is scalable")


def shape_cast(op: Operation) -> None:
    source, result = _source_and_result(op)
    if source.element_count != result.element_count:
        raise Invalid(f"cannot turn {counted(source.element_count, 'element')} into {result.element_count}")
    if sum(source.scalable) != sum(result.scalable):
        raise Invalid(f"needs {source} and {result} to have equally many scalable dimensions")


def bitcast(op: Operation) -> None:
    source, result = op.operands[0].type_as(VectorType), op.result.type_as(VectorType)
    if source.rank != result.rank or source.shape[:-1] != result.shape[:-1]:
        raise Invalid(f"needs {source} and {result} to differ only in their last dimension and element type")
    has_index = INDEX in (source.element, result.element)
    if has_index and any("dlti.dl_spec" in outer.attributes for outer in op.ancestors()):
        return  # That data layout may give index any width.
    before, after = shapes.row_bits(source), shapes.row_bits(result)
    if None not in (before, after) and before != after:
        raise Invalid(f"cannot turn rows of {before} bits into rows of {after}")


def transpose(op: Operation) -> None:
    source, result = _source_and_result(op)
    permutation = op.property_as("permutation", DenseArrayAttr).values
    if sorted(permutation) != list(range(source.rank)):
        raise Invalid(f"needs a permutation of the {counted(source.rank, 'dimension')} of {source}")
    dims = dimensions(source)
    wanted = shapes.vector_of([dims[at] for at in permutation], source.element)
    if wanted.shape != result.shape:
        _require_result(op, wanted)


def print_(op: Operation) -> None:
    if "stringLiteral" in op.properties and (op.operands or op.properties["punctuation"] is not PUNCTUATION["newline"]):
        raise Invalid("prints a string alone, without a value or punctuation")
