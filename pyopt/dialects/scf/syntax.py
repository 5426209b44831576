"""The irregular pieces of scf's custom syntax. Their rules are in grammar/scf.lark."""

from __future__ import annotations

from collections.abc import Sized
from typing import Any

from pyopt.dialects.control_flow import CarriedValues, InductionVariables, read_assignments, spell_assignments, types_of
from pyopt.dialects.scf.views import For, Forall, IndexSwitch, While
from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.core import Operation, Region
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.types import DYNAMIC, INDEX, FunctionType, Type
from pyopt.syntax.common_directives import RegionAfterArguments
from pyopt.syntax.directive import Directive
from pyopt.syntax.draft import Argument, Draft, Name
from pyopt.syntax.printer import Printer


class Counter(Directive):
    """The `%i` of scf.for."""

    rule = "VALUE"

    def read(self, draft: Draft, parsed: Name) -> None:
        draft.entry_arguments = [Argument(parsed, INDEX)]

    def write(self, op: For, printer: Printer) -> str:
        return printer.value(op.induction_variable)


class CounterType(Directive):
    """`: i32`, or nothing for index."""

    rule = "scf_counter_type"

    def read(self, draft: Draft, parsed: Type | None) -> None:
        draft.types["lowerBound"] = [parsed or INDEX]
        if parsed is not None:
            draft.entry_arguments[0] = draft.entry_arguments[0]._replace(type=parsed)

    def write(self, op: For, printer: Printer) -> str:
        type_ = op.induction_variable.type
        return "" if type_ is INDEX else f"  : {printer.show(type_)}"


class ForallBounds(Directive):
    """`in (%n, 4)`, or `= (0, 0) to (%n, 4) step (1, 2)`"""

    rule = "scf_forall_bounds"

    def read(self, draft: Draft, parsed: list[list[Name | int]]) -> None:
        rank = len(draft.entry_arguments)
        lists: list[list[Name | int]] = parsed if len(parsed) == 3 else [[0] * rank, parsed[0], [1] * rank]
        for name, items in zip(("LowerBound", "UpperBound", "Step"), lists, strict=True):
            _require_rank(draft, items)
            draft.operands[f"dynamic{name}"] = [item for item in items if isinstance(item, Name)]
            static = [DYNAMIC if isinstance(item, Name) else item for item in items]
            draft.attributes[f"static{name}"] = DenseArrayAttr(static)

    def write(self, op: Forall, printer: Printer) -> str:
        uppers = printer.indices(op.upper_bounds)
        if op.is_normalized:
            return f"in ({uppers})"
        return f"= ({printer.indices(op.lower_bounds)}) to ({uppers}) step ({printer.indices(op.steps)})"


def _require_rank(draft: Draft, bounds: Sized) -> None:
    rank = len(draft.entry_arguments)
    if len(bounds) != rank:
        raise Invalid(f"has {counted(rank, 'induction variable')}, but a list of {len(bounds)} bounds or steps")


class ForallBody(RegionAfterArguments):
    def write(self, op: Any, printer: Printer) -> str:
        has_content = op.results or op.in_parallel.first or op.body.terminator.attributes.entries
        return printer.region(op.regions[0], arguments=False, terminator=bool(has_content))


class ParallelBody(RegionAfterArguments):
    """Its scf.reduce may be left out, but is always printed. Being late, it also ties the earlier pieces together."""

    def read(self, draft: Draft, parsed: Region) -> None:
        for name in ("lowerBound", "upperBound", "step"):
            _require_rank(draft, draft.operands[name])
        draft.types["initVals"] = draft.types["results"]
        super().read(draft, parsed)

    def write(self, op: Operation, printer: Printer) -> str:
        return printer.region(op.regions[0], arguments=False, terminator=True)


class Reductions(Directive):
    """`{ ... }, { ... }`"""

    rule = "some_regions"
    holds_region = True

    def read(self, draft: Draft, parsed: list[Region]) -> None:
        draft.regions[self.names[0]] = parsed

    def write(self, op: Operation, printer: Printer) -> str:
        return ", ".join([printer.region(region) for region in op.regions])

    def is_present(self, op: Operation) -> bool:
        return bool(op.regions)


class WhileHeader(Directive):
    """` (%a = %init) : (f32) -> f32`"""

    rule = "scf_while_header"

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        assignments, signature = parsed
        if not isinstance(signature, FunctionType):
            raise Invalid(f"needs a function type such as (i32) -> i32 here, not {signature}")
        read_assignments(draft, "inits", assignments or [], signature.inputs)
        draft.types["results"] = list(signature.results)

    def write(self, op: While, printer: Printer) -> str:
        assignments = f" ({spell_assignments(op.iter_args, op.inits, printer)})" if op.operands else ""
        return f"{assignments} : {printer.show(FunctionType(types_of(op.operands), types_of(op.results)))}"


class Cases(Directive):
    """`case 1 { ... }`, each on a line of its own, and the start of the line after them."""

    rule = "scf_cases"
    holds_region = True

    def read(self, draft: Draft, parsed: list[Any]) -> None:
        values, regions = parsed[::2], parsed[1::2]
        for value, region in zip(values, regions, strict=True):
            last = region.blocks[-1].last if region.blocks else None
            if last is None or last.name != "scf.yield":
                raise Invalid(f"needs case {value} to end with scf.yield, which only the default may leave out")
            if not -(2**63) <= value < 2**63:
                raise Invalid(f"has the case {value}, which does not fit in 64 bits")
        draft.attributes["cases"] = DenseArrayAttr(values)
        draft.regions["caseRegions"] = regions

    def write(self, op: IndexSwitch, printer: Printer) -> str:
        new_line = f"\n{printer.indent}"
        cases = zip(op.cases, op.case_regions, strict=True)
        lines = [f"{new_line}case {case} {printer.region(region, terminator=True)}" for case, region in cases]
        return "".join(lines) + new_line


DIRECTIVES: dict[str, type[Directive]] = {
    "counter": Counter,
    "counter_type": CounterType,
    "induction_variables": InductionVariables,
    "carried": CarriedValues,
    "forall_bounds": ForallBounds,
    "forall_body": ForallBody,
    "parallel_body": ParallelBody,
    "reductions": Reductions,
    "while_header": WhileHeader,
    "cases": Cases,
}
