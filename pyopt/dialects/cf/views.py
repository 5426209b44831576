"""Typed views of the ops that branch."""

from __future__ import annotations

from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.elements import DenseElementsAttr


class Jump(Operation):
    """`cf.br`, and the base of the branches that choose among several blocks."""

    __slots__ = ()

    @property
    def passed(self) -> list[list[Value]]:
        """For each successor, the values that its arguments get."""
        return [self.operands]


class ConditionalJump(Jump):
    __slots__ = ()

    @property
    def passed(self) -> list[list[Value]]:
        return [self.operand_group("true_operands"), self.operand_group("false_operands")]


class Switch(Jump):
    """Its first successor is the default, and each of the others has one of `case_values`."""

    __slots__ = ()

    @property
    def case_values(self) -> list[int]:
        values = self.properties.get("case_values")
        return values.integers() if isinstance(values, DenseElementsAttr) else []

    @property
    def passed(self) -> list[list[Value]]:
        groups = [self.operand_group("default_operands")]
        operands, start = self.operand_group("case_operands"), 0
        for size in self.property_as("case_operand_segments", DenseArrayAttr).values:
            groups.append(operands[start : start + size])
            start += size
        return groups
