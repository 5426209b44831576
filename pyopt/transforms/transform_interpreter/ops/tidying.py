"""The ops that run a clean-up, or a whole pass, on a part of the payload."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

from pyopt.dialects.transform.properties import is_set, parameter_index, string_of
from pyopt.ir.attributes import ArrayAttr, Attribute, DictAttr, FloatAttr, IntegerAttr, StringAttr, spell_integer
from pyopt.ir.core import Operation
from pyopt.ir.traits import Trait
from pyopt.transforms import canonicalize
from pyopt.transforms.cse import merge_equal_ops
from pyopt.transforms.transform_interpreter.handles import Item
from pyopt.transforms.transform_interpreter.step import Results, Step
from pyopt.transforms.transform_interpreter.table import runs
from pyopt.transforms.unused import erase_unused

PATTERN_SETS: Final = (
    "transform.apply_patterns.canonicalization",
    "transform.apply_patterns.linalg.tiling_canonicalization",
)
"""The second is a part of the first, and pyopt applies all of the first for either."""

_ONLY_FOLD: Final = canonicalize.Options(enable_patterns=("",))


def _tidy_each(step: Step, tidy: Callable[[Operation], object]) -> Results:
    def apply(op: Operation) -> Results:
        if op.encloses(step.op):
            remedy = "match the functions, and apply it to those"
            raise step.error(f"cannot be applied to an op that holds the script; {remedy}", step.note(op))
        tidy(op)
        step.context.invalidate()
        step.record(op)
        return [[op]] if step.op.results else []

    return step.each(apply)


def simplify(step: Step, op: Operation, options: canonicalize.Options | None = None) -> None:
    canonicalize.canonicalize(op, options or canonicalize.Options(), step.interpreter.handles)
    step.context.invalidate()


@runs("apply_cse", "tidied")
def _apply_cse(step: Step) -> Results:
    return _tidy_each(step, lambda op: merge_equal_ops(op, step.interpreter.handles))


@runs("apply_dce", "tidied")
def _apply_dce(step: Step) -> Results:
    return _tidy_each(step, erase_unused)


@runs("apply_patterns", "tidied")
def _apply_patterns(step: Step) -> Results:
    options = None if any(block.first for block in step.op.regions[0].blocks) else _ONLY_FOLD

    def tidy(op: Operation) -> None:
        simplify(step, op, options)
        while is_set(step.op, "apply_cse") and merge_equal_ops(op, step.interpreter.handles):
            simplify(step, op, options)

    return _tidy_each(step, tidy)


@runs("apply_registered_pass", "ran a pass on", consumes="target")
def _apply_registered_pass(step: Step) -> Results:
    name = string_of(step.op, "pass_name") or ""
    options = pass_options(step.op, [step.held_by(handle) for handle in step.op.operand_group("parameters")])

    def run(op: Operation) -> None:
        if not op.has(Trait.ISOLATED):
            raise step.failure(f"needs an op with an isolated body, like func.func, not '{op.name}'", step.note(op))
        step.interpreter.host.run_pass(step.op, name, options, op)

    return _tidy_each(step, run)


def pass_options(op: Operation, parameters: Sequence[Sequence[Item]]) -> dict[str, str]:
    """As they would be written on the command line."""

    def spell(option: Item) -> str:
        index = parameter_index(option) if isinstance(option, Attribute) else None
        if index is not None or isinstance(option, ArrayAttr):
            return ",".join(map(spell, option.items if isinstance(option, ArrayAttr) else parameters[index or 0]))
        if isinstance(option, IntegerAttr):
            return spell_integer(option.value, option.type)
        return str(option.value if isinstance(option, StringAttr | FloatAttr) else option)

    return {key: spell(option) for key, option in op.property_as("options", DictAttr).items()}
