"""The bodies that custom form leaves out: building them, and telling whether an op still has its own.

Generic form can give a named op any body. Such an op means what its body says, so it is never printed in custom form.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyopt.dialects import STANDARD
from pyopt.dialects.linalg.attributes import CAST
from pyopt.dialects.linalg.formulas import Formula, Step, Term, Writer
from pyopt.dialects.linalg.views import LinalgOp, element_type
from pyopt.ir.attributes import EMPTY, DictAttr
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type


class Recipe(NamedTuple):
    argument_types: tuple[Type, ...]
    steps: tuple[Step, ...]
    """The last is the yield."""


class ImpliedBody:
    """The hooks of one kind of named op. `formula` may depend on the op's properties."""

    def __init__(self, formula: Formula | Callable[[DictAttr], Formula]) -> None:
        self._formula = formula
        self._recipes: dict[tuple[object, ...], Recipe] = {}

    def formula(self, op: LinalgOp) -> Formula:
        return self._formula if isinstance(self._formula, Formula) else self._formula(op.properties)

    def check_counts(self, op: LinalgOp) -> None:
        wanted, inputs, inits = self.formula(op).input_count, len(op.inputs), len(op.inits)
        if (inputs, inits) != (wanted, 1):
            raise Invalid(
                f"takes {counted(wanted, 'input')} and 1 init, but has {counted(inputs, 'input')} and "
                f"{counted(inits, 'init')}"
            )

    def finish(self, op: LinalgOp) -> None:
        recipe, location = self._recipe(op), op.location
        block = Block(recipe.argument_types, location)
        values = list(block.arguments)
        for definition, operands, result_types, properties in recipe.steps:
            step = definition.view(
                definition, [values[at] for at in operands], result_types, properties, EMPTY, location
            )
            block.append(step)
            values += step.results
        set_body(op, block)

    def is_overridden(self, op: LinalgOp) -> bool:
        """Whether the op's body may compute something else than custom form would imply."""
        try:
            recipe = self._recipe(op)
        except Invalid:
            return True
        return not (_follows(op.body, recipe) or _is_equivalent(op.body, recipe))

    def _recipe(self, op: LinalgOp) -> Recipe:
        key = (op.properties, *[operand.type for operand in op.operands])
        recipe = self._recipes.get(key)
        if recipe is None:
            self.check_counts(op)
            elements = tuple([element_type(operand.type) for operand in op.operands])
            casts_unsigned = op.properties.get("cast") is CAST["cast_unsigned"]
            recipe = self._recipes[key] = _write_recipe(self.formula(op), elements, casts_unsigned)
        return recipe


def set_body(op: Operation, block: Block) -> None:
    region = Region((block,))
    region.parent = op
    op.regions = [region]


def yield_definition() -> OpDef:
    definition = STANDARD.find("linalg.yield")
    assert definition is not None
    return definition


@functools.cache
def _write_recipe(formula: Formula, elements: tuple[Type, ...], casts_unsigned: bool) -> Recipe:
    writer = Writer(len(elements), casts_unsigned)
    result = formula.compute(writer, *[Term(number, type_) for number, type_ in enumerate(elements)])
    if result.type is not elements[-1]:
        raise Invalid(f"gives elements of type {result.type}, but its init holds {elements[-1]}")
    return Recipe(elements, (*writer.steps, Step(yield_definition(), (result.number,), (), EMPTY)))


def _follows(block: Block, recipe: Recipe) -> bool:
    """Whether the block is the recipe, op for op."""
    values, op = list(block.arguments), block.first
    for definition, operands, result_types, properties in recipe.steps:
        if op is None or op.definition is not definition or op.properties is not properties:
            return False
        if op.attributes is not EMPTY or op.regions or op.operands != [values[at] for at in operands]:
            return False
        if tuple([result.type for result in op.results]) != result_types:
            return False
        values += op.results
        op = op.next
    return op is None


def _is_equivalent(block: Block, recipe: Recipe) -> bool:
    """Whether the two differ only in the order of ops or of commuting operands, and in where constants stand."""
    classes: dict[tuple[object, ...], int] = {}

    def class_of(definition: OpDef, operands: Sequence[int], types: Sequence[Type], properties: DictAttr) -> int:
        ordered = sorted(operands) if definition.traits & Trait.COMMUTATIVE else operands
        return classes.setdefault((definition, properties, *types, *ordered), len(block.arguments) + len(classes))

    implied = list(range(len(recipe.argument_types)))
    for step in recipe.steps:
        implied.append(
            class_of(step.definition, [implied[at] for at in step.operands], step.result_types, step.properties)
        )
    implied_count = len(classes)

    known: dict[Value, int] = {argument: argument.index for argument in block.arguments}
    outside = [value.op for op in block for value in op.operands if value.op and value.block is not block]
    for op in [*[op for op in outside if op.has(Trait.CONSTANT)], *block]:
        if op.regions or op.attributes is not EMPTY or any(operand not in known for operand in op.operands):
            return False
        operands, types = [known[operand] for operand in op.operands], [result.type for result in op.results]
        known.update(dict.fromkeys(op.results, class_of(op.definition, operands, types, op.properties)))
    # The yield is one of the ops, so if none made a new class, it yields what the recipe does.
    return len(classes) == implied_count
