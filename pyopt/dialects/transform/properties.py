"""Reads the properties of a verified script op as Python values. A list that is left out is empty."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects.transform.handles import PARAM_OPERAND
from pyopt.ir.attributes import TRUE, UNIT, ArrayAttr, Attribute, DenseArrayAttr, IntegerAttr, StringAttr
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import Index, join_indices
from pyopt.ir.parametric import ParametricAttr
from pyopt.ir.types import I32

FAILURE_MODES: Final = {"propagate": IntegerAttr(1, I32), "suppress": IntegerAttr(2, I32)}


def is_set(op: Operation, name: str) -> bool:
    """For a unit attribute or a boolean."""
    return op.properties.get(name) in (UNIT, TRUE)


def integer_of(op: Operation, name: str) -> int:
    return op.property_as(name, IntegerAttr).value


def string_of(op: Operation, name: str) -> str | None:
    found = op.properties.get(name)
    return found.value if isinstance(found, StringAttr) else None


def items_of(op: Operation, name: str) -> Sequence[Attribute]:
    found = op.properties.get(name)
    return found.items if isinstance(found, ArrayAttr) else ()


def strings_of(op: Operation, name: str) -> list[str]:
    return [item.value for item in items_of(op, name) if isinstance(item, StringAttr)]


def integers_of(op: Operation, name: str) -> Sequence[int]:
    """For `array<i64: 1, 2>` and `[1, 2]` alike."""
    found = op.properties.get(name)
    if isinstance(found, DenseArrayAttr):
        return found.values
    return [item.value for item in items_of(op, name) if isinstance(item, IntegerAttr)]


def sizes_of(op: Operation, name: str) -> list[Index]:
    """A list that mixes numbers and handles."""
    return join_indices(integers_of(op, f"static_{name}"), op.operand_group(name))


def parameter_index(option: Attribute) -> int | None:
    """Which of the op's parameters an option of a pass stands for, if it stands for one."""
    if isinstance(option, ParametricAttr) and option.definition is PARAM_OPERAND:
        index = option.parameters["index"]
        return index.value if isinstance(index, IntegerAttr) else -1
    return None
