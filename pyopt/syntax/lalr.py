"""Runs the LALR tables that Lark has built: the two stacks of one parse, and its shifts and reductions.

Lark's own driver is not used, since importing Lark takes a quarter of a short run, and since the lexer must be able to
ask which tokens can come next.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, Final

from pyopt.syntax.rows import Action, Row, Rows

END: Final = "$END"
"""Ends a start rule."""


class Guess:
    """A token that is probably of one `kind`, though the same text could be any of the `candidates`, best first.

    It can be fed to the parser like a kind. The parser takes it in those states where the guess cannot be wrong.
    """

    __slots__ = ("candidates", "kind")

    def __init__(self, kind: str, candidates: Sequence[str]) -> None:
        self.kind = kind
        self.candidates = candidates

    def action_in(self, row: Row) -> Action | None:
        """What the state does with this token, or None if that takes a closer look at the text or the stack."""
        possible = [kind for kind in self.candidates if kind in row]
        if not possible:
            return None
        action = row[possible[0]]
        if isinstance(action, int):
            return action if possible[0] == self.kind else None
        # It is safe to reduce before the kind is known, if every kind would.
        return action if all(row[kind] is action for kind in possible) else None


guess: Final = functools.lru_cache(maxsize=None)(Guess)
"""Rows remember their action for each Guess, so there must be one object for equal ones."""


class Actions(dict[str, Callable[..., Any]]):
    """For each `-> name` in the grammar, the method of that name of one of the `readers`."""

    readers: Sequence[object] = ()

    def __missing__(self, name: str) -> Callable[..., Any]:
        self[name] = next(getattr(reader, name) for reader in self.readers if hasattr(reader, name))
        return self[name]


class Parser:
    """One parse of a start rule."""

    __slots__ = ("_actions", "_final", "_rows", "states", "values")

    def __init__(self, rows: Rows, actions: Actions, rule: str) -> None:
        first, self._final = rows.starts[rule]
        self._rows = rows
        self._actions = actions
        self.states: list[Row] = [rows[first]]
        self.values: list[Any] = []

    @property
    def is_finished(self) -> bool:
        return self.states[-1] is self._rows[self._final]

    def reduce(self, lookahead: str | Guess) -> int | None:
        """Make every reduction that this token calls for. Gives the state to shift it into, if there is one."""
        rows, states, values = self._rows, self.states, self.values
        row = states[-1]
        while True:
            action = row.get(lookahead)
            if type(action) is not tuple:
                if action is None and type(lookahead) is Guess and lookahead not in row:
                    row[lookahead] = lookahead.action_in(row)
                    continue
                return action
            length, rule, pick, name = action
            value = pick(values) if name is None else self._actions[name](*pick(values))
            if length == 1:
                row = states[-1] = rows[states[-2][rule]]
                values[-1] = value
                continue
            if length:
                del states[-length:], values[-length:]
            row = rows[states[-1][rule]]
            states.append(row)
            values.append(value)

    def shift(self, state: int, value: Any) -> None:
        self.states.append(self._rows[state])
        self.values.append(value)

    def accepts(self, kind: str) -> bool:
        """Whether a token of this kind can come next. A row alone may claim too much, as LALR merges lookaheads."""
        rows, stack = self._rows, self.states
        depth, row = len(stack), stack[-1]
        pushed: list[Row] = []
        while type(action := row.get(kind)) is tuple:
            length, rule, _, _ = action
            kept = len(pushed) - length
            del pushed[max(kept, 0) :]
            depth += min(kept, 0)
            row = rows[(pushed[-1] if pushed else stack[depth - 1])[rule]]
            pushed.append(row)
        return action is not None or (kind == END and row is rows[self._final])

    def choose(self, kinds: Sequence[str]) -> str:
        """The first of `kinds` that can come next. The last is taken on trust, and END stands in for none."""
        for kind in kinds[:-1]:
            if self.accepts(kind):
                return kind
        return kinds[-1] if kinds else END

    def expected(self) -> list[str]:
        terminals = [key for key in list(self.states[-1]) if isinstance(key, str) and not key.startswith(" ")]
        return [kind for kind in terminals if self.accepts(kind)]
