"""The LALR tables in the parser's form, joined into one as a file turns out to need them.

The core dialects share one table. Each other dialect has its own, built from the core rules and its formats, so it
costs nothing until a file uses its custom syntax. Two tables can be joined because an op's rule is selected by the one
token after OP_START: a state that takes such a token need only learn the other table's, and from there the op is read
by the states of that table.
"""

from __future__ import annotations

import functools
import marshal
from typing import Any, Final

from pyopt.ir.dialect import Registry
from pyopt.syntax.reductions import Reduction, reduction_of
from pyopt.syntax.table import JOINTS, Table
from pyopt.syntax.table_cache import load_table

Action = int | Reduction
"""A number is the state to shift into."""

Row = dict[Any, Any]
"""The Action for each key of the table. The parser adds what it has worked out for each Token and Rule."""

_STRIDE: Final = 1 << 20
"""The states of the nth table are numbered from n times this."""


class Rows(dict[int, Row]):
    """A row is unpacked when its state is first reached."""

    def __init__(self, registry: Registry) -> None:
        super().__init__()
        self.starts: dict[str, tuple[int, int]] = {}
        self.forms: dict[str, str] = {}
        """These two are those of all tables so far; see Table."""
        self._registry = registry
        self._tables: list[tuple[Table, dict[int, Action]]] = []
        self._joints: dict[str, Row] = {key: {} for key in JOINTS}
        self._unlinked = set(registry.names) - set(registry.core)
        self._add(load_table(registry))

    def link(self, dialect: str) -> None:
        """Make sure that the syntax of this dialect, if there is one, can be read."""
        if dialect in self._unlinked:
            self._add(load_table(self._registry, dialect))
            self._unlinked.discard(dialect)

    def form(self, op_name: str) -> str | None:
        """The terminal that selects the rule of an op's custom form."""
        if op_name not in self.forms and "." in op_name:
            self.link(op_name.partition(".")[0])
        return self.forms.get(op_name)

    def _add(self, table: Table) -> None:
        base = len(self._tables) * _STRIDE
        self._tables.append((table, {}))
        for name, (first, final) in table.starts.items():
            self.starts.setdefault(name, (base + first, base + final))
        self.forms.update(table.forms)
        for key, moves in table.joints.items():
            self._joints[key].update({symbol: base + target for symbol, target in moves.items()})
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
                actions[target] = base + target if target >= 0 else reduction_of(table.productions[~target])
        row = self[state] = {key: actions[target] for key, target in packed.items()}
        self._join(row)
        return row

    def first(self, start: str) -> Row:
        return self[self.starts[start][0]]


@functools.lru_cache(maxsize=8)
def rows_for(registry: Registry) -> Rows:
    return Rows(registry)
