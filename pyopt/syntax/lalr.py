"""What the parser's loop needs to know of the LALR tables: what to do with a token, and which tokens can come next."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Final

from pyopt.syntax.reductions import Reduction
from pyopt.syntax.rows import Action, Row, Rows

END: Final = "$END"
"""Ends a start rule."""
OP_START: Final = "$OP_START"


class Token:
    """A `kind` of token. Unless it `is_certain`, the same text could be any of the `candidates`, best first."""

    __slots__ = ("candidates", "is_certain", "is_plain", "kind")

    def __init__(self, kind: str, candidates: Sequence[str] | None) -> None:
        self.kind = kind
        self.is_certain = candidates is None
        self.candidates = (kind,) if candidates is None else candidates
        self.is_plain = not self.is_certain and kind not in (OP_START, "$WORD", "$BLOCK")
        """Whether there is nothing left to do for it once it is shifted."""

    def action_in(self, row: Row, rows: Rows) -> Row | Reduction | None:
        """The row to shift it into, or the reduction to make. None if it does not fit, or might be another kind."""
        possible = [kind for kind in self.candidates if kind in row]
        if not possible:
            return None
        action: Action = row[possible[0]]
        if isinstance(action, int):
            return rows[action] if possible[0] == self.kind else None
        # It is safe to reduce before the kind is known, if every kind would.
        return action if all(row[kind] is action for kind in possible) else None


@functools.cache
def token(kind: str, candidates: tuple[str, ...] | None = None) -> Token:
    """Rows remember their action for each Token, so there must be one object for equal ones."""
    return Token(kind, candidates)


def accepts(rows: Rows, stack: Sequence[Row], kind: str) -> bool:
    """Whether a token of this kind can come next. A row alone may claim too much, as LALR merges lookaheads."""
    depth, row = len(stack), stack[-1]
    pushed: list[Row] = []
    while type(action := row.get(kind)) is tuple:
        length, rule, _, _ = action
        kept = len(pushed) - length
        del pushed[max(kept, 0) :]
        depth += min(kept, 0)
        row = rows[(pushed[-1] if pushed else stack[depth - 1])[rule.key]]
        pushed.append(row)
    return action is not None


def choose(rows: Rows, stack: Sequence[Row], kinds: Sequence[str]) -> str:
    """The first of `kinds` that can come next. The last is taken on trust, and END stands in for none."""
    for kind in kinds[:-1]:
        if accepts(rows, stack, kind):
            return kind
    return kinds[-1] if kinds else END


def expected(rows: Rows, stack: Sequence[Row]) -> list[str]:
    terminals = [key for key in list(stack[-1]) if isinstance(key, str) and not key.startswith(" ")]
    return [kind for kind in terminals if accepts(rows, stack, kind)]
