"""Finds the rules for an op. A dialect's `folds` module is imported only for a program that uses the dialect."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Collection, Iterable, Sequence
from importlib.util import find_spec
from typing import NamedTuple

from pyopt.dialects import STANDARD
from pyopt.dialects.rewriting import Folder, Materialize, Pattern, Rewriter, Rules
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.dialect import Dialect
from pyopt.ir.interfaces import constant_of
from pyopt.ir.traits import Trait


class OpRules(NamedTuple):
    folders: Sequence[Folder]
    patterns: Sequence[Pattern]
    materialize: Materialize


class Rulebook:
    """A dialect may have rules for another's ops, as linalg has for a cast of its results."""

    def __init__(self, dialects: Iterable[Dialect], enabled: Collection[str], disabled: Collection[str]) -> None:
        """`dialects` are those of the program. The rules of an op's own dialect are found even if it is not there."""
        self._in_use = [rules_of(dialect) for dialect in sorted(dialects, key=lambda dialect: dialect.name)]
        self._enabled = enabled
        self._disabled = disabled
        self._known: dict[OpDef, OpRules] = {}

    def __getitem__(self, definition: OpDef) -> OpRules:
        found = self._known.get(definition)
        if found is None:
            own = rules_of(definition.dialect)
            tables = dict.fromkeys([own, *self._in_use])
            folders = [folder for table in tables for folder in table.folders.get(definition, ())]
            if definition.fold is not None:
                folders.insert(0, definition.fold)
            patterns = [pattern for table in tables for pattern in table.patterns.get(definition, ())]
            patterns = [pattern for pattern in patterns if self._allows(pattern.__name__)]
            if definition.traits & Trait.COMMUTATIVE:
                patterns.insert(0, _constants_last)
            found = self._known[definition] = OpRules(folders, patterns, own.materialize)
        return found

    def _allows(self, name: str) -> bool:
        return name not in self._disabled and (not self._enabled or name in self._enabled)


@functools.cache
def rules_of(dialect: Dialect | None) -> Rules:
    """No rules for a plugin's dialect, an unknown one, or one without a `folds` module."""
    if dialect is None or STANDARD.dialect(dialect.name) is not dialect:
        return Rules()
    name = f"pyopt.dialects.{dialect.name}.folds"
    if find_spec(name) is None:
        return Rules()
    rules: Rules = importlib.import_module(name).RULES
    return rules


def _constants_last(op: Operation, rewriter: Rewriter) -> bool:
    """So that no rule of a commutative op need look for a constant on the left."""
    ordered = sorted(op.operands, key=lambda operand: constant_of(operand) is not None)
    if ordered == op.operands:
        return False
    op.set_operands(ordered)
    return rewriter.changed(op)
