"""The whole grammar as text: the files in grammar/, and one rule for each distinct op format."""

from __future__ import annotations

import os
from collections.abc import Iterable

from pyopt.ir.definition import OpDef
from pyopt.syntax.format import OptionalGroup, Run, format_of

PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def grammar_folder() -> str:
    """Inside the package in a wheel, and beside it in a checkout."""
    inside = os.path.join(PACKAGE_FOLDER, "grammar")
    return inside if os.path.isdir(inside) else os.path.join(os.path.dirname(PACKAGE_FOLDER), "grammar")


def written_rules() -> str:
    """The files are joined as text, since Lark's %import would copy the shared rules into each."""
    folder, texts = grammar_folder(), []
    for name in sorted(os.listdir(folder)):
        if name.endswith(".lark"):
            with open(os.path.join(folder, name), encoding="utf-8") as file:
                texts.append(file.read())
    return "\n".join(texts)


class DerivedRules:
    """The rules for the custom forms of some ops. Ops whose formats match the same text share one."""

    def __init__(self, definitions: Iterable[OpDef]) -> None:
        self._lines: list[str] = []
        self._groups: dict[str, str] = {}
        self._forms: dict[tuple[str, str], str] = {}
        self.terminals = {op.name: self._form(op) for op in definitions if op.syntax is not None}
        """For each op, the terminal that selects its rule."""

    @property
    def text(self) -> str:
        return "\n".join([*self._lines, ""])

    def _form(self, definition: OpDef) -> str:
        compiled = format_of(definition)
        head, tail = key = self._symbols(compiled.head), self._symbols(compiled.tail)
        if key not in self._forms:
            name = f"form_{len(self._forms)}_{_as_rule_name(definition.name)}"
            terminal = self._forms[key] = name.upper()
            self._lines.append(f"%declare {terminal}{f' KNOWN_{terminal}' if tail else ''}")
            if tail:
                self._lines.append(f"{name}: OP_START {terminal} {head} -> custom_head")
                self._lines.append(f"    | OP_START KNOWN_{terminal} -> outlined_head")
                self._lines.append(f"%extend op: {name} {tail} -> custom_tail")
            else:
                self._lines.append(f"%extend op: OP_START {terminal} {head} -> custom_op")
        return self._forms[key]

    def _symbols(self, run: Run) -> str:
        return " ".join([self._group(item) if isinstance(item, OptionalGroup) else item for item in run.symbols()])

    def _group(self, group: OptionalGroup) -> str:
        symbols = self._symbols(group.run)
        if symbols not in self._groups:
            self._groups[symbols] = f"optional_{len(self._groups)}"
            self._lines.append(f"{self._groups[symbols]}: {symbols} | -> nothing")
        return self._groups[symbols]


def _as_rule_name(op_name: str) -> str:
    return "".join([letter if letter.isascii() and letter.isalnum() else "_" for letter in op_name.lower()])
