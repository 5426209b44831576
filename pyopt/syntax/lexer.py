"""The parser's loop, which cuts the text into tokens and runs Lark's LALR tables over them.

grammar/README.md lists the terminals. Which one a text is depends on the parser's state, so the lexer and the driver of
the tables are one loop. A whole type or attribute is a single token, which is made by a parse of its own.

One regular expression cuts the text into lexemes, such as `,` or `%a` or `tensor<4xf32>`. A lexeme is taken for the
token that it was the last time, wherever the state allows no other reading. Anywhere else, and for a lexeme that is
new, `Lexer._scan` weighs every kind of token that could start at that place.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any, Final

from pyopt.ir.diagnostics import DiagnosticError, Invalid
from pyopt.ir.limits import MAX_NESTING
from pyopt.ir.locations import Location, Source
from pyopt.syntax import tokens
from pyopt.syntax.draft import LocationAlias, Name
from pyopt.syntax.error_messages import unexpected
from pyopt.syntax.lalr import END, OP_START, Token, choose, expected, token
from pyopt.syntax.op_starts import OpStarts
from pyopt.syntax.rows import Row, Rows
from pyopt.syntax.terminals import CONDITIONS, LEXEME, SHORTEST_TOKEN, WHOLE, candidates
from pyopt.syntax.text_memo import TextMemo
from pyopt.syntax.tokens import SUFFIX, HexString, pattern
from pyopt.syntax.type_reader import scalar_type

_LOCATION_ALIAS: Final = rf"loc\(\s*(#{SUFFIX})\s*\)"

_AS_OP_START: Final = token(OP_START, (OP_START, "$VALUE", END))
_AS_VALUE: Final = token("$VALUE", (OP_START, "$VALUE", END))
_AS_TYPED_VALUE: Final = token("$VALUE", ("$VALUE", END))
_NEW_LEXEME: Final = token(END, ())

_new_tuple: Final = tuple.__new__
"""Makes a named tuple in half the time that its own constructor takes."""


class Lexer:
    def __init__(self, source: Source, end: int, rows: Rows, op_starts: OpStarts) -> None:
        self.source = source
        self.text = source.text
        self.end = end
        self.rows = rows
        self.readers: Sequence[object] = ()
        """Each `-> name` in the grammar calls the method of that name of one of these."""
        self.consumed = 0
        """In an action, the end of the text that was reduced."""
        self.deepest = 0
        """The deepest nesting of types and attributes since it was last reset."""
        self._depth = 0
        self._actions: dict[str, Callable[..., Any]] = {}
        self._op_starts = op_starts
        self._lexemes = TextMemo("lexeme")
        self._wholes = {kind: TextMemo(kind) for kind in WHOLE}

    def parse(self, rule: str, at: int) -> tuple[Any, int]:
        """The value of the longest text from `at` that fits a start rule, and where that text ends."""
        rows, actions, op_form = self.rows, self._actions, self._op_starts.form
        known = self._lexemes.known
        first, final = rows.starts[rule]
        row = rows[first]
        states: list[Row] = [row]
        values: list[Any] = [None]
        ahead: Token
        value: Any
        # Most of the time of a run is spent here, so the usual path calls no Python function but the grammar's actions.
        while True:
            for found in LEXEME.finditer(self.text, at, self.end):
                if (lexeme := found[1]) is not None:
                    try:
                        ahead, value = known[lexeme]
                    except KeyError:
                        ahead = _NEW_LEXEME
                elif (group := found.lastindex) == 3:
                    ahead, value = _AS_OP_START, ((_new_tuple(Name, (found[2], found.start(2))), 1),)
                else:
                    ahead = _AS_VALUE if group == 4 else _AS_TYPED_VALUE
                    value = _new_tuple(Name, (found[4], found.start(4)))

                while True:
                    try:
                        action = row[ahead]
                    except KeyError:
                        action = row[ahead] = ahead.action_in(row, rows)
                    if type(action) is dict:
                        break
                    if action is not None:
                        length, reduced, pick, name = action
                        if name is None:
                            made = pick(values)
                        else:
                            self.consumed = found.start()
                            made = (actions.get(name) or self._action(name))(*pick(values))
                        # What was made takes the place of the production's first symbol.
                        if length > 1:
                            del states[1 - length :], values[1 - length :]
                        elif not length:
                            states.append(row)
                            values.append(None)
                        try:
                            row = states[-1] = states[-2][reduced]
                        except KeyError:
                            row = states[-1] = states[-2][reduced] = rows[states[-2][reduced.key]]
                        values[-1] = made
                    elif row is rows[final]:
                        return values[-1], found.start()
                    elif ahead.is_certain:
                        raise self._unexpected(states, found.start())
                    else:
                        ahead, value, at = self._scan(states, found)
                row = action
                states.append(row)
                values.append(value)

                if ahead.is_plain:
                    continue
                if ahead.kind is OP_START:
                    # Only now is the op before finished, with any regions that it closes, which a name may depend on.
                    if ahead.is_certain:
                        form, value = op_form(*value)
                    elif lexeme is None:
                        form, value = op_form(found[3], found.start(3), value)
                    else:
                        form, value = op_form(lexeme, found.start(1), value)
                    row = row.get(form) or row.setdefault(form, rows[row[form.kind]])
                    states.append(row)
                    values.append(value)
                elif not ahead.is_certain:
                    values[-1] = _new_tuple(Name, (lexeme, found.start(1)))
                if ahead.is_certain and at != found.end():
                    break

    def _action(self, name: str) -> Callable[..., Any]:
        self._actions[name] = next(getattr(reader, name) for reader in self.readers if hasattr(reader, name))
        return self._actions[name]

    def _unexpected(self, states: list[Row], at: int) -> DiagnosticError:
        found = SHORTEST_TOKEN.match(self.text, at, self.end)
        assert found is not None
        if found[1].endswith('"'):
            tokens.string_end(self.source, found.end() - 1, self.end)  # A missing quote is the better error.
        return unexpected(self.source, expected(self.rows, states), at, found.start(1), self.end)

    def parse_until(self, rule: str, at: int, end: int) -> tuple[Any, int]:
        """Like `parse`, but for an action to call, and it reads no further than `end`."""
        kept = self.consumed, self.end
        self.end = end
        found = self.parse(rule, at)
        self.consumed, self.end = kept
        return found

    def whole(self, kind: str, at: int) -> tuple[Any, int]:
        """The TYPE, ATTRIBUTE, DICTIONARY or LOCATION at `at`, and where it ends."""
        rule, usual_extent = WHOLE[kind]
        extent = pattern(usual_extent).match(self.text, at, self.end)
        if extent is not None and (known := self._wholes[kind].known.get(extent[0])) is not None:
            return known, extent.end()
        consumed, self._depth = self.consumed, self._depth + 1
        self.deepest = max(self.deepest, self._depth)
        try:
            if self._depth > MAX_NESTING:
                raise Invalid(f"types and attributes may be nested {MAX_NESTING} deep at most")
            value, after = self.parse(rule, at)
        except Invalid as fault:
            raise DiagnosticError(fault.at or Location(self.source, at), fault.message, *fault.notes) from None
        self.consumed, self._depth = consumed, self._depth - 1
        if extent is not None and extent.end() == after:
            self._wholes[kind].put(extent[0], value)
        return value, after

    def _scan(self, states: list[Row], lexeme: re.Match[str]) -> tuple[Token, Any, int]:
        """The token that starts where `lexeme` does, its value, and where it ends."""
        found = SHORTEST_TOKEN.match(self.text, lexeme.start(), self.end)
        assert found is not None
        shortest, start = found[1], found.start(1)
        kinds = candidates(shortest, self.rows)
        kind = self._choose(states, kinds, start)
        value, after = (None, found.end()) if kind == shortest else self._read(kind, shortest, start)
        if lexeme[1] is not None and after == lexeme.end() and _is_always_the_same(kind, lexeme[1]):
            # A dictionary may win over a brace, though that comes first among the candidates.
            rivals = ("$DICTIONARY", *kinds) if kind == "{" else kinds
            self._lexemes.put(lexeme[1], (token(kind, rivals), () if kind is OP_START else value))
        return token(kind), value, after

    def _choose(self, states: list[Row], kinds: tuple[str, ...], start: int) -> str:
        row, fitting = states[-1], []
        for kind in kinds:
            if kind in row and (kind not in CONDITIONS or pattern(CONDITIONS[kind]).match(self.text, start, self.end)):
                fitting.append(kind)
        if len(fitting) == 1:
            return fitting[0]
        if fitting[:2] == ["{", "$DICTIONARY"] and tokens.starts_dictionary(self.source, start, self.end):
            return "$DICTIONARY"
        return choose(self.rows, states, fitting)

    def _read(self, kind: str, shortest: str, start: int) -> tuple[Any, int]:
        """The value of a token of this kind, and where it ends."""
        text, end, after = self.text, self.end, start + len(shortest)
        if kind in WHOLE:
            if kind == "$LOCATION" and (alias := pattern(_LOCATION_ALIAS).match(text, start, end)):
                return LocationAlias(Name(alias[1], alias.start(1))), alias.end()
            return self.whole(kind, start)
        match kind:
            case "$WORD" | "$VALUE" | "$BLOCK" | "$ATTRIBUTE_NAME" | "$TYPE_NAME":
                return Name(shortest, start), after
            case "$OP_START":
                name, offset, _ = written = self._op_starts.split(start)
                return written, offset + len(name)
            case "$INTEGER" | "$FLOAT":
                return tokens.read_number(shortest, self.source, start), after
            case "$SCALAR_TYPE":
                return scalar_type(shortest), after
            case "$SYMBOL" if not shortest.endswith('"'):
                return shortest[1:], after
            case "$STRING" | "$SYMBOL" | "$HEX_STRING":
                closing = tokens.string_end(self.source, after - 1, end)
                if kind == "$HEX_STRING":
                    return HexString(text[after + len("0x") : closing]), closing + 1
                return tokens.read_string(self.source, after - 1, closing), closing + 1
            case "$DIALECT_ATTRIBUTE" | "$DIALECT_TYPE":
                after = tokens.body_end(self.source, after, end) if text.startswith("<", after, end) else after
                return Name(text[start:after], start), after
            case "$SHAPE" | "$NUMBER_ROW" | "$INTEGER_LIST" | "$ATTRIBUTE_ALIAS" | "$TYPE_ALIAS":
                found = pattern(CONDITIONS[kind]).match(text, start, end)
                assert found is not None
                if shortest == "[" and kind != "$SHAPE":
                    items = found[0][1:-1].split(",")
                    return [float(item) if "." in item else int(item) for item in items], found.end()
                return found[0] if kind == "$SHAPE" else Name(shortest, start), found.end()
            case "-":
                return None, start + 1
        return None, after


def _is_always_the_same(kind: str, lexeme: str) -> bool:
    """Whether a lexeme that was a token of this kind means the same, and ends with it, wherever it is that kind."""
    if kind == "$ATTRIBUTE":
        # Many attributes can be continued, as `1` is by ` : i32`. An alias cannot, and LEXEME has seen to the others.
        return lexeme[-1] in '>}"' or (lexeme[0] == "#" and "." not in lexeme)
    return kind in (lexeme, OP_START, "$WORD", "$BLOCK", "$INTEGER", "$INTEGER_LIST", "$TYPE", "$DICTIONARY")
