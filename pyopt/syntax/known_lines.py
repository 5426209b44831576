"""A shortcut past the parser, for lines that differ from an earlier one only in the names of their values.

Most lines of a large file are such repeats. An op or a block label that filled one line is remembered by its text
without the names, and the next line with that text is built straight from what the first one gave.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.ir.attributes import DictAttr
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.locations import Location
from pyopt.ir.types import Type
from pyopt.syntax.draft import Argument, Name
from pyopt.syntax.lalr import Parser
from pyopt.syntax.lexer import Lexer
from pyopt.syntax.scope import Scope
from pyopt.syntax.statements import OpStart
from pyopt.syntax.tokens import FOLLOWER, LONGEST_LINE, VALUE, pattern

_split_at_values = pattern(f"({VALUE})").split


class _KnownOp(NamedTuple):
    definition: OpDef
    operands: list[tuple[int, Type]]
    """The place of each one's name in the line, and its type."""
    result_types: list[Type]
    result_counts: list[int]
    """For each of the names that the line starts with."""
    properties: DictAttr
    attributes: DictAttr
    name_column: int
    """Where the op's name starts, not counting the names before it."""
    needs_finish: bool
    omitted_prefix: str


class _Line(NamedTuple):
    key: object
    names: list[str]
    start: int
    end: int


Repeat = tuple[_KnownOp, list[str], int]


class KnownLines:
    def __init__(self, lexer: Lexer, scope: Scope) -> None:
        self._lexer = lexer
        self._scope = scope
        self._ops: dict[object, _KnownOp] = {}
        self._labels: dict[object, tuple[str, list[tuple[int, Type]]]] = {}
        self._unknown = self._unknown_label = _Line(None, [], -1, -1)
        """The last op and the last label that were looked up in vain."""

    # Ops

    def read_ops(self, start: int, default_dialects: Sequence[str]) -> tuple[list[Repeat], int]:
        """The run of known ops from `start`, and where it ends."""
        text, limit, ops = self._lexer.text, self._lexer.end, self._ops
        repeats: list[Repeat] = []
        after = start
        while start != self._unknown.start:
            end = text.find("\n", start, start + LONGEST_LINE)
            if not 0 <= end <= limit or text[end - 1] == "{":
                break
            parts = _split_at_values(text[start:end])
            names = parts[1::2]
            key: object = "%".join(parts[::2])
            if len(set(names)) != len(names):  # `[%i, %i]` is not the same map as `[%i, %j]`.
                key = (key, *map(names.index, names))
            known = ops.get(key)
            if known is None:
                self._unknown = _Line(key, names, start, end)
                break
            follower = FOLLOWER.match(text, end, limit)
            if follower is None or (known.omitted_prefix and known.omitted_prefix not in default_dialects):
                break
            repeats.append((known, names, start))
            after, start = end, follower.end()
            if follower.lastindex is None:
                break
        return repeats, after

    def learn_op(self, start: OpStart, op: Operation, operand_names: Sequence[Name], is_bare: bool) -> None:
        """Remember an op that has just been read, if it filled its line. `op` is as it was before any `finish`."""
        lexer, (key, names, line_start, line_end) = self._lexer, self._unknown
        results = start.results
        if line_start != (results[0][0].offset if results else start.offset) or not self._lexer.has_consumed_all_before(
            line_end
        ):
            return
        # A `%` in a string or in another dialect's attribute is not a name, and must not be taken out.
        if len(names) != len(results) + lexer.value_count - start.values_before:
            return
        definition = op.definition
        self._ops[key] = _KnownOp(
            definition,
            [(names.index(name.text), value.type) for name, value in zip(operand_names, op.operands, strict=True)],
            [result.type for result in op.results],
            [count for _, count in results],
            op.properties,
            op.attributes,
            start.offset - line_start - sum([len(name.text) for name, _ in results]),
            is_bare and definition.finish is not None,
            "" if start.has_prefix else definition.name.partition(".")[0],
        )

    def known_ops(self, _: None, __: None, repeats: list[Repeat]) -> None:
        scope, source = self._scope, self._lexer.source
        values, awaited, append = scope.values, scope.awaited, scope.current_block().append
        for known, names, start in repeats:
            definition, typed_places, result_types, counts, properties, attributes, column, needs_finish, _prefix = (
                known
            )
            operands = []
            for place, type_ in typed_places:
                value = values.get(names[place])
                if value is None or value.type is not type_:
                    value = scope.use(self._locate(start, place), type_)
                operands.append(value)
            has_one_result = len(result_types) == len(counts) == 1
            column += len(names[0]) if has_one_result else len("".join(names[: len(counts)]))
            op = definition.view(
                definition, operands, result_types, properties, attributes, Location(source, start + column)
            )
            append(op)
            if has_one_result and not awaited and names[0] not in values:
                value = values[names[0]] = op.results[0]
                value.name = names[0]
            elif counts:
                scope.define_results(op, [(self._locate(start, place), count) for place, count in enumerate(counts)])
            if needs_finish:
                finish(op)

    def _locate(self, start: int, place: int) -> Name:
        """The name at `place` in the line at `start`."""
        text = self._lexer.text
        parts = _split_at_values(text[start : text.find("\n", start)], place + 1)
        return Name(parts[-2], start + sum(map(len, parts[:-2])))

    # Block labels

    def feed_label(self, parser: Parser, start: int) -> int | None:
        text, token = self._lexer.text, self._lexer.token
        end = text.find("\n", start, start + LONGEST_LINE)
        if not 0 <= end <= self._lexer.end:
            return None
        parts = _split_at_values(text[start:end])
        key, names = "%".join(parts[::2]), parts[1::2]
        if key not in self._labels or not parser.accepts("$KNOWN_LABEL") or "#" in "".join(names):
            self._unknown_label = _Line(key, names, start, end)
            return None
        token.type, token.value = "$KNOWN_LABEL", (key, names, start)
        parser.feed_token(token)
        return end

    def learn_label(self, label: Name, arguments: Sequence[Argument]) -> None:
        key, names, start, end = self._unknown_label
        if start != label.offset or len(names) != len(arguments) or not self._lexer.has_consumed_all_before(end):
            return
        columns, names_length = [], 0
        for name, type_, written_location in arguments:
            if written_location is not None:
                return
            columns.append((name.offset - start - names_length, type_))
            names_length += len(name.text)
        self._labels[key] = label.text, columns

    def known_label(self, _: None, repeat: tuple[object, list[str], int]) -> None:
        key, names, start = repeat
        label, columns = self._labels[key]
        block, source = self._scope.start_block(Name(label, start)), self._lexer.source
        for name, (column, type_) in zip(names, columns, strict=True):
            self._scope.define(name, start + column, block.add_argument(type_, Location(source, start + column)))
            start += len(name)


def finish(op: Operation) -> None:
    """Add what the op's custom form implies."""
    assert op.definition.finish is not None
    try:
        op.definition.finish(op)
    except Invalid as fault:
        raise fault.about(op.name, op.location) from None
