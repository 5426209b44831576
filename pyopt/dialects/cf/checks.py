"""Verifiers of the cf dialect."""

from __future__ import annotations

from pyopt.dialects.cf.views import Jump, Switch
from pyopt.ir.attributes import Attribute, DenseArrayAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.types import IndexType, IntegerType, spell_list


def holds_integers(attribute: Attribute) -> bool:
    return isinstance(attribute, DenseElementsAttr) and isinstance(attribute.type.element, IntegerType | IndexType)


def passed_values(op: Jump) -> None:
    for number, (block, values) in enumerate(zip(op.successors, op.passed, strict=True)):
        given, wanted = [value.type for value in values], [argument.type for argument in block.arguments]
        if given != wanted:
            raise Invalid(
                f"passes ({spell_list(given, str)}) to successor {number}, which takes ({spell_list(wanted, str)})"
            )


def weights(op: Operation) -> None:
    given = op.properties.get("branch_weights")
    if not isinstance(given, DenseArrayAttr) or not given.values:
        return
    if len(given.values) != len(op.successors):
        raise Invalid(f"has {counted(len(op.successors), 'successor')}, but {counted(len(given.values), 'weight')}")
    if not any(given.values):
        raise Invalid("needs a weight that is not zero")


def switch(op: Switch) -> None:
    cases, flag = len(op.successors) - 1, op.operands[0].type
    sizes = op.property_as("case_operand_segments", DenseArrayAttr).values
    operand_count = len(op.operand_group("case_operands"))
    if len(sizes) != cases or min(sizes, default=0) < 0 or sum(sizes) != operand_count:
        raise Invalid(
            f"needs case_operand_segments to share {counted(operand_count, 'operand')} among {counted(cases, 'case')}"
        )
    values = op.properties.get("case_values")
    value_count = values.type.element_count if isinstance(values, DenseElementsAttr) else 0
    if value_count != cases:
        raise Invalid(f"has {counted(value_count, 'case value')} for {counted(cases, 'case')}")
    if isinstance(values, DenseElementsAttr) and values.type.element is not flag:
        raise Invalid(f"switches on {flag}, but its case values are of type {values.type.element}")
