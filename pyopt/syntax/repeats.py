"""A shortcut past the parser, for ops that differ from an earlier one only in the names of their values.

Most of a large file is such repeats. An op that filled its line, or a few lines with its small regions, is remembered
by its text without the names, and the next op with that text is built straight from what the first one gave. Where
anything is amiss, such as an undefined name, the op is left to the parser, which has the words for it.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.locations import Location
from pyopt.syntax.lexer import Lexer
from pyopt.syntax.recipes import Key, Recipe, Shape, Text, recipe_of
from pyopt.syntax.retyping import Retyping, WrittenTypes
from pyopt.syntax.scope import Scope
from pyopt.syntax.tokens import FOLLOWER, LONGEST_LINE, MOST_EXACT_TEXTS, VALUE, body_end, pattern

_MOST_LINES = 8
"""Enough for the body of a Linalg op. Longer ops seldom repeat whole."""
_split_at_names = pattern(f"({VALUE})").split


class _Memo(NamedTuple):
    recipes: dict[Key, Recipe]
    seen: dict[str, tuple[Recipe, list[str]]]
    """By the very text, with its names. Functions often use the same names, and this spares taking them out."""
    retyping: Retyping


class Repeats:
    def __init__(self, lexer: Lexer, scope: Scope) -> None:
        self._lexer = lexer
        self._scope = scope
        self._memos: defaultdict[object, _Memo] = defaultdict(lambda: _Memo({}, {}, Retyping(lexer)))
        """By the dialects whose prefix may be left out, which can change what a text means."""

    def build_run(self, start: int, context: object) -> tuple[int | None, int, Text | None]:
        """Build the repeats that follow one another from `start`.

        Gives where the op that ends the run starts, if one does; where the run ends; and that op's text, to learn.
        """
        text, limit, source = self._lexer.text, self._lexer.end, self._lexer.source
        scope, (recipes, seen, retyping) = self._scope, self._memos[context]
        visible, after = scope.values, start
        while not scope.awaited:
            end = text.find("\n", start, start + LONGEST_LINE)
            follower = FOLLOWER.match(text, end, limit) if 0 <= end <= limit and text[end - 1] != "{" else None
            if follower is None:
                end = self._end_of_regions(start)
                follower = FOLLOWER.match(text, end, limit) if 0 <= end <= limit else None
                if follower is None:
                    break
            written = text[start:end]
            if exact := seen.get(written):
                recipe, names = exact
            else:
                parts = _split_at_names(written)
                names = parts[1::2]
                # `[%i, %i]` is not the same map as `[%i, %j]`.
                key = "%".join(parts[::2]), () if len(set(names)) == len(names) else tuple(map(names.index, names))
                found = recipes.get(key) or retyping.recipe_for(key, start)
                if found is None:
                    return start, after, Text(context, key, parts, start, end)
                recipe = recipes[key] = found
                if len(seen) < MOST_EXACT_TEXTS:
                    seen[written] = recipe, names
            shape, inputs, inner_names, is_named = recipe
            values = []
            for number, type_ in inputs:
                value = visible.get(names[number])
                if value is None or value.type is not type_:
                    return start, after, None
                values.append(value)
            if is_named and (names[0] in visible or "#" in names[0]):
                break
            definition, _, result_types, properties, attributes, (_, column), regions = shape
            if not regions:
                location = Location(source, start + column + len(names[0]) if is_named else start + column)
                op = definition.view(definition, values, result_types, properties, attributes, location)
            elif "#" in "".join(names) or not visible.keys().isdisjoint([names[number] for _, number in inner_names]):
                break
            else:
                op = self._build(shape, values, list(accumulate(map(len, names), initial=start)))
                for value_number, number in inner_names:
                    values[value_number].name = names[number]
            (scope.block or scope.current_block()).append(op)
            if is_named:
                value = visible[names[0]] = op.results[0]
                value.name = names[0]
            if follower.lastindex is None:
                return None, end, None
            after, start = end, follower.end()
        return start, after, None

    def _end_of_regions(self, start: int) -> int:
        """The end of the next line that closes a region at the op's own indentation, or -1 if that is not near."""
        text = self._lexer.text
        indent = text[max(text.rfind("\n", max(start - 200, 0), start), 0) : start]
        closing = text.find(f"{indent}}}", start, start + LONGEST_LINE) if indent.isspace() else -1
        if closing < 0 or text.count("\n", start, closing) > _MOST_LINES:
            return -1
        return text.find("\n", closing + 1, closing + LONGEST_LINE)

    def _build(self, shape: Shape, values: list[Value], shifts: list[int]) -> Operation:
        """`shifts` has, for each count of names, the offset of the text plus their length."""
        definition, operands, result_types, properties, attributes, (count, column), bodies = shape
        source, regions, used = self._lexer.source, [], []
        for body in bodies:
            regions.append(Region())
            if body is not None:
                block = regions[-1].append(Block())
                for type_, (names_before, at) in body[0]:
                    values.append(block.add_argument(type_, Location(source, shifts[names_before] + at)))
                for inner in body[1]:
                    block.append(self._build(inner, values, shifts))
        location = Location(source, shifts[count] + column)
        for number in operands:
            used.append(values[number])
        op = definition.view(definition, used, result_types, properties, attributes, location, regions or ())
        values += op.results
        return op

    def learn(self, text: Text, op: Operation, result_names: int, written: WrittenTypes | None) -> None:
        """Remember an op that has just been read, if `text` is just that op."""
        if op.successors or (result_names and len(op.results) > 1):
            return
        if self._lexer.has_consumed_all_before(text.end) and self._has_plain_names(text):
            recipe, memo = recipe_of(op, text, bool(result_names)), self._memos[text.context]
            if recipe is not None:
                memo.recipes[text.key] = recipe
                if not op.regions:
                    memo.retyping.learn(text.key, op, recipe, written)

    def _has_plain_names(self, text: Text) -> bool:
        """Whether no `%` stands in a string, a comment or another dialect's attribute, and no location is written."""
        source, at = self._lexer.source, text.start
        rest = "".join(text.parts[::2])
        if '"' not in rest and "#" not in rest and "!" not in rest and "/" not in rest and "loc" not in rest:
            return True
        while found := pattern(r'"(?:[^"\\]++|\\.)*+"|//[^\r\n]*|[#!][\w$.-]++(<)|loc\b').search(
            source.text, at, text.end
        ):
            at = body_end(source, found.start(1), text.end) if found[1] else found.end()
            if found[0] == "loc" or source.text.find("%", found.start(), at) >= 0:
                return False
        return True
