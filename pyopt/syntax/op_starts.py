"""The start of an op: the names of its results, and the definition and the rule that its own name stands for."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import DiagnosticError, Invalid
from pyopt.ir.dialect import Registry, opaque_definition
from pyopt.ir.locations import Location, Source
from pyopt.syntax import tokens
from pyopt.syntax.draft import Name
from pyopt.syntax.error_messages import unknown_op
from pyopt.syntax.lalr import Token, token
from pyopt.syntax.rows import Rows
from pyopt.syntax.tokens import RESULTS, SPACE, SUFFIX, WORD, pattern

_RESULT = rf"//[^\r\n]*|(%{SUFFIX}){SPACE}(?::{SPACE}(\d+))?"

Results = Sequence[tuple[Name, int]]
"""The names before an op's `=`, each with how many results it stands for."""

OpStart = tuple[OpDef, Location, Results]
"""The value of the token that selects an op's rule."""


class OpStarts:
    def __init__(self, source: Source, end: int, registry: Registry, rows: Rows, allow_unknown: bool) -> None:
        self.default_dialects: list[tuple[str, ...]] = [("builtin",)]
        """For each op that is being read, the dialects whose prefix may be left out directly inside it."""
        self._end = end
        self._source = source
        self._registry = registry
        self._rows = rows
        self._allow_unknown = allow_unknown
        self._known: dict[str, tuple[Token, OpDef]] = {}

    def split(self, start: int) -> tuple[str, int, Results]:
        """The name of the op whose text begins at `start`, as it is written; its offset; and the results before it."""
        text = self._source.text
        named = pattern(RESULTS).match(text, start, self._end) if text[start] == "%" else None
        offset, results = (named.end(), self._results(start, named.end())) if named else (start, ())
        word = pattern(WORD).match(text, offset, self._end)
        after = word.end() if word else tokens.string_end(self._source, offset, self._end) + 1
        return text[offset:after], offset, results

    def form(self, written: str, offset: int, results: Results) -> tuple[Token, OpStart]:
        """The token that follows OP_START, and its value."""
        form, definition = self._known.get(written) or self._look_up(written, offset)
        return form, (definition, Location(self._source, offset), results)

    def _look_up(self, written: str, offset: int) -> tuple[Token, OpDef]:
        if written[0] == '"':
            name = tokens.read_string(self._source, offset, offset + len(written) - 1)
            kind = "$GENERIC_FORM"
        else:
            name = written if self._rows.form(written) else self._full_name(written, offset)
            kind = self._rows.forms[name]
        found = token(kind), self._definition(name, offset)
        if name in written:  # What a name without its prefix stands for depends on the op around it.
            self._known[written] = found
        return found

    def _error(self, offset: int, message: str) -> DiagnosticError:
        return DiagnosticError(Location(self._source, offset), message)

    def _definition(self, name: str, offset: int) -> OpDef:
        try:
            return definition_named(name, self._registry, self._allow_unknown)
        except Invalid as fault:
            raise self._error(offset, fault.message) from None

    def _full_name(self, word: str, offset: int) -> str:
        # In a function, arith.constant's old spelling would pass for func.constant.
        is_old = (
            word == "constant" and tokens.next_character(self._source, offset + len(word), self._end)[0] not in "@{"
        )
        for prefix in () if is_old or "." in word else self.default_dialects[-1]:
            if self._rows.form(f"{prefix}.{word}"):
                return f"{prefix}.{word}"
        raise self._error(offset, unknown_op(word, self._registry, is_generic=False))

    def _results(self, start: int, end: int) -> Results:
        results = []
        for found in pattern(_RESULT).finditer(self._source.text, start, end):
            if found[1]:
                count = int(found[2][:18]) if found[2] else 1
                if count == 0:
                    raise self._error(found.start(), "a name must stand for at least one result")
                results.append((Name(found[1], found.start()), count))
        return results


def definition_named(name: str, registry: Registry, allow_unknown: bool) -> OpDef:
    definition = registry.find(name)
    if definition is not None:
        return definition
    if not name or "\0" in name:
        raise Invalid("an op needs a name, and one without a NUL in it")
    dialect = registry.dialect(name.partition(".")[0]) if "." in name else None
    if dialect is not None and not dialect.is_open and not allow_unknown:
        raise Invalid(unknown_op(name, registry, is_generic=True))
    return opaque_definition(name)
