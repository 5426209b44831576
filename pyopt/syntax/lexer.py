"""Turns text into tokens and feeds them to the parser, whose state says which kind of token is wanted.

grammar/README.md lists the terminals. A whole type or attribute is a single token, which is made by a parse of its own.

One regular expression cuts the text into lexemes, such as `,` or `%a` or `tensor<4xf32>`. A lexeme is fed as the token
that it was the last time, and the parser takes it wherever no other reading is possible. Anywhere else, and for a
lexeme that is new, `Lexer._scan` weighs every kind of token that could start at that place.
"""

from __future__ import annotations

import re
from typing import Any, Final

from pyopt.ir.diagnostics import DiagnosticError, Invalid
from pyopt.ir.limits import MAX_NESTING
from pyopt.ir.locations import Location, Source
from pyopt.syntax import tokens
from pyopt.syntax.draft import LocationAlias, Name
from pyopt.syntax.error_messages import unexpected
from pyopt.syntax.lalr import END, Actions, Guess, Parser, guess
from pyopt.syntax.op_starts import OpStarts
from pyopt.syntax.rows import Rows
from pyopt.syntax.terminals import CONDITIONS, LEXEME, OP_START, SHORTEST_TOKEN, WHOLE, candidates
from pyopt.syntax.text_memo import TextMemo
from pyopt.syntax.tokens import SUFFIX, HexString, pattern
from pyopt.syntax.type_reader import scalar_type

_LOCATION_ALIAS: Final = rf"loc\(\s*(#{SUFFIX})\s*\)"
_LONGEST_REMEMBERED_INTEGER: Final = 6

# The groups of LEXEME. A match is told by its last group.
_TEXT, _RESULT_NAME, _OP_NAME, _VALUE, _TYPED_VALUE = range(1, 6)

_AS_OP_START: Final = guess(OP_START, (OP_START, "$VALUE", END))
_AS_VALUE: Final = guess("$VALUE", (OP_START, "$VALUE", END))
_AS_TYPED_VALUE: Final = guess("$VALUE", ("$VALUE", END))
_NEW_LEXEME: Final = guess(END, ()), None

_new_tuple: Final = tuple.__new__
"""Makes a named tuple in half the time that its own constructor takes."""


