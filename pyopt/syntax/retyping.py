"""Makes the recipe of a one-line op from that of an earlier one that differed only in its types.

In generic form they all stand in the signature. In custom form it is safe where the format's types are all read
by plain `@type` pieces, after every piece of a dialect's own: then nothing but the types of operands and results can
depend on them.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import NamedTuple

from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.signature import infer_types
from pyopt.ir.types import ContainerType, FunctionType, Type
from pyopt.syntax.common_directives import Attributes, Operands, Types
from pyopt.syntax.format import OptionalGroup, all_directives, format_of
from pyopt.syntax.lexer import Lexer
from pyopt.syntax.recipes import Key, Recipe, Shape
from pyopt.syntax.tokens import SHAPED_TYPE, pattern

_GENERIC = r'((?:% = )?".*) : (\([^()"}/]*+\) -> (?:\([^()"}/]*+\)|[^()"}/\s]++))\r?'
"""A line in generic form, without its names: all that precedes the signature, and the signature."""

WrittenTypes = dict[str, list[Type]]
"""By group, in the order of the text, before any are inferred."""


class _Model(NamedTuple):
    recipe: Recipe
    written: WrittenTypes
    operand_counts: dict[str, int]


class Retyping:
    def __init__(self, lexer: Lexer) -> None:
        self._lexer = lexer
        self._split_at_types = pattern(f"({SHAPED_TYPE})").split
        self._models: dict[object, _Model] = {}
        self._generic_models: dict[object, Recipe] = {}

    def learn(self, key: Key, op: Operation, recipe: Recipe, written: WrittenTypes | None) -> None:
        """`written` is None for the generic form."""
        if written is None:
            if found := pattern(_GENERIC).fullmatch(key[0]):
                self._generic_models[found[1], key[1]] = recipe
            return
        definition, parts = op.definition, self._split_at_types(key[0])
        if len(parts) == 1 or not written.keys() <= _plainly_typed_groups(definition):
            return
        # Aliases, other bracketed types and dictionaries could hide a type, or hold one that is no token of its own.
        shaped = [type_ for types in written.values() for type_ in types if isinstance(type_, ContainerType)]
        if len(shaped) == len(parts) // 2 and not pattern("[!#<{/]").search("".join(parts[::2])):
            counts = {group: len(op.operand_group(group)) for group in definition.operands}
            self._models[*parts[::2], key[1]] = _Model(recipe, written, counts)

    def recipe_for(self, key: Key, start: int) -> Recipe | None:
        """`start` is the offset of the op."""
        if "\n" in key[0]:
            return None
        if self._generic_models and (found := pattern(_GENERIC).fullmatch(key[0])):
            recipe = self._generic_models.get((found[1], key[1]))
            signature = recipe and self._lexer.type_spelled(found[2], start)
            if recipe and isinstance(signature, FunctionType):
                return _retyped(recipe, signature.inputs, list(signature.results))
        parts = self._split_at_types(key[0]) if self._models else []
        model = self._models.get((*parts[::2], key[1]))
        return model and self._from_model(model, parts[1::2], start)

    def _from_model(self, model: _Model, texts: list[str], start: int) -> Recipe | None:
        shaped = [type_ for text in texts if (type_ := self._lexer.type_spelled(text, start))]
        if len(shaped) != len(texts):
            return None
        new, shape = iter(shaped), model.recipe.shape
        types = {
            group: [next(new) if isinstance(type_, ContainerType) else type_ for type_ in written]
            for group, written in model.written.items()
        }
        try:
            infer_types(shape.definition, types, model.operand_counts, shape.properties.entries)
        except Invalid:
            return None
        operand_types = [type_ for group in shape.definition.operands for type_ in types[group]]
        return _retyped(
            model.recipe, operand_types, [type_ for group in shape.definition.results for type_ in types[group]]
        )


def _retyped(recipe: Recipe, operand_types: Sequence[Type], result_types: list[Type]) -> Recipe | None:
    (definition, _, old_results, properties, attributes, place, _), old_inputs, _, is_named = recipe
    if len(operand_types) != len(old_inputs) or len(result_types) != len(old_results):
        return None
    inputs = [(number, type_) for (number, _), type_ in zip(old_inputs, operand_types, strict=True)]
    return Recipe(Shape(definition, [], result_types, properties, attributes, place, []), inputs, [], is_named)


@functools.cache
def _plainly_typed_groups(definition: OpDef) -> set[str]:
    """The groups that `@type` pieces read, or none if anything else could depend on those types."""
    groups: set[str] = set()
    for directive in () if definition.regions else all_directives(format_of(definition).whole):
        if type(directive) is Types:
            groups.add(directive.names[0])
        elif groups and type(directive) not in (Attributes, Operands, OptionalGroup):
            return set()
    return groups
