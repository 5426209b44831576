"""The tokens that start an op or a block: result names, which definition a name stands for, and the shortcuts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.dialect import Registry, opaque_definition
from pyopt.ir.locations import Location
from pyopt.syntax import tokens
from pyopt.syntax.draft import Argument, Name
from pyopt.syntax.error_messages import unknown_op
from pyopt.syntax.format import format_of
from pyopt.syntax.lalr import Driver, Parser
from pyopt.syntax.lexer import RESULTS, Lexer
from pyopt.syntax.outlines import Outlines
from pyopt.syntax.recipes import Text
from pyopt.syntax.repeats import Repeats
from pyopt.syntax.tokens import FOLLOWER, SPACE, SUFFIX, VALUE, WORD, pattern

_WORD = pattern(WORD)
_RESULT = rf"//[^\r\n]*|(%{SUFFIX}){SPACE}(?::{SPACE}(\d+))?"
_USUAL_GENERIC_HEAD = rf'"([\w.]++)"\(((?:{VALUE}(?:, (?=%)|(?=\))))*+)\)(?:( <(?={{))|(?= [(:{{]))'
_USUAL_ARGUMENT = rf"(?:\(|, )(%{SUFFIX}): (?=[a-z!])"

Results = Sequence[tuple[Name, int]]
"""The names before an op's `=`, each with how many results it stands for."""


class OpStart(NamedTuple):
    definition: OpDef
    offset: int
    """Of its name."""
    results: Results
    text: Text | None
    """For `Repeats` to learn, once the op is built."""


class Statements:
    def __init__(
        self,
        lexer: Lexer,
        registry: Registry,
        driver: Driver,
        repeats: Repeats,
        outlines: Outlines,
        allow_unknown: bool,
    ) -> None:
        self.default_dialects: list[tuple[str, ...]] = [("builtin",)]
        """For each op that is being read, the dialects whose prefix may be left out directly inside it."""
        self._lexer = lexer
        self._registry = registry
        self._forms = driver.rows.forms
        self._form = driver.form
        self._repeats = repeats
        self._outlines = outlines
        self._allow_unknown = allow_unknown
        self._definitions: dict[str, OpDef] = {}

    def feed_op(self, parser: Parser, start: int) -> int:
        """Feed the start of the op at `start` and all that the shortcuts read from there. Gives where that ends."""
        lexer, token, feed = self._lexer, self._lexer.token, parser.feed_token
        while True:
            # This finishes the op before, and any regions that it closes, so that what follows sees the right scope.
            token.type, token.value = "$OP_START", None
            feed(token)
            offset, after, text = self._repeats.build_run(start, self.default_dialects[-1])
            named = RESULTS.match(lexer.text, offset, lexer.end) if offset is not None else None
            if offset is None or (named is None and lexer.text[offset] == "%"):  # The lexer will say what is wrong.
                token.type = "$REPEATS"
            else:
                results = self._results(offset, named.end()) if named else ()
                offset = named.end() if named else offset
                read = self._generic_start if lexer.text[offset] == '"' else self._custom_start
                token.type, token.value, after = read(offset, results, text)
            feed(token)
            if not token.type.startswith("$KNOWN_FORM"):
                return after
            # The outline of a head ends at the brace of its region.
            token.type, lexer.consumed = "{", after
            feed(token)
            first = FOLLOWER.match(lexer.text, after + 1, lexer.end)
            if first is None or first.lastindex is None:
                return after + 1
            start, lexer.consumed = first.end(), after + 1

    def _custom_start(self, offset: int, results: Results, text: Text | None) -> tuple[str, object, int]:
        word = _WORD.match(self._lexer.text, offset, self._lexer.end)
        assert word is not None
        name = word[0] if word[0] in self._forms or self._form(word[0]) else self._full_name(word[0], offset)
        definition = self._definitions.get(name) or self._definition(name, offset)
        start = OpStart(definition, offset, results, text)
        terminal, has_region = self._forms[name], bool(format_of(definition).tail.pieces)
        if outlined := self._outlines.read(offset, has_region):
            parsed, after = outlined
            return f"$KNOWN_{terminal[1:]}" if has_region else "$KNOWN_OUTLINE", (start, parsed), after
        return terminal, start, word.end()

    def _generic_start(self, offset: int, results: Results, text: Text | None) -> tuple[str, object, int]:
        lexer = self._lexer
        if usual := pattern(_USUAL_GENERIC_HEAD).match(lexer.text, offset, lexer.end):
            start = OpStart(
                self._definitions.get(usual[1]) or self._definition(usual[1], offset), offset, results, text
            )
            properties, after = lexer.whole("$DICTIONARY", usual.end()) if usual[3] else (None, usual.end())
            if properties is None or lexer.text.startswith(">", after, lexer.end):
                operands, at = [], usual.start(2)
                for name in usual[2].split(", ") if usual[2] else ():
                    operands.append(Name(name, at))
                    at += len(name) + len(", ")
                return "$GENERIC_HEAD", (start, operands, None, properties), after + (properties is not None)
        closing = tokens.string_end(lexer.source, offset, lexer.end)
        definition = self._definition(tokens.read_string(lexer.source, offset, closing), offset)
        return "$GENERIC_FORM", OpStart(definition, offset, results, text), closing + 1

    def _error(self, offset: int, message: str) -> DiagnosticError:
        return DiagnosticError(Location(self._lexer.source, offset), message)

    def _definition(self, name: str, offset: int) -> OpDef:
        definition = self._registry.find(name)
        if definition is None:
            if not name or "\0" in name:
                raise self._error(offset, "an op needs a name, and one without a NUL in it")
            dialect = self._registry.dialect(name.partition(".")[0]) if "." in name else None
            if dialect is not None and not dialect.is_open and not self._allow_unknown:
                raise self._error(offset, unknown_op(name, self._registry, is_generic=True))
            definition = opaque_definition(name)
        self._definitions[name] = definition
        return definition

    def _full_name(self, word: str, offset: int) -> str:
        # In a function, arith.constant's old spelling would pass for func.constant.
        is_old = word == "constant" and self._lexer.next_character(offset + len(word))[0] not in "@{"
        for prefix in () if is_old or "." in word else self.default_dialects[-1]:
            if self._form(f"{prefix}.{word}"):
                return f"{prefix}.{word}"
        raise self._error(offset, unknown_op(word, self._registry, is_generic=False))

    def _results(self, start: int, end: int) -> Results:
        written = self._lexer.text[start:end]
        if written.endswith(" = ") and written[1:-3].replace("_", "x").isalnum():
            return ((Name(written[:-3], start), 1),)
        results = []
        for found in pattern(_RESULT).finditer(self._lexer.text, start, end):
            if found[1]:
                count = int(found[2][:18]) if found[2] else 1
                if count == 0:
                    raise self._error(found.start(), "a name must stand for at least one result")
                results.append((Name(found[1], found.start()), count))
        return results

    def usual_arguments(self, at: int) -> tuple[list[Argument], int] | None:
        """The `(%a: i32, %b: f32):` at `at` and where it ends, if it is spelled just so."""
        lexer, match = self._lexer, pattern(_USUAL_ARGUMENT).match
        arguments: list[Argument] = []
        while (found := match(lexer.text, at, lexer.end)) and (found[0][0] == "(") == (not arguments):
            type_, at = lexer.whole("$TYPE", found.end())
            arguments.append(Argument(Name(found[1], found.start(1)), type_))
        return (arguments, at + 2) if arguments and lexer.text.startswith("):", at, lexer.end) else None
