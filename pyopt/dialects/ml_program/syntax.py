"""The irregular syntax of ml_program. Its rules are in grammar/ml_program.lark."""

from __future__ import annotations

from typing import Any

from pyopt.ir.attributes import DictAttr, StringAttr
from pyopt.ir.core import Operation
from pyopt.ir.parametric import Parameters, ParameterSyntax, Text
from pyopt.ir.symbols import visibility
from pyopt.syntax.directive import Directive
from pyopt.syntax.draft import Draft
from pyopt.syntax.printer import Printer


class Visibility(Directive):
    """`public`, `private` or `nested`, one of which a global must have in custom form."""

    rule = "ml_program_visibility"

    def read(self, draft: Draft, parsed: list[str]) -> None:
        draft.attributes[self.names[0]] = StringAttr(parsed[0])

    def write(self, op: Operation, printer: Printer) -> str:
        return visibility(op)


class Ordering(Directive):
    """`ordering(%before -> !ml_program.token)`"""

    rule = "ml_program_ordering"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        draft.operands["consumeTokens"], draft.types["produceToken"] = parsed[0], [parsed[1]]

    def write(self, op: Operation, printer: Printer) -> str:
        consumed = printer.values(op.operand_group("consumeTokens")) or "()"
        return f"ordering({consumed} -> {printer.types_of(op.result_group('produceToken'))})"


class IgnoredType(ParameterSyntax):
    """Older files write `#ml_program.extern<i32>`. mlir-opt reads that, and drops the type."""

    rule = "ml_program_ignored_type"

    def read(self, parameters: Parameters, parsed: Any) -> None:
        pass

    def write(self, parameters: DictAttr) -> Text:
        return iter(())
