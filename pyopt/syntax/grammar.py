"""The whole grammar as text: the files in grammar/, and one rule for each distinct op format."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

from pyopt.ir.definition import OpDef
from pyopt.ir.dialect import Dialect
from pyopt.syntax.format import OptionalGroup, Run, format_of

if TYPE_CHECKING:
    from pyopt.ir.parametric import ParametricDef

PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def grammar_folder() -> str:
    """Inside the package in a wheel, and beside it in a checkout."""
    inside = os.path.join(PACKAGE_FOLDER, "grammar")
    return inside if os.path.isdir(inside) else os.path.join(os.path.dirname(PACKAGE_FOLDER), "grammar")


def written_rules(without: Collection[str]) -> str:
    """All files but those of some dialects. They are joined as text, since Lark's %import would copy shared rules."""
    folder, texts = grammar_folder(), []
    for name in sorted(os.listdir(folder)):
        if name.endswith(".lark") and name.removesuffix(".lark") not in without:
            with open(os.path.join(folder, name), encoding="utf-8") as file:
                texts.append(file.read())
    return "\n".join(texts)


class DerivedRules:
    """The rules for the formats of some dialects. Ops whose formats match the same text share one."""

    def __init__(self, dialects: Sequence[Dialect]) -> None:
        self._lines: list[str] = []
        self._helpers: dict[tuple[str, bool], str] = {}
        self._forms: dict[tuple[str, str], str] = {}
        ops = [op for dialect in dialects for op in dialect.ops.values()]
        self.terminals = {op.name: self._form(op) for op in ops if op.syntax is not None}
        """For each op, the terminal that selects its rule."""
        defined = [item for dialect in dialects for item in dialect.types_and_attributes]
        self.starts = {item.name: self._start(item) for item in defined if item.syntax}
        """For each type and attribute, such as `!transform.op`, the start rule of what follows its name."""

    @property
    def text(self) -> str:
        return "\n".join([*self._lines, ""])

    def _form(self, definition: OpDef) -> str:
        compiled = format_of(definition)
        head, tail = key = self._symbols(compiled.head), self._symbols(compiled.tail)
        if key not in self._forms:
            name = f"form_{len(self._forms)}_{_as_rule_name(definition.name)}"
            terminal = self._forms[key] = name.upper()
            self._lines.append(f"%declare {terminal}")
            if tail:
                self._lines.append(f"{name}: OP_START {terminal} {head} -> custom_head")
                self._lines.append(f"%extend op: {name} {tail} -> custom_tail")
            else:
                self._lines.append(f"%extend op: OP_START {terminal} {head} -> custom_op")
        return self._forms[key]

    def _start(self, definition: ParametricDef[Any]) -> str:
        return self._helper(definition.format.symbols(self._helper), False)

    def _symbols(self, run: Run) -> str:
        return " ".join([self._group(item) if isinstance(item, OptionalGroup) else item for item in run.symbols()])

    def _group(self, group: OptionalGroup) -> str:
        return self._helper(f"{self._symbols(group.run)} | -> nothing", False)

    def _helper(self, body: str, keeps_literals: bool) -> str:
        if (body, keeps_literals) not in self._helpers:
            name = self._helpers[body, keeps_literals] = f"part_{len(self._helpers)}"
            self._lines.append(f"{'!' * keeps_literals}{name}: {body}")
        return self._helpers[body, keeps_literals]


def _as_rule_name(op_name: str) -> str:
    return "".join([letter if letter.isascii() and letter.isalnum() else "_" for letter in op_name.lower()])
