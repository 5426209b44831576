"""Runs Lark's LALR driver on the cached table. All use of Lark's semi-private parser state is here."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from operator import attrgetter, itemgetter
from types import SimpleNamespace
from typing import Any, Final

from lark.exceptions import UnexpectedToken as UnexpectedToken
from lark.parsers.lalr_analysis import Shift as Shift
from lark.parsers.lalr_parser_state import ParseConf, ParserState

from pyopt.syntax.rows import Row as Row
from pyopt.syntax.rows import Rows, Rule
from pyopt.syntax.table import Child

END: Final = "$END"
"""Ends a start rule."""

Reducer = Callable[[list[Any]], Any]


class Token:
    """One is reused for a whole parse, since only its value goes onto the stack."""

    __slots__ = ("type", "value")
    type: str
    value: Any


class Driver:
    """Starts parses whose `-> action`s are the methods of `readers`."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self._callbacks = _Callbacks()
        self.readers = self._callbacks.readers = [_ListActions]
        self._setups: dict[str, ParseConf[int]] = {}
        self._learn_terminals()

    def link(self, dialect: str) -> None:
        """Add the forms and start rules of a dialect that has a table of its own."""
        if self.rows.link(dialect):
            self._learn_terminals()

    def form(self, op_name: str) -> str | None:
        """The terminal that selects the rule of an op's custom form."""
        if op_name not in self.rows.forms and "." in op_name:
            self.link(op_name.partition(".")[0])
        return self.rows.forms.get(op_name)

    def _learn_terminals(self) -> None:
        self._callbacks.update(dict.fromkeys(self.rows.terminals, attrgetter("value")))

    def start(self, rule: str) -> Parser:
        if rule not in self._setups:
            first, final = self.rows.starts[rule]
            table: Any = SimpleNamespace(states=self.rows, start_states={rule: first}, end_states={rule: final})
            self._setups[rule] = ParseConf[int](table, self._callbacks, rule)
        return Parser(self._setups[rule], None)  # type: ignore[arg-type]


class Parser(ParserState[int]):
    __slots__ = ()
    feed_token: Callable[..., Any]

    def accepts(self, kind: str) -> bool:
        """Whether a token of this kind can come next. A row alone may claim too much, as LALR merges lookaheads."""
        rows, stack = self.parse_conf.states, self.state_stack
        depth, state = len(stack), stack[-1]
        pushed: list[int] = []
        while state != self.parse_conf.end_state:
            entry = rows[state].get(kind)
            if entry is None or entry[0] is Shift:
                return entry is not None
            kept = len(pushed) - len(entry[1].expansion)
            del pushed[max(kept, 0) :]
            depth += min(kept, 0)
            state = rows[pushed[-1] if pushed else stack[depth - 1]][entry[1].origin.name][1]
            pushed.append(state)
        return True

    def choose(self, row: Row, kinds: Sequence[str]) -> str | None:
        """The first of `kinds` that can come next. The last one that the row has is taken on trust."""
        chosen = None
        for kind in kinds:
            if kind in row:
                if chosen is not None and self.accepts(chosen):
                    break
                chosen = kind
        return chosen

    def expected(self) -> list[str]:
        row = self.parse_conf.states[self.state_stack[-1]]
        return [kind for kind in row if not kind.startswith(" ") and self.accepts(kind)]


class _ListActions:
    @staticmethod
    def items(*children: Any) -> list[Any]:
        """The children of `[x ("," x)*]`, without the None that stands for no x."""
        return [] if children[0] is None else list(children)

    @staticmethod
    def extend(items: list[Any], item: Any) -> list[Any]:
        items.append(item)
        return items


class _Callbacks(dict[Any, Any]):
    """What the driver calls for each terminal and each rule. A rule's is put together when it is first reduced."""

    readers: list[object]

    def __missing__(self, rule: Rule) -> Reducer:
        reducer = self[rule] = self._reducer(rule)
        return reducer

    def _reducer(self, rule: Rule) -> Reducer:
        children = rule.children
        if rule.action == "nothing" or (rule.is_inlined and not rule.action and not children):
            return lambda symbols: None
        is_plain = all(isinstance(child, int) and child >= 0 for child in children)
        if is_plain and len(children) == 1 and (rule.action == "only" or (rule.is_inlined and not rule.action)):
            return itemgetter(children[0])
        gather: Reducer = functools.partial(_gather, children)
        if is_plain and len(children) == len(rule.expansion):
            gather = list
        if rule.action is None:
            return (lambda symbols: _inlined(gather(symbols))) if rule.is_inlined else gather
        name = rule.action
        action = next(getattr(reader, name) for reader in self.readers if hasattr(reader, name))
        if gather is list:
            return lambda symbols: action(*symbols)
        if is_plain and len(children) == 1:
            pick = itemgetter(children[0])
            return lambda symbols: action(pick(symbols))
        if not children:
            return lambda symbols: action()
        if is_plain:
            gather = itemgetter(*children)
        return lambda symbols: action(*gather(symbols))


def _gather(children: tuple[Child, ...], symbols: list[Any]) -> list[Any]:
    gathered: list[Any] = []
    for child in children:
        if not isinstance(child, int):
            gathered.append(child)
        elif child >= 0:
            gathered.append(symbols[child])
        elif gathered:
            gathered += symbols[~child]
        else:
            gathered = symbols[~child]  # Taking the list over keeps a left-recursive rule linear.
    return gathered


def _inlined(children: list[Any]) -> Any:
    return children if len(children) > 1 else children[0] if children else None
