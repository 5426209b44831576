"""The irregular syntax of llvm's instructions. Its rules are in grammar/llvm.lark."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, Final

from pyopt.dialects.llvm.attributes import DEREFERENCEABLE, ORDERING
from pyopt.ir.attributes import FALSE, DenseArrayAttr, IntegerAttr, StringAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.property_text import read_case, spell_property
from pyopt.ir.types import I32
from pyopt.syntax.common_directives import PropertyValue
from pyopt.syntax.directive import Directive
from pyopt.syntax.draft import Draft, Name
from pyopt.syntax.printer import Printer

DYNAMIC_INDEX: Final = -(2**31)
"""Stands for an operand among the constant indices of a getelementptr."""


class _Bits(Directive):
    """Words that each set some bits of an i32 property."""

    bits: ClassVar[dict[str, int]]

    def read(self, draft: Draft, parsed: list[Name]) -> None:
        value = 0
        for word in parsed:
            if word.text != "none" and word.text not in self.bits:
                raise Invalid(f"has no flag '{word.text}'; it is one of {', '.join(self.bits)}", at=draft.locate(word))
            value |= self.bits.get(word.text, 0)
        draft.attributes[self.names[0]] = IntegerAttr(value, I32)

    def words(self, op: Operation) -> list[str]:
        left, words = op.property_as(self.names[0], IntegerAttr).value, []
        for word, bits in self.bits.items():
            if left & bits == bits:
                left &= ~bits
                words.append(word)
        return words


class Overflow(_Bits):
    """` overflow<nsw, nuw>`"""

    rule = "llvm_overflow"
    bits: ClassVar = {"nsw": 1, "nuw": 2}

    def write(self, op: Operation, printer: Printer) -> str:
        words = self.words(op)
        return f" overflow<{', '.join(words)}>" if words else ""


class NoWrap(_Bits):
    """` inbounds|nuw`"""

    rule = "llvm_no_wrap"
    bits: ClassVar = {"inbounds": 3, "inbounds_flag": 1, "nusw": 2, "nuw": 4}

    def write(self, op: Operation, printer: Printer) -> str:
        words = self.words(op)
        return f" {'|'.join(words)}" if words else ""


class Quoted(PropertyValue):
    """A predicate, such as `"slt"`."""

    def write(self, op: Operation, printer: Printer) -> str:
        return f'"{super().write(op, printer)}"'


class Atomic(Directive):
    """`atomic syncscope("agent") acquire`"""

    rule = "llvm_atomic"

    def spelled_properties(self) -> Sequence[str]:
        return ("ordering", "syncscope")

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        scope, ordering = parsed
        draft.attributes["ordering"] = read_case("ordering", ORDERING, ordering.text)
        if scope is not None:
            draft.attributes["syncscope"] = StringAttr(scope)

    def write(self, op: Operation, printer: Printer) -> str:
        scope = f" syncscope({op.properties['syncscope']})" if "syncscope" in op.properties else ""
        return f"atomic{scope} {spell_property(ORDERING, op.properties['ordering'])}"

    def is_present(self, op: Operation) -> bool:
        return is_atomic(op)


def is_atomic(op: Operation) -> bool:
    return op.properties["ordering"] is not ORDERING.default


class Dereferenceable(Directive):
    """`<bytes = 4, mayBeNull = true>`"""

    rule = "llvm_dereferenceable"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        draft.attributes[self.names[0]] = DEREFERENCEABLE(bytes=IntegerAttr(parsed[0]), mayBeNull=parsed[1] or FALSE)

    def write(self, op: Operation, printer: Printer) -> str:
        return str(op.properties[self.names[0]]).removeprefix(DEREFERENCEABLE.name)

    def is_present(self, op: Operation) -> bool:
        return self.names[0] in op.properties


class Indices(Directive):
    """`[0, %i]`: the operands in one group, and an array<i32> that has DYNAMIC_INDEX in their places."""

    rule = "mixed_list"

    def read(self, draft: Draft, parsed: list[Name | int]) -> None:
        dynamic, constant = self.names
        for index in parsed:
            if isinstance(index, int) and not DYNAMIC_INDEX < index < 2**31:
                raise Invalid(f"has the index {index}, which does not fit in 32 bits")
        draft.operands[dynamic] = [index for index in parsed if isinstance(index, Name)]
        numbers = [DYNAMIC_INDEX if isinstance(index, Name) else index for index in parsed]
        draft.attributes[constant] = DenseArrayAttr(numbers, I32)

    def write(self, op: Operation, printer: Printer) -> str:
        operands, numbers = iter(op.operand_group(self.names[0])), op.property_as(self.names[1], DenseArrayAttr).values
        return f"[{printer.indices([next(operands) if number == DYNAMIC_INDEX else number for number in numbers])}]"
