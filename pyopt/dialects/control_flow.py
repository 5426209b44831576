"""What the loops and branches of scf and affine have in common: carried values, and the types that regions exchange."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from pyopt.ir.builder import Builder
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import Invalid, Note, counted
from pyopt.ir.interfaces import Branch, CarryingLoop, LoopLike, YieldingLoop
from pyopt.ir.locations import Location
from pyopt.ir.types import INDEX, Type, spell_list
from pyopt.syntax.directive import Directive
from pyopt.syntax.draft import Argument, Draft
from pyopt.syntax.printer import Printer

# Views


class CarriesLast(CarryingLoop):
    """A loop whose inits are its last operands and whose iter_args are its last arguments, so both grow in O(1)."""

    __slots__ = ()
    INITS: ClassVar[str]
    """The name of that last group of operands."""

    @property
    def induction_variables(self) -> list[Value]:
        arguments = self.body.arguments
        return arguments[: len(arguments) - len(self.results)]

    @property
    def inits(self) -> list[Value]:
        return self.operands[len(self.operands) - len(self.results) :]

    @property
    def iter_args(self) -> list[Value]:
        arguments = self.body.arguments
        return arguments[len(arguments) - len(self.results) :]

    def add_carried(self, init: Value) -> tuple[Value, Value]:
        self.append_to_operand_group(self.INITS, init)
        return self.body.add_argument(init.type, self.location), self.add_result(init.type)

    def remove_carried(self, indices: Iterable[int]) -> None:
        removed = set(indices)
        iter_args = self.iter_args
        self._stop_updating(removed)
        self.set_operand_group(self.INITS, _without(self.inits, removed))
        self.body.erase_arguments([iter_args[index].index for index in removed])
        self.erase_results(removed)

    def _stop_updating(self, indices: set[int]) -> None:
        """Take these carried values out of the terminator."""
        raise NotImplementedError


class SequentialLoop(CarriesLast, YieldingLoop):
    """scf.for and affine.for."""

    __slots__ = ()

    @property
    def induction_variable(self) -> Value:
        return self.body.arguments[0]

    def add_carried(self, init: Value) -> tuple[Value, Value]:
        iter_arg, result = super().add_carried(init)
        terminator = self.body.terminator
        terminator.splice_operands(slice(len(terminator.operands), None), [iter_arg])
        return iter_arg, result

    def _stop_updating(self, indices: set[int]) -> None:
        self.body.terminator.set_operands(_without(self.yielded, indices))


class Conditional(Branch):
    """scf.if and affine.if."""

    __slots__ = ()

    @property
    def then_block(self) -> Block:
        return self.regions[0].entry

    @property
    def else_block(self) -> Block | None:
        return self.regions[1].entry if self.regions[1].blocks else None


def _without(values: Sequence[Value], indices: set[int]) -> list[Value]:
    return [value for index, value in enumerate(values) if index not in indices]


# Constructors


def conditional_regions(yield_op: OpDef, has_results: bool, with_else: bool, location: Location) -> list[Region]:
    """The then and else regions of a new op. Without results each has its yield; with them that is the caller's job."""
    regions = [Region([Block()]), Region([Block()] if with_else or has_results else [])]
    for region in regions:
        if region.blocks and not has_results:
            Builder(region.entry, None, location).build(yield_op)
    return regions


# Checks


def types_of(values: Iterable[Value]) -> list[Type]:
    return [value.type for value in values]


def spell_types(types: Iterable[Type]) -> str:
    return f"({spell_list(types, str)})"


def require_arguments(block: Block, wanted: Sequence[Type], subject: str = "its body") -> None:
    given = types_of(block.arguments)
    if given != list(wanted):
        raise Invalid(f"needs {subject} to take {spell_types(wanted)}, but it takes {spell_types(given)}")


def require_passed(terminator: Operation, passed: Sequence[Value], receivers: Sequence[Value], subject: str) -> None:
    """`subject` names the receivers, as in "its results"."""
    given, wanted = types_of(passed), types_of(receivers)
    if given != wanted:
        raise Invalid(
            f"needs {terminator.name} to give {spell_types(wanted)}, to match {subject}, "
            f"but it gives {spell_types(given)}",
            Note(terminator.location, "the values are given here"),
        )


def check_branch(op: Operation) -> None:
    for region in op.regions:
        if not region.blocks:
            if op.results:
                raise Invalid("has results, so it needs an else region")
        elif region.entry.arguments:
            raise Invalid("takes no block arguments")


# Syntax


class CarriedValues(Directive):
    """`(%sum = %zero) -> (f32)`, after the piece that names the induction variables."""

    rule = "scf_carried"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        assignments, types = parsed
        draft.types["results"] = types
        read_assignments(draft, self.names[0], assignments, types)

    def write(self, op: CarriesLast, printer: Printer) -> str:
        return f"({spell_assignments(op.iter_args, op.inits, printer)}) -> ({printer.types_of(op.results)})"

    def is_present(self, op: CarriesLast) -> bool:
        return bool(op.results)


def read_assignments(draft: Draft, group: str, assignments: Sequence[Sequence[Any]], types: Sequence[Type]) -> None:
    if len(assignments) != len(types):
        raise Invalid(f"carries {counted(len(assignments), 'value')}, but gives {counted(len(types), 'type')}")
    draft.operands[group] = [init for _, _, init in assignments]
    draft.types[group] = list(types)
    draft.entry_arguments += [
        Argument(name, type_, location) for (name, location, _), type_ in zip(assignments, types, strict=True)
    ]


def spell_assignments(arguments: Sequence[Value], inits: Sequence[Value], printer: Printer) -> str:
    pairs = zip(arguments, inits, strict=True)
    return ", ".join([f"{printer.value(argument)} = {printer.value(init)}" for argument, init in pairs])


class InductionVariables(Directive):
    """`(%i, %j)`"""

    rule = "scf_induction_variables"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        draft.entry_arguments = [Argument(name, INDEX, location) for name, location in parsed]

    def write(self, op: LoopLike, printer: Printer) -> str:
        return f"({printer.values(op.induction_variables)})"
