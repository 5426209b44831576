"""The irregular custom syntax of the arith dialect, and the names of its results."""

from __future__ import annotations

from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.interfaces import constant_integer
from pyopt.ir.types import I1, INDEX, Type
from pyopt.syntax.directive import Directive
from pyopt.syntax.draft import Draft
from pyopt.syntax.printer import Printer


class SelectTypes(Directive):
    """`f32`, or `vector<4xi1>, vector<4xf32>` where the condition is not an i1."""

    rule = "some_types"

    def read(self, draft: Draft, parsed: list[Type]) -> None:
        if len(parsed) > 2:
            raise Invalid(f"takes at most the types of its condition and its result, but gives {len(parsed)} types")
        draft.types["condition"] = parsed[:-1] or [I1]
        draft.types["result"] = parsed[-1:]

    def write(self, op: Operation, printer: Printer) -> str:
        condition = op.operands[0]
        return printer.types_of([op.result] if condition.type is I1 else [condition, op.result])


def constant_name(op: Operation) -> list[str]:
    """`%c4`, `%c-1_i32`, `%true` or `%cst`."""
    value = op.properties.get("value")
    if not isinstance(value, IntegerAttr):
        return ["cst"]
    if value.type is I1:
        return [str(value)]
    return [f"c{value.value}" if value.type is INDEX else f"c{value.value}_{value.type}"]


def product_name(op: Operation) -> list[str]:
    """`%c4_vscale` for a constant multiple of `vector.vscale`, and none for any other product."""
    for scale, factor in (op.operands, op.operands[::-1]):
        if (
            scale.op is not None
            and scale.op.name == "vector.vscale"
            and (times := constant_integer(factor)) is not None
        ):
            return [f"c{times}_vscale"]
    return []
