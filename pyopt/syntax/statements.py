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
from pyopt.syntax.lalr import Parser
from pyopt.syntax.lexer import Lexer
from pyopt.syntax.mistakes import unknown_op
from pyopt.syntax.tokens import SPACE, SUFFIX, WORD, pattern

if TYPE_CHECKING:
    from pyopt.syntax.known_lines import KnownLines

_WORD = pattern(WORD)
_RESULT = pattern(rf"//[^\n]*|(%{SUFFIX}){SPACE}(?::{SPACE}(\d+))?")


class OpStart(NamedTuple):
    definition: OpDef
    offset: int
    """Of its name."""
    results: Sequence[tuple[Name, int]]
    """Each name, with how many results it stands for."""
    values_before: int
    """The lexer's count of values."""
    has_prefix: bool


class Statements:
    def __init__(
        self, lexer: Lexer, registry: Registry, forms: dict[str, str], known: KnownLines, allow_unknown: bool
    ) -> None:
        self.default_dialects: list[tuple[str, ...]] = [("builtin",)]
        """For each op that is being read, the dialects whose prefix may be left out directly inside it."""
        self.feed_known_label = known.feed_label
        self._lexer = lexer
        self._registry = registry
        self._forms = forms
        self._known = known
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
            if lexer.text[name_start] == '"':
                after = tokens.string_end(lexer.source, name_start, lexer.end) + 1
                name = tokens.read_string(lexer.source, name_start, after - 1)
                definition, token.type = self._generic(name, name_start), "$GENERIC_FORM"
            else:
                word = _WORD.match(lexer.text, name_start, lexer.end)
                assert word is not None
                name, after = word[0], word.end()
                definition = self._custom(name, name_start)
                token.type = self._forms[definition.name]
            results = self._results(start, name_start) if start < name_start else ()
            token.value = OpStart(definition, name_start, results, lexer.value_count, name == definition.name)
        parser.feed_token(token)
        return after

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
