"""The targets of branches in custom form. Their rules are in grammar/cf.lark."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.dialects.cf.views import Jump, Switch
from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.types import I32, IntegerType, Type, VectorType
from pyopt.syntax.directive import Directive
from pyopt.syntax.draft import Draft, Name
from pyopt.syntax.printer import Printer


class Target(Directive):
    """`^bb1(%a, %b : i32, f32)`. Its arguments are the successor, and the group of operands that it is passed."""

    rule = "cf_target"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        _read_targets(draft, self.names[1], [parsed])

    def write(self, op: Jump, printer: Printer) -> str:
        return _write_targets(op, printer)[self.definition.successors.index(self.names[0])]


class Cases(Directive):
    """`[default: ^bb1, 4: ^bb2(%a : i32)]`, printed with a line for each."""

    rule = "cf_cases"

    def spelled_properties(self) -> Sequence[str]:
        return ("case_values", "case_operand_segments")

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        default, *cases = parsed
        _read_targets(draft, "default_operands", [default])
        sizes = _read_targets(draft, "case_operands", [target for _, target in cases])
        draft.attributes["case_operand_segments"] = DenseArrayAttr(sizes, I32)
        [flag] = draft.types["flag"]
        if cases and isinstance(flag, IntegerType):
            values = [value for value, _ in cases]
            draft.attributes["case_values"] = DenseElementsAttr.of_bits(VectorType([len(cases)], flag), values)

    def write(self, op: Switch, printer: Printer) -> str:
        # mlir-opt prints the cases as unsigned numbers, and leaves the bracket on the line of a lone default.
        modulus = 1 << op.operands[0].type_as(IntegerType).width
        labels = ["default", *[value % modulus for value in op.case_values]]
        targets = _write_targets(op, printer)
        lines = [f"\n{printer.indent}  {label}: {target}" for label, target in zip(labels, targets, strict=True)]
        return "[" + ",".join(lines) + (f"\n{printer.indent}]" if len(lines) > 1 else "]")


def has_unspellable_cases(op: Switch) -> bool:
    """Custom form holds case values of 64 bits."""
    return op.operands[0].type_as(IntegerType).width > 64 and any(not 0 <= value < 2**63 for value in op.case_values)


def _read_targets(draft: Draft, group: str, targets: list[list[Any]]) -> list[int]:
    """Add the blocks, put all that they are passed in one group, and give how many values each gets."""
    operands: list[Name] = []
    types: list[Type] = []
    sizes = []
    for block, passed in targets:
        names, written_types = passed or ((), ())
        if len(names) != len(written_types):
            values, typed = counted(len(names), "value"), counted(len(written_types), "type")
            raise Invalid(f"passes {values} to {block.text}, but gives {typed}", at=draft.locate(block))
        draft.successors.append(block)
        operands += names
        types += written_types
        sizes.append(len(names))
    draft.operands[group], draft.types[group] = operands, types
    return sizes


def _write_targets(op: Jump, printer: Printer) -> list[str]:
    return [
        printer.block(block) + (f"({printer.values(values)} : {printer.types_of(values)})" if values else "")
        for block, values in zip(op.successors, op.passed, strict=True)
    ]
