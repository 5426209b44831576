"""The LALR tables in the driver's form, joined into one as a file turns out to need them.

The core dialects share one table. Each other dialect has its own, built from the core rules and its formats, so it
costs nothing until a file uses its custom syntax. Two tables can be joined because an op's rule is selected by the one
token after OP_START: a state that takes such a token need only learn the other table's, and from there the op is read
by the states of that table.
"""

from __future__ import annotations

import functools
import marshal
from types import SimpleNamespace
from typing import Any, Final

from lark.parsers.lalr_analysis import Reduce, Shift

from pyopt.ir.dialect import Registry
from pyopt.syntax.table import JOINTS, Production, Table
from pyopt.syntax.table_cache import load_table

Row = dict[str, tuple[Any, Any]]

_STRIDE: Final = 1 << 20
"""The states of the nth table are numbered from n times this."""


class Rule:
    """A production, with the two fields that the driver reads."""

    __slots__ = ("action", "children", "expansion", "is_inlined", "origin")

    def __init__(self, production: Production) -> None:
        origin, length, self.action, self.is_inlined, self.children = production
        self.origin = SimpleNamespace(name=origin)
        self.expansion = (None,) * length


class Rows(dict[int, Row]):
    """A row is unpacked when its state is first reached."""

    def __init__(self, registry: Registry) -> None:
        super().__init__()
        self.starts: dict[str, tuple[int, int]] = {}
        self.terminals: set[str] = set()
        self.forms: dict[str, str] = {}
        """These three are those of all tables so far; see Table."""
        self._registry = registry
        self._tables: list[tuple[Table, dict[int, tuple[Any, Any]]]] = []
        self._joints: dict[str, Row] = {key: {} for key in JOINTS}
        self._unlinked = set(registry.names) - set(registry.core)
        self._add(load_table(registry))

    def link(self, dialect: str) -> bool:
        """Make sure that the syntax of this dialect, if there is one, can be read. Says whether anything was added."""
        if dialect not in self._unlinked:
            return False
        self._add(load_table(self._registry, dialect))
        self._unlinked.discard(dialect)
        return True

    def _add(self, table: Table) -> None:
        base = len(self._tables) * _STRIDE
        self._tables.append((table, {}))
        for name, (first, final) in table.starts.items():
            self.starts.setdefault(name, (base + first, base + final))
        self.terminals.update(table.terminals)
        self.forms.update(table.forms)
        for key, moves in table.joints.items():
            self._joints[key].update({symbol: (Shift, base + target) for symbol, target in moves.items()})
        for row in self.values():
            self._join(row)

    def _join(self, row: Row) -> None:
        for key, moves in self._joints.items():
            if key in row:
                row.update(moves)

    def __missing__(self, state: int) -> Row:
        number, own_state = divmod(state, _STRIDE)
        table, actions = self._tables[number]
        packed, base = marshal.loads(table.rows[own_state]), state - own_state
        for target in packed.values():
            if target not in actions:
                actions[target] = (Shift, base + target) if target >= 0 else (Reduce, Rule(table.productions[~target]))
        row = self[state] = {key: actions[target] for key, target in packed.items()}
        self._join(row)
        return row

    def first(self, start: str) -> Row:
        return self[self.starts[start][0]]


@functools.lru_cache(maxsize=8)
def rows_for(registry: Registry) -> Rows:
    return Rows(registry)
