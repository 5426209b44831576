"""Recipes: what is remembered of an op that was read, so that `repeats` can build it again with other names."""

from __future__ import annotations

from bisect import bisect_left
from itertools import accumulate
from typing import NamedTuple

from pyopt.ir.attributes import DictAttr
from pyopt.ir.core import Operation, Region, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.locations import Location
from pyopt.ir.types import Type

Key = tuple[str, tuple[int, ...]]
"""An op's text without its names; and, if a name stands twice, where each name first stood."""


class Text(NamedTuple):
    """An op's text that was looked up in vain."""

    context: object
    key: Key
    parts: list[str]
    """Names at the odd places, and what stands between them at the even ones."""
    start: int
    end: int


_Place = tuple[int, int]
"""How many names stand before it, and how many other characters."""
_Argument = tuple[Type, _Place]


class Shape(NamedTuple):
    """An op in the regions of a recipe. Values are numbered: the recipe's inputs, then each as it is defined."""

    definition: OpDef
    operands: list[int]
    result_types: list[Type]
    properties: DictAttr
    attributes: DictAttr
    place: _Place
    regions: list[tuple[list[_Argument], list[Shape]] | None]


class Recipe(NamedTuple):
    shape: Shape
    inputs: list[tuple[int, Type]]
    """Each value from outside, as the number of its name in the text and its type."""
    inner_names: list[tuple[int, int]]
    """The number of each value that has a name inside the op, and that of its name."""
    is_named: bool


def recipe_of(op: Operation, text: Text, is_named: bool) -> Recipe | None:
    try:
        return _Learner(text).recipe(op, is_named)
    except (LookupError, ValueError):
        return None


class _Learner:
    """Makes the recipe of an op. Raises LookupError or ValueError for one that a recipe cannot describe."""

    def __init__(self, text: Text) -> None:
        self._text = text
        self._names = text.parts[1::2]
        self._name_offsets: list[int] = []
        self._name_lengths: list[int] = []
        self._numbers: dict[Value, int] = {}

    def recipe(self, op: Operation, is_named: bool) -> Recipe:
        names = self._names
        if op.regions:
            inputs = list(dict.fromkeys([*op.operands, *op.captured_values()]))
            self._define(inputs)
            shape = self._shape(op)
            inner = list(self._numbers)[len(inputs) : len(self._numbers) - len(op.results)]
        else:
            # The inputs are the operands, repeats and all, so that they need no second look.
            inputs, inner = op.operands, []
            column = op.location.offset - self._text.start - (len(names[0]) if is_named else 0)
            result_types = [result.type for result in op.results]
            shape = Shape(op.definition, [], result_types, op.properties, op.attributes, (is_named, column), [])
        # `%a#0` is the value named `%a`. The recipe would put that value in its place, whatever a later op has there.
        if "#0" in "".join(names):
            raise LookupError
        return Recipe(
            shape,
            [(names.index(value.name or ""), value.type) for value in inputs],
            [(self._numbers[value], names.index(value.name)) for value in inner if value.name],
            is_named,
        )

    def _shape(self, op: Operation) -> Shape:
        if op.successors:
            raise LookupError
        bodies = [self._body(region) for region in op.regions]
        operands = [self._numbers[value] for value in op.operands]
        self._define(op.results)
        result_types = [result.type for result in op.results]
        place = self._place(op.location)
        return Shape(op.definition, operands, result_types, op.properties, op.attributes, place, bodies)

    def _body(self, region: Region) -> tuple[list[_Argument], list[Shape]] | None:
        if not region.blocks:
            return None
        if len(region.blocks) > 1:
            raise LookupError
        block = region.entry
        self._define(block.arguments)
        arguments = [(argument.type, self._place(argument.location)) for argument in block.arguments]
        return arguments, [self._shape(op) for op in block]

    def _define(self, values: list[Value]) -> None:
        for value in values:
            self._numbers[value] = len(self._numbers)

    def _place(self, location: Location) -> _Place:
        parts, start = self._text.parts, self._text.start
        if not start <= location.offset < self._text.end:
            raise LookupError
        if not self._name_offsets:
            self._name_offsets = list(accumulate(map(len, parts), initial=start))[1::2]
            self._name_lengths = list(accumulate(map(len, self._names), initial=0))
        count = bisect_left(self._name_offsets, location.offset)
        return count, location.offset - start - self._name_lengths[count]
