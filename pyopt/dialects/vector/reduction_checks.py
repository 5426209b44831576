"""Verifiers of the vector ops that combine elements: reductions, scans and products."""

from __future__ import annotations

from pyopt.dialects.vector import shapes
from pyopt.dialects.vector.attributes import FLOAT_KINDS, INTEGER_KINDS
from pyopt.dialects.vector.shapes import rank_of, require_one_element_type
from pyopt.dialects.vector.views import Contraction
from pyopt.ir.attributes import EnumAttr, IntegerAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.types import FloatType, IndexType, IntegerType, OpaqueType, Type, VectorType, element_of


def _check_kind(op: Operation, element: Type) -> None:
    kind = op.property_as("kind", EnumAttr).value
    if isinstance(element, FloatType):
        applies = kind not in INTEGER_KINDS
    elif isinstance(element, IntegerType | IndexType):
        applies = kind not in FLOAT_KINDS
    else:
        applies = isinstance(element, OpaqueType)
    if not applies:
        raise Invalid(f"cannot combine values of type {element} with '{kind}'")


def reduction(op: Operation) -> None:
    source = op.operands[0].type_as(VectorType)
    if source.rank > 1:
        raise Invalid(f"reduces one dimension, but {source} has {source.rank}; vector.multi_reduction takes more")
    _check_kind(op, source.element)


def scan(op: Operation) -> None:
    source, initial = [operand.type_as(VectorType) for operand in op.operands]
    along = op.property_as("reduction_dim", IntegerAttr).value
    if not 0 <= along < source.rank:
        raise Invalid(f"scans along dimension {along}, which {source} does not have")
    if initial.shape != source.shape[:along] + source.shape[along + 1 :]:
        raise Invalid(f"needs its initial value to be {source} without dimension {along}, but it is {initial}")
    _check_kind(op, source.element)


def outer_product(op: Operation) -> None:
    lhs, rhs, result = op.operands[0].type, op.operands[1].type, op.result.type_as(VectorType)
    require_one_element_type([lhs, rhs, result])
    product = shapes.outer_product(lhs, rhs)
    if product.shape != result.shape:
        raise Invalid(f"gives {product}, but its result is {result}")
    if product.scalable == (True, False):
        raise Invalid("takes a scalable first operand only with a scalable second one")
    _check_kind(op, result.element)


def contraction(op: Contraction) -> None:
    lhs, rhs, accumulator = [operand.type for operand in op.operands]
    require_one_element_type([lhs, rhs])
    if isinstance(element := element_of(lhs), IntegerType) and element.signedness:
        raise Invalid(f"multiplies only signless integers, not {element}")
    lhs_loops, rhs_loops, _ = loops = _loops_of_operands(op)
    contracted = {loop for loop in lhs_loops if loop in rhs_loops and op.iterator_types[loop] == "reduction"}
    if not contracted:
        raise Invalid("needs a reduction loop that both of its factors run along")
    extents = op.loops
    if len(extents) != len(op.iterator_types):
        raise Invalid("has a loop that neither of its factors runs along")
    for type_, operand_loops in zip((lhs, rhs, accumulator), loops, strict=True):
        for loop, size in zip(operand_loops, type_.shape if isinstance(type_, VectorType) else (), strict=True):
            if size != extents[loop].size:
                raise Invalid(f"runs loop {loop} {extents[loop].size} times, but {type_} has {size} elements along it")
    if (len(contracted) < len(extents)) != isinstance(accumulator, VectorType):
        wanted = "a vector" if len(contracted) < len(extents) else "a scalar"
        raise Invalid(f"needs its accumulator to be {wanted}, but it is {accumulator}")
    _check_kind(op, accumulator.element if isinstance(accumulator, VectorType) else accumulator)


def _loops_of_operands(op: Contraction) -> list[list[int]]:
    maps, loop_count = op.indexing_maps, len(op.iterator_types)
    if len(maps) != len(op.operands):
        raise Invalid(f"needs an indexing map for each of its 3 operands, but has {len(maps)}")
    for number, (map_, operand) in enumerate(zip(maps, op.operands, strict=True)):
        rank = rank_of(operand.type)
        if map_.dim_count != loop_count or len(map_.results) != rank:
            raise Invalid(
                f"needs indexing map {number} to take {counted(loop_count, 'loop')} to {counted(rank, 'subscript')}"
            )
        if not map_.is_projected_permutation:
            raise Invalid(f"needs indexing map {number} to pick different loops, without symbols, but it is {map_}")
    return [map_.selected_dims() or [] for map_ in maps]
