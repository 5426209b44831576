"""Verifiers of the tosa dialect. They check structure and types, but no arithmetic on sizes."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.tosa.syntax import variable_type
from pyopt.dialects.tosa.types import DIALECT, rank_of
from pyopt.ir.attributes import DenseArrayAttr, IntegerAttr, StringAttr, SymbolRefAttr, type_of
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import Invalid, Note, counted
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.symbols import Symbols
from pyopt.ir.types import (
    DYNAMIC,
    I1,
    OpaqueType,
    ShapedType,
    Type,
    element_of,
    may_have_one_shape,
    spell_list,
)


def _ranked(values: Sequence[Value]) -> list[ShapedType]:
    return [value.type for value in values if isinstance(value.type, ShapedType)]


def _require_one_element_type(values: Sequence[Value]) -> None:
    elements = list(dict.fromkeys([element_of(value.type) for value in values]))
    # A quantized type may stand for the integer that stores it.
    if len(elements) > 1 and not any(isinstance(element, OpaqueType) for element in elements):
        raise Invalid(f"needs one element type, but has {elements[0]} and {elements[1]}")


def same_shape(op: Operation) -> None:
    if not may_have_one_shape(op.operands[0].type, op.result.type):
        raise Invalid(f"keeps the shape, but makes {op.result.type} from {op.operands[0].type}")


def keeps_elements(op: Operation) -> None:
    _require_one_element_type([op.operands[0], op.result])


def unary(op: Operation) -> None:
    same_shape(op)
    keeps_elements(op)


def broadcast(op: Operation) -> None:
    inputs = [op.operand(name) for name in op.definition.operands if name.startswith("input")]
    tensors = _ranked([*inputs, op.result])
    if len({tensor.rank for tensor in tensors}) > 1:
        raise Invalid(f"needs its inputs and its result to have one rank, but they are {spell_list(tensors, str)}")
    for sizes in zip(*[tensor.shape for tensor in tensors], strict=True):
        if len(set(sizes) - {1, DYNAMIC}) > 1:
            raise Invalid(f"cannot broadcast {spell_list(tensors, str)} to one shape")


def binary(op: Operation) -> None:
    broadcast(op)
    _require_one_element_type([*op.operands, op.result])


def on_like_inputs(op: Operation) -> None:
    """For comparisons and products, whose result may be of another element type."""
    broadcast(op)
    _require_one_element_type(op.operands[:2])


def select(op: Operation) -> None:
    broadcast(op)
    _require_one_element_type([*op.operands[1:], op.result])


def axis(op: Operation) -> None:
    number = op.property_as("axis", IntegerAttr).value
    for tensor in _ranked(op.operands):
        if not 0 <= number < tensor.rank:
            raise Invalid(f"has the axis {number}, but {tensor} has rank {tensor.rank}")


def along_axis(op: Operation) -> None:
    """For the ops that keep the rank."""
    axis(op)
    tensors = _ranked([*op.operands, op.result])
    if not op.operands or len({tensor.rank for tensor in tensors}) > 1:
        raise Invalid("needs one or more inputs of the rank of its result")


def transpose(op: Operation) -> None:
    keeps_elements(op)
    order = op.property_as("perms", DenseArrayAttr).values
    ranks = {tensor.rank for tensor in _ranked([*op.operands, op.result])}
    if sorted(order) != list(range(len(order))) or ranks - {len(order)}:
        raise Invalid(f"needs 'perms' to be a permutation of the dimensions, but it is {list(order)}")


def constant(op: Operation) -> None:
    values = op.properties["values"]
    type_ = type_of(values)
    assert type_ is not None
    stored, element = element_of(type_), element_of(op.result.type)
    if not may_have_one_shape(type_, op.result.type) or (stored is not element and not isinstance(element, OpaqueType)):
        raise Invalid(f"has values of type {type_}, but its result is {op.result.type}")


def constant_shape(op: Operation) -> None:
    count, rank = op.property_as("values", ElementsAttr).type.element_count, rank_of(op.result.type)
    if count != rank and (count, rank) != (1, 0):
        raise Invalid(f"has {counted(count, 'value')} for a shape of rank {rank}")


def variable_access(op: Operation, symbols: Symbols) -> None:
    reference = SymbolRefAttr(op.property_as("name", StringAttr).value)
    target = symbols.require(op, reference)
    declared = Note(target.location, "it is declared here")
    if target.definition is not DIALECT["variable"]:
        raise Invalid(f"refers to {reference}, which is not a tosa.variable", declared)
    [value] = [*op.operands, *op.results]
    if not _is_like(value.type, variable_type(target)):
        raise Invalid(f"uses {reference} as {value.type}, but its type is {variable_type(target)}", declared)


def _is_like(first: Type, second: Type) -> bool:
    return element_of(first) is element_of(second) and may_have_one_shape(first, second)


def _require_like(given: Sequence[Value], wanted: Sequence[Value], problem: str) -> None:
    types = [[value.type for value in values] for values in (given, wanted)]
    if len(given) != len(wanted) or not all(map(_is_like, *types)):
        raise Invalid(problem.format(*[f"({spell_list(side, str)})" for side in types]))


def _require_inputs_as_arguments(op: Operation) -> None:
    for region in op.regions:
        _require_like(
            region.entry.arguments, op.operand_group("input_list"), "has a region that takes {}, but passes {}"
        )


def if_(op: Operation) -> None:
    _require_inputs_as_arguments(op)
    for region in op.regions:
        _require_like(region.entry.terminator.operands, op.results, "yields {}, but its results are {}")


def while_(op: Operation) -> None:
    _require_inputs_as_arguments(op)
    test, body = (region.entry.terminator.operands for region in op.regions)
    _require_like(op.operands, op.results, "starts from {}, but its results are {}")
    _require_like(body, op.operands, "yields {}, but carries {}")
    if len(test) != 1 or element_of(test[0].type) is not I1:
        raise Invalid("needs its first region to yield one tensor of i1")
