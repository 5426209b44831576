"""The start of an op: its result names, and which definition and grammar rule its name stands for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.dialect import Registry, opaque_definition
from pyopt.ir.locations import Location
from pyopt.syntax import tokens
from pyopt.syntax.draft import Name
from pyopt.syntax.format import format_of
from pyopt.syntax.lalr import Parser
from pyopt.syntax.lexer import Lexer
from pyopt.syntax.mistakes import unknown_op
from pyopt.syntax.outlines import Outlines
from pyopt.syntax.tokens import SPACE, SUFFIX, VALUE, WORD, pattern

if TYPE_CHECKING:
    from pyopt.syntax.known_lines import KnownLines

_WORD = pattern(WORD)
_VALUE = pattern(VALUE)
_USUAL_OPERANDS = pattern(rf"\(((?:{VALUE}(?:, (?=%)|(?=\))))*+)\)(?:( <(?={{))|(?= [(:{{]))")
_RESULT = pattern(rf"//[^\n]*|(%{SUFFIX}){SPACE}(?::{SPACE}(\d+))?")

Results = Sequence[tuple[Name, int]]
"""The names before an op's `=`, each with how many results it stands for."""


class OpStart(NamedTuple):
    definition: OpDef
    offset: int
    """Of its name."""
    results: Results
    values_before: int
    """The lexer's count of values."""
    has_prefix: bool


class Statements:
    def __init__(
        self,
        lexer: Lexer,
        registry: Registry,
        forms: dict[str, str],
        known: KnownLines,
        outlines: Outlines,
        allow_unknown: bool,
    ) -> None:
        self.default_dialects: list[tuple[str, ...]] = [("builtin",)]
        """For each op that is being read, the dialects whose prefix may be left out directly inside it."""
        self.feed_known_label = known.feed_label
        self._lexer = lexer
        self._registry = registry
        self._forms = forms
        self._known = known
        self._outlines = outlines
        self._allow_unknown = allow_unknown
        self._definitions: dict[str, OpDef] = {}

    def feed_op(self, parser: Parser, start: int, name_start: int) -> int:
        lexer, token = self._lexer, self._lexer.token
        # This finishes the op before, and any regions that it closes, so that what follows sees the right scope.
        token.type, token.value = "$OP_START", None
        parser.feed_token(token)
        token.value, after = self._known.read_ops(start, self.default_dialects[-1])
        if token.value:
            token.type = "$KNOWN_OPS"
        else:
            lexer.variable_tokens.clear()
            results = self._results(start, name_start) if start < name_start else ()
            read = self._generic_start if lexer.text[name_start] == '"' else self._custom_start
            token.type, token.value, after = read(name_start, results)
        parser.feed_token(token)
        return after

    def _custom_start(self, offset: int, results: Results) -> tuple[str, object, int]:
        word = _WORD.match(self._lexer.text, offset, self._lexer.end)
        assert word is not None
        if word[0] == "constant" and self._lexer.next_character(word.end())[0] not in "@{":
            # In a function this would pass for func.constant, but it is arith.constant's old spelling.
            raise self._error(offset, unknown_op(word[0], self._registry, is_generic=False))
        definition = self._custom(word[0], offset)
        start = OpStart(definition, offset, results, self._lexer.value_count, word[0] == definition.name)
        terminal, has_region = self._forms[definition.name], bool(format_of(definition).tail.pieces)
        if outlined := self._outlines.read(offset, has_region):
            parsed, after = outlined
            return f"$KNOWN_{terminal[1:]}" if has_region else "$KNOWN_OUTLINE", (start, parsed), after
        return terminal, start, word.end()

    def _generic_start(self, offset: int, results: Results) -> tuple[str, object, int]:
        lexer = self._lexer
        closing = tokens.string_end(lexer.source, offset, lexer.end)
        definition = self._generic(tokens.read_string(lexer.source, offset, closing), offset)
        start = OpStart(definition, offset, results, lexer.value_count, True)
        if usual := _USUAL_OPERANDS.match(lexer.text, closing + 1, lexer.end):
            properties, after = lexer.whole("$DICTIONARY", usual.end()) if usual[2] else (None, usual.end())
            if properties is None or lexer.text.startswith(">", after, lexer.end):
                operands = [Name(found[0], found.start()) for found in _VALUE.finditer(lexer.text, *usual.span(1))]
                lexer.value_count += len(operands)
                return "$GENERIC_HEAD", (start, operands, None, properties), after + (properties is not None)
        return "$GENERIC_FORM", start, closing + 1

    def _error(self, offset: int, message: str) -> DiagnosticError:
        return DiagnosticError(Location(self._lexer.source, offset), message)

    def _generic(self, name: str, offset: int) -> OpDef:
        definition = self._definitions.get(name) or self._registry.find(name)
        if definition is None:
            if not name or "\0" in name:
                raise self._error(offset, "an op needs a name, and one without a NUL in it")
            if "." in name and name.partition(".")[0] in self._registry.names and not self._allow_unknown:
                raise self._error(offset, unknown_op(name, self._registry, is_generic=True))
            definition = opaque_definition(name)
        self._definitions[name] = definition
        return definition

    def _custom(self, name: str, offset: int) -> OpDef:
        for full_name in [name] if "." in name else [f"{prefix}.{name}" for prefix in self.default_dialects[-1]]:
            if full_name in self._forms:
                return self._generic(full_name, offset)
        raise self._error(offset, unknown_op(name, self._registry, is_generic=False))

    def _results(self, start: int, end: int) -> list[tuple[Name, int]]:
        results = []
        for found in _RESULT.finditer(self._lexer.text, start, end):
            if found[1]:
                count = int(found[2][:18]) if found[2] else 1
                if count == 0:
                    raise self._error(found.start(), "a name must stand for at least one result")
                results.append((Name(found[1], found.start()), count))
        return results
