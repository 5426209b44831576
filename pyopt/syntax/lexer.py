"""Turns text into tokens and feeds them to the parser, whose state says which kind of token is wanted.

grammar/README.md lists the terminals. Whole types and attributes are single tokens, made by a parse of their own and
remembered by their text.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, Final, Protocol

from pyopt.ir.diagnostics import DiagnosticError, Invalid
from pyopt.ir.limits import MAX_NESTING
from pyopt.ir.locations import Location, Source
from pyopt.ir.types import Type
from pyopt.syntax import composite_tokens, tokens
from pyopt.syntax.draft import Argument, LocationAlias, Name
from pyopt.syntax.error_messages import unexpected
from pyopt.syntax.lalr import END, Driver, Parser, Row, Shift, Token, UnexpectedToken
from pyopt.syntax.tokens import NUMBER, RESULT, SPACE, SUFFIX, VALUE, WORD, HexString, SymbolName, pattern
from pyopt.syntax.type_reader import scalar_type

_TOKEN: Final = pattern(
    rf"{SPACE}(?:(->|::|#-}}|[])}}<>,:=+])|({VALUE})|({WORD})|({NUMBER})|([#!]{SUFFIX})|(\^{SUFFIX})"
    rf'|(@{WORD}|@?")|({{-#|.|\Z))'
)
_PUNCTUATION, _VALUE = 1, 2
RESULTS: Final = pattern(rf"{RESULT}(?:,{SPACE}{RESULT})*+={SPACE}(?=[A-Za-z_\"])")
_NEXT_CHARACTER: Final = pattern(rf"{SPACE}(.?)")
_SHAPE: Final = pattern(rf"(?:(?:\d++|[?*]|\[{SPACE}\d++{SPACE}\]){SPACE}x{SPACE})++")
_ROW_OF_NUMBERS: Final = r"\[[-+\d\s.,eE]++\]"
_ENTRY: Final = pattern(rf'{{{SPACE}(?:{WORD}|"[^"\n]*+"){SPACE}[=,]')
_LOCATION_ALIAS: Final = pattern(rf"loc\(\s*(#{SUFFIX})\s*\)")

# Guesses at where a type or an attribute ends. A wrong guess is harmless, since a text is remembered only after it was
# parsed whole. But a guess must not match where the text that follows could extend it.
_ANGLED = r'<(?:[^<>"-]++|->?|<[^<>"]*+>)*+>'
_TYPE_GUESS = rf"(?:\([^()]*+\) -> )?(?:\([^()]*+\)(?!{SPACE}->)|!?[\w$.-]++(?:{_ANGLED}|(?!<)))"
_DICTIONARY_GUESS = r'\{(?:[^{}"]++|"[^"]{0,200}+"|\{[^{}"]*+\})*+\}'
_ATTRIBUTE_GUESS = rf'(?:\[[^]["]*+\]|"[^"]{{0,200}}+"|#?[\w$.+-]++(?:{_ANGLED}|(?!<)))(?: : \w++(?!<))?(?!{SPACE}:)'
_WHOLE: Final[dict[str, tuple[str, str]]] = {
    "$TYPE": ("type", _TYPE_GUESS),
    "$ATTRIBUTE": ("attribute", _ATTRIBUTE_GUESS),
    "$DICTIONARY": ("dictionary", _DICTIONARY_GUESS),
    "$LOCATION": ("trailing_location", r"loc\([^()]*+\)"),
}

_OP_START: Final = "$OP_START"
_VARIABLE_KINDS: Final = ("$TYPE", "$SYMBOL")
_TYPE_KINDS: Final = ("$TYPE", "$ATTRIBUTE")
_MAYBE_MORE: Final = ("[", "{")
"""Literals that may start a longer token, even where the parser would shift them."""
_MARK_KINDS: Final = {
    "(": ("(", *_TYPE_KINDS, END),
    "[": ("[", "$ATTRIBUTE", END),
    "{": ("{", "$DICTIONARY", "$ATTRIBUTE", END),
    "-": ("-", "$ATTRIBUTE", END),
    "": ("$END_OF_FILE", END),
}


class Statements(Protocol):
    """See `pyopt.syntax.statements`, which needs the lexer in turn."""

    def feed_op(self, parser: Parser, start: int) -> int: ...

    def usual_arguments(self, at: int) -> tuple[list[Argument], int] | None: ...


class Lexer:
    statements: Statements

    def __init__(self, source: Source, end: int, driver: Driver) -> None:
        self.source = source
        self.text = source.text
        self.end = end
        self.token = Token()
        self.consumed = 0
        """Where the token before the lookahead ends: in an action, the end of the text that was reduced."""
        self.variable_tokens: list[int] = []
        """The offset of each VALUE, TYPE and SYMBOL token outside of other tokens, since this was last cleared."""
        self.deepest = 0
        """The deepest nesting of types and attributes since it was last reset."""
        self._depth = 0
        self._driver = driver
        self._remembered: dict[str, tuple[Callable[..., re.Match[str] | None], dict[str, Any]]] = {}
        self._spelled: dict[str, Type] = {}
        self._word_kinds: dict[str, tuple[str, ...]] = {}
        self._scanners = (self._word, self._number, self._sigil_name, self._block, self._string, self._mark)

    def parse(self, rule: str, at: int) -> tuple[Any, int]:
        """The value of the longest text from `at` that fits a start rule, and where that text ends."""
        parser, token, text, end = self._driver.start(rule), self.token, self.text, self.end
        rows, states, feed, match = self._driver.rows, parser.state_stack, parser.feed_token, _TOKEN.match
        try:
            while True:
                found = match(text, at, end)
                assert found is not None and found.lastindex is not None
                group, row = found.lastindex, rows[states[-1]]
                self.consumed = at
                after: int | None = found.end()
                if group == _PUNCTUATION:
                    token.type = found[group]
                    if END in row and not parser.accepts(token.type):
                        token.type = END
                elif group == _VALUE:
                    after = self._value(parser, row, found[group], found.start(group))
                elif found[group] in row and found[group] not in _MAYBE_MORE and row[found[group]][0] is Shift:
                    token.type = found[group]
                else:
                    after = self._scanners[group - _VALUE - 1](parser, row, found[group], found.start(group))
                if after is None:  # The scanner has fed its tokens itself.
                    at = self.consumed
                elif token.type is END:
                    return feed(token, True), at
                else:
                    feed(token)
                    at = after
        except UnexpectedToken:
            assert found is not None
            raise unexpected(self.source, parser.expected(), at, found.start(group), end) from None

    def whole(self, kind: str, at: int) -> tuple[Any, int]:
        """The TYPE, ATTRIBUTE, DICTIONARY or LOCATION at `at`, and where it ends."""
        if kind not in self._remembered:
            self._remembered[kind] = pattern(_WHOLE[kind][1]).match, {}
        guess_at, remembered = self._remembered[kind]
        guess = guess_at(self.text, at, self.end)
        if guess is not None:
            known = remembered.get(guess[0])
            if known is None and kind == "$TYPE" and ") -> " in guess[0]:
                known = remembered[guess[0]] = composite_tokens.function_type(guess[0], remembered)
            if known is not None:
                return known, guess.end()
        consumed, self._depth = self.consumed, self._depth + 1
        self.deepest = max(self.deepest, self._depth)
        try:
            if self._depth > MAX_NESTING:
                raise Invalid(f"types and attributes may be nested {MAX_NESTING} deep at most")
            # A guess has no long string in it, so no weights are read twice if the shortcut gives up.
            usual = (
                composite_tokens.dictionary(self.text, at, self.end, self.whole)
                if guess and kind == "$DICTIONARY"
                else None
            )
            value, after = usual or self.parse(_WHOLE[kind][0], at)
        except Invalid as fault:
            raise DiagnosticError(fault.at or Location(self.source, at), fault.message, *fault.notes) from None
        self.consumed, self._depth = consumed, self._depth - 1
        if guess is not None and guess.end() == after:
            remembered[guess[0]] = value
        return value, after

    def type_spelled(self, text: str, at: int) -> Type | None:
        """The type that `text` is, if it is just one. It stands at `at`, or further on."""
        if text not in self._spelled and (at := self.text.find(text, at, self.end)) >= 0:
            type_, after = self.whole("$TYPE", at)
            if after == at + len(text):
                self._spelled[text] = type_
        return self._spelled.get(text)

    def whole_in_action(self, kind: str, at: int) -> tuple[Any, int]:
        """Like `whole`, but keeps the lookahead, which the parser has yet to shift while an action runs."""
        lookahead, self.token = self.token, Token()
        found = self.whole(kind, at)
        self.token = lookahead
        return found

    def parse_in_action(self, rule: str, at: int, end: int) -> tuple[Any, int]:
        """Like `parse`, but reads no further than `end`, and keeps the lookahead."""
        kept = self.token, self.consumed, self.end
        self.token, self.end = Token(), end
        found = self.parse(rule, at)
        self.token, self.consumed, self.end = kept
        return found

    def starts_dictionary(self, brace: int) -> bool:
        return _ENTRY.match(self.text, brace, self.end) is not None

    def has_consumed_all_before(self, offset: int) -> bool:
        """Whether the text that was just reduced ends there, but for space."""
        return self.consumed <= offset and not self.text[self.consumed : offset].strip()

    def next_character(self, at: int) -> tuple[str, int]:
        """The first character from `at` that is not space or comment, and the offset after it."""
        found = _NEXT_CHARACTER.match(self.text, at, self.end)
        assert found is not None
        return found[1], found.end()

    # Each scanner sets the token and gives the offset after it. If no kind of token fits, it sets END, which the
    # parser either takes as the end of a start rule or rejects.

    def _set(self, kind: str | None, value: Any, start: int, after: int) -> int:
        if kind in _WHOLE:
            value, after = self.whole(kind, start)
        if kind in _VARIABLE_KINDS and not self._depth:
            self.variable_tokens.append(start)
        self.token.type, self.token.value = kind or END, value
        return after

    def _op(self, parser: Parser, start: int) -> None:
        self.consumed = self.statements.feed_op(parser, start)

    def _value(self, parser: Parser, row: Row, text: str, start: int) -> int | None:
        results = RESULTS.match(self.text, start, self.end) if _OP_START in row else None
        if results and ("$VALUE" not in row or parser.accepts(_OP_START)):
            self._op(parser, start)
            return None
        token = self.token
        if END in row and not parser.accepts("$VALUE"):
            token.type = END
        else:
            token.type, token.value = "$VALUE", Name(text, start)
            self.variable_tokens.append(start)
        return start + len(text)

    def _word(self, parser: Parser, row: Row, word: str, start: int) -> int | None:
        kinds = self._word_kinds.get(word) or self._word_kinds.setdefault(word, self._kinds_of_word(word))
        kind = parser.choose(row, kinds)
        if kind is _OP_START:
            self._op(parser, start)
            return None
        if kind == "$LOCATION" and (alias := _LOCATION_ALIAS.match(self.text, start, self.end)):
            self.token.type, self.token.value = kind, LocationAlias(Name(alias[1], alias.start(1)))
            return alias.end()
        value = scalar_type(word) if kind == "$SCALAR_TYPE" else Name(word, start)
        return self._set(kind, value, start, start + len(word))

    def _kinds_of_word(self, word: str) -> tuple[str, ...]:
        if "." in word:
            return word, _OP_START, "$WORD", END
        if tokens.is_scalar_type(word) or word in self._driver.rows.first("type"):
            return word, "$WORD", *(["$SCALAR_TYPE"] if tokens.is_scalar_type(word) else []), *_TYPE_KINDS, END
        if word in self._driver.rows.first("attribute"):
            return word, *(["$LOCATION"] if word == "loc" else []), "$WORD", "$ATTRIBUTE", END
        return word, "$WORD", _OP_START, END

    def _number(self, parser: Parser, row: Row, text: str, start: int) -> int:
        if "$SHAPE" in row and (shape := _SHAPE.match(self.text, start, self.end)):
            return self._set("$SHAPE", shape[0], start, shape.end())
        # After an operand, the `-1` of `%i -1` is a subtraction.
        sign = "-" if text[0] == "-" else END
        kind = parser.choose(row, (text, "$FLOAT" if "." in text else "$INTEGER", "$ATTRIBUTE", sign, END))
        if kind == "-":
            return self._set(kind, None, start, start + 1)
        return self._set(kind, tokens.read_number(text, self.source, start), start, start + len(text))

    def _sigil_name(self, parser: Parser, row: Row, text: str, start: int) -> int:
        after = start + len(text)
        noun, wholes = ("TYPE", _TYPE_KINDS) if text[0] == "!" else ("ATTRIBUTE", ("$ATTRIBUTE",))
        if f"${noun}_ALIAS" in row and parser.accepts(f"${noun}_ALIAS"):
            mark, after_mark = self.next_character(after)
            if mark == "=":
                return self._set(f"${noun}_ALIAS", Name(text, start), start, after_mark)
        has_body = self.text.startswith("<", after, self.end)
        fine = f"$DIALECT_{noun}" if has_body or "." in text else f"${noun}_NAME"
        kind = parser.choose(row, (fine, *wholes, END))
        if kind == fine and has_body:
            after = tokens.body_end(self.source, after, self.end)
        return self._set(kind, Name(self.text[start:after], start), start, after)

    def _block(self, parser: Parser, row: Row, text: str, start: int) -> int:
        if "$LABEL" in row and (usual := self.statements.usual_arguments(start + len(text))):
            return self._set("$LABEL", (Name(text, start), usual[0]), start, usual[1])
        return self._set(parser.choose(row, ("$BLOCK", END)), Name(text, start), start, start + len(text))

    def _string(self, parser: Parser, row: Row, text: str, start: int) -> int | None:
        """A string, or a symbol, whose name may be one."""
        kinds = ("$SYMBOL" if text[0] == "@" else "$STRING", "$ATTRIBUTE", END)
        if not text.endswith('"'):
            return self._set(parser.choose(row, kinds), SymbolName(text[1:]), start, start + len(text))
        opening = start + len(text) - 1
        closing = tokens.string_end(self.source, opening, self.end)
        if text == '"':
            if "$HEX_STRING" in row and self.text.startswith("0x", opening + 1):
                return self._set("$HEX_STRING", HexString(self.text[opening + 3 : closing]), start, closing + 1)
            if _OP_START in row and self.next_character(closing + 1)[0] == "(":
                self._op(parser, start)
                return None
        return self._set(
            parser.choose(row, kinds), tokens.read_string(self.source, opening, closing), start, closing + 1
        )

    def _mark(self, parser: Parser, row: Row, mark: str, start: int) -> int:
        """Punctuation that may start a longer token, the end of the input, or a stray character."""
        if "$SHAPE" in row and (shape := _SHAPE.match(self.text, start, self.end)):
            return self._set("$SHAPE", shape[0], start, shape.end())
        if "$NUMBER_ROW" in row and (found := pattern(_ROW_OF_NUMBERS).match(self.text, start, self.end)):
            numbers = _number_row(found[0])
            if numbers:
                return self._set("$NUMBER_ROW", numbers, start, found.end())
        kinds = _MARK_KINDS.get(mark) or (mark, END)
        if mark == "{" and "{" in row and "$DICTIONARY" in row and self.starts_dictionary(start):
            kinds = ("$DICTIONARY", "{")
        return self._set(parser.choose(row, kinds), None, start, start + len(mark))


def _number_row(text: str) -> list[int | float] | None:
    """The numbers of `[1, 2.5]`, or None where the fine rules should have a look."""
    if not pattern(rf"\[\s*{NUMBER}\s*(?:,\s*{NUMBER}\s*)*+\]").fullmatch(text):
        return None
    items = text[1:-1].split(",")
    return None if max(map(len, items)) > 100 else [float(item) if "." in item else int(item) for item in items]