class Lexer:
    def __init__(self, source: Source, end: int, rows: Rows, op_starts: OpStarts) -> None:
        self.source = source
        self.text = source.text
        self.end = end
        self.rows = rows
        self.actions = Actions()
        self.consumed = 0
        """In an action, the end of the text that was reduced."""
        self.deepest = 0
        """The deepest nesting of types and attributes since it was last reset."""
        self._depth = 0
        self._op_starts = op_starts
        self._lexemes = TextMemo("lexeme")
        self._wholes = {kind: TextMemo(kind) for kind in WHOLE}

    def parse(self, rule: str, at: int) -> tuple[Any, int]:
        """The value of the longest text from `at` that fits a start rule, and where that text ends."""
        rows, op_token = self.rows, self._op_starts.token
        parser = Parser(rows, self.actions, rule)
        states, values, row = parser.states, parser.values, parser.states[-1]
        shared, own = self._lexemes.shared, self._lexemes.own
        token: Guess
        value: Any
        while True:
            # Most of the time of a run is spent in this loop, which is why it shifts without a call to the parser.
            for found in LEXEME.finditer(self.text, at, self.end):
                group = found.lastindex
                if group == _TEXT:
                    lexeme = found[_TEXT]
                    token, value = shared.get(lexeme) or own.get(lexeme, _NEW_LEXEME)
                elif group == _OP_NAME:
                    token = _AS_OP_START
                    value = ((_new_tuple(Name, (found[_RESULT_NAME], found.start(_RESULT_NAME))), 1),)
                else:
                    token = _AS_VALUE if group == _VALUE else _AS_TYPED_VALUE
                    value = _new_tuple(Name, (found[_VALUE], found.start(_VALUE)))
                state = row.get(token)
                if type(state) is not int:
                    self.consumed = found.start()
                    state = parser.reduce(token)
                    if state is None:
                        after = self._feed_by_scanning(parser, found)
                        if after is None:
                            return values[-1], found.start()
                        row = states[-1]
                        if after == found.end():
                            continue
                        at = after
                        break
                row = rows[state]
                states.append(row)
                values.append(value)
                if token.kind is OP_START:
                    kind, value = op_token(found[group], found.start(group), value)  # type: ignore[index,arg-type]
                    row = rows[row[kind]]
                    states.append(row)
                    values.append(value)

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
        if extent is not None and (known := self._wholes[kind].get(extent[0])) is not None:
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

    def _feed_by_scanning(self, parser: Parser, lexeme: re.Match[str]) -> int | None:
        """Feed the token that starts where `lexeme` does. Gives where it ends, or None if the start rule has ended."""
        found = SHORTEST_TOKEN.match(self.text, lexeme.start(), self.end)
        assert found is not None
        shortest, start = found[1], found.start(1)
        kinds = candidates(shortest, self.rows)
        kind = self._scan(parser, kinds, start)
        value, after = (None, found.end()) if kind == shortest else self._read(kind, shortest, start)
        state = parser.reduce(kind)
        if state is None:
            if kind is END and parser.is_finished:
                return None
            if shortest.endswith('"'):
                tokens.string_end(self.source, found.end() - 1, self.end)  # A missing quote is the better error.
            raise unexpected(self.source, parser.expected(), lexeme.start(), start, self.end)
        parser.shift(state, value)
        if kind is OP_START:
            # Only now is the op before finished, and with it any regions that it closes, which a name may depend on.
            name, offset, results = self._op_starts.split(start)
            form, op_start = self._op_starts.token(name, offset, results)
            parser.shift(parser.states[-1][form], op_start)
            value, after = results, offset + len(name)
        if lexeme.lastindex == _TEXT and after == lexeme.end() and _is_always_the_same(kind, lexeme[_TEXT]):
            self._lexemes.put(lexeme[_TEXT], (guess(kind, _rivals_of_brace(kind) + kinds), value))
        return after

    def _scan(self, parser: Parser, kinds: tuple[str, ...], start: int) -> str:
        """Which of `kinds` the token at `start` is."""
        row, fitting = parser.states[-1], []
        for kind in kinds:
            if kind in row and (kind not in CONDITIONS or pattern(CONDITIONS[kind]).match(self.text, start, self.end)):
                fitting.append(kind)
        if len(fitting) == 1:
            return fitting[0]
        if fitting[:2] == ["{", "$DICTIONARY"] and tokens.starts_dictionary(self.source, start, self.end):
            return "$DICTIONARY"
        return parser.choose(fitting)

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
            case "$SHAPE" | "$NUMBER_ROW" | "$ATTRIBUTE_ALIAS" | "$TYPE_ALIAS":
                found = pattern(CONDITIONS[kind]).match(text, start, end)
                assert found is not None
                if kind == "$NUMBER_ROW":
                    return [float(item) if "." in item else int(item) for item in found[1].split(",")], found.end()
                return found[0] if kind == "$SHAPE" else Name(shortest, start), found.end()
            case "-":
                return None, start + 1
        return None, after


def _is_always_the_same(kind: str, lexeme: str) -> bool:
    """Whether a lexeme that was a token of this kind has the same value and extent wherever it is that kind."""
    if kind == "$ATTRIBUTE":
        # Most attributes can be continued, as `1` is by ` : i32`. A dictionary and an alias cannot.
        return lexeme[0] == "{" or (lexeme[0] == "#" and "." not in lexeme)
    if kind == "$INTEGER":
        return len(lexeme) <= _LONGEST_REMEMBERED_INTEGER
    return kind in (lexeme, OP_START, "$TYPE", "$DICTIONARY")


def _rivals_of_brace(kind: str) -> tuple[str, ...]:
    """`_scan` may prefer a dictionary to a brace, though that comes first among the candidates."""
    return ("$DICTIONARY",) if kind == "{" else ()
