"""The ops that find ops and values in the payload, and those that test what was found."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Final

from pyopt.dialects.linalg.views import LinalgOp, Transform
from pyopt.dialects.tensor.views import Pad
from pyopt.dialects.transform.properties import integer_of, integers_of, is_set, items_of, string_of, strings_of
from pyopt.ir.attributes import DictAttr, IntegerAttr, TypeAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import Note, counted
from pyopt.ir.interfaces import LoopLike
from pyopt.ir.traits import Trait
from pyopt.ir.types import element_of
from pyopt.transforms.transform_interpreter.handles import post_order
from pyopt.transforms.transform_interpreter.step import Results, Step
from pyopt.transforms.transform_interpreter.table import runs

_INTERFACES: Final = (LinalgOp, LinalgOp | Transform | Pad, LoopLike)
"""For LinalgOp, TilingInterface and LoopLikeInterface."""


@runs("structured.match")
def _match(step: Step) -> Results:
    given, tests = step.op.properties, list[Callable[[Operation], bool]]()
    if "ops" in given:
        names = set(strings_of(step.op, "ops"))
        tests.append(lambda op: op.name in names)
    if "interface" in given:
        tests.append(lambda op: isinstance(op, _INTERFACES[integer_of(step.op, "interface")]))
    if isinstance(wanted := given.get("op_attrs"), DictAttr):
        tests.append(
            lambda op: all((op.properties.get(key) or op.attributes.get(key)) is it for key, it in wanted.items())
        )
    if "filter_result_type" in given:
        tests.append(lambda op: [TypeAttr(result.type) for result in op.results] == [given["filter_result_type"]])
    if "filter_operand_types" in given:
        tests.append(lambda op: _has_operand_types(step, op))
    return [[op for op in post_order(step.one_op()) if all(test(op) for test in tests)]]


def _has_operand_types(step: Step, op: Operation) -> bool:
    """A single type stands for all operands."""
    wanted = list(items_of(step.op, "filter_operand_types"))
    if len(wanted) not in (1, len(op.operands)):
        counts = f"{counted(len(wanted), 'operand type')} for an op with {counted(len(op.operands), 'operand')}"
        raise step.failure(f"gives {counts}", step.note(op))
    return [TypeAttr(value.type) for value in op.operands] == (
        wanted * len(op.operands) if len(wanted) == 1 else wanted
    )


@runs("select")
def _select(step: Step) -> Results:
    return [[op for op in step.ops() if op.name == string_of(step.op, "op_name")]]


@runs("get_parent_op")
def _get_parent_op(step: Step) -> Results:
    name, nth, parents = string_of(step.op, "op_name"), integer_of(step.op, "nth_parent"), []
    for op in step.ops():
        fitting = [around for around in op.ancestors() if name in (None, around.name)]
        if is_set(step.op, "isolated_from_above"):
            fitting = [around for around in fitting if around.has(Trait.ISOLATED)]
        if len(fitting) >= nth:
            parents.append(fitting[nth - 1])
        elif is_set(step.op, "allow_empty_results"):
            break
        else:
            raise step.failure(f"finds no such op around '{op.name}'", step.note(op))
    return [list(dict.fromkeys(parents)) if is_set(step.op, "deduplicate") else parents]


@runs("get_producer_of_operand")
def _get_producer_of_operand(step: Step) -> Results:
    number, producers = integer_of(step.op, "operand_number"), []
    for op in step.ops():
        producer = op.operands[number].op if 0 <= number < len(op.operands) else None
        if producer is None:
            raise step.failure(f"finds no op that makes operand {number} of '{op.name}'", step.note(op))
        producers.append(producer)
    return [producers]


@runs("get_consumers_of_result")
def _get_consumers_of_result(step: Step) -> Results:
    """An op for each use, the last use first, as mlir-opt lists them."""
    if not step.ops():
        return [[]]
    op, number = step.one_op(), integer_of(step.op, "result_number")
    if not 0 <= number < len(op.results):
        raise step.error(f"asks for result {number} of an op with {counted(len(op.results), 'result')}", step.note(op))
    return [[user for user, count in reversed(op.results[number].uses.items()) for _ in range(count)]]


@runs("get_defining_op")
def _get_defining_op(step: Step) -> Results:
    for value in step.values():
        if value.op is None:
            raise step.failure("is given a block argument, which no op defines", Note(value.location, "it is here"))
    return [[value.op for value in step.values() if value.op]]


@runs("get_result")
def _get_result(step: Step) -> Results:
    return [[value for op in step.ops() for value in _picked(step, op, op.results, "result")]]


@runs("get_operand")
def _get_operand(step: Step) -> Results:
    return [[value for op in step.ops() for value in _picked(step, op, op.operands, "operand")]]


def _picked(step: Step, op: Operation, values: Sequence[Value], noun: str) -> Sequence[Value]:
    """A negative position counts from the end."""
    written = integers_of(step.op, "raw_position_list")
    positions = [position + len(values) if position < 0 else position for position in written]
    if not all(0 <= position < len(values) for position in positions) or len(set(positions)) < len(positions):
        message = f"needs {list(written)} to be distinct positions among {counted(len(values), noun)}"
        raise step.failure(message, step.note(op))
    if is_set(step.op, "is_all") or is_set(step.op, "is_inverted"):
        return [value for at, value in enumerate(values) if at not in positions]
    return [values[position] for position in positions]


@runs("get_type")
def _get_type(step: Step) -> Results:
    types = [value.type for value in step.values()]
    return [[TypeAttr(element_of(type_) if is_set(step.op, "elemental") else type_) for type_ in types]]


@runs("match.operation_name")
def _operation_name(step: Step) -> Results:
    op = step.one_op()
    if op.name not in strings_of(step.op, "op_names"):
        raise step.failure(f"does not match '{op.name}'", step.note(op))
    return []


@runs("match.operation_empty")
def _operation_empty(step: Step) -> Results:
    if step.ops():
        raise step.failure("is given a handle that is not empty", step.note(step.one_op()))
    return []


@runs("match.param.cmpi")
def _compare(step: Step) -> Results:
    predicate = step.op.definition.properties["predicate"].cases[integer_of(step.op, "predicate")]
    given, references = step.parameters("target"), step.parameters("reference")
    if len(given) != len(references):
        raise step.failure(f"compares {counted(len(given), 'parameter')} with {len(references)}")
    for number, reference in zip(given, references, strict=True):
        if not isinstance(number, IntegerAttr) or not isinstance(reference, IntegerAttr):
            raise step.error(f"compares only integers, not {number} and {reference}")
        if not getattr(operator, predicate)(number.value, reference.value):
            raise step.failure(f"finds that '{number.value} {predicate} {reference.value}' does not hold")
    return []
