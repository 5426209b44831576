"""Verifiers of the scf dialect."""

from __future__ import annotations

from collections import Counter

from pyopt.dialects.control_flow import check_branch, require_arguments, require_passed, spell_types, types_of
from pyopt.dialects.scf.views import PARALLEL_INSERT, For, Forall, IndexSwitch, Parallel, While
from pyopt.ir.attributes import ArrayAttr, DenseArrayAttr
from pyopt.ir.core import Block, Operation
from pyopt.ir.diagnostics import Invalid, Note, counted
from pyopt.ir.interfaces import constant_integer
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, INDEX


def yields_results(op: Operation) -> None:
    """Every scf.yield directly in `op` gives values of the types of its results."""
    for region in op.regions:
        for block in region.blocks:
            last = block.terminator
            if last.name == "scf.yield":
                require_passed(last, last.operands, op.results, "its results")


def for_body(op: For) -> None:
    require_arguments(op.body, [op.operands[0].type, *types_of(op.results)])


def forall(op: Forall) -> None:
    for name, noun in (("LowerBound", "lower bound"), ("UpperBound", "upper bound"), ("Step", "step")):
        static = op.property_as(f"static{name}", DenseArrayAttr).values
        if len(static) != op.rank:
            raise Invalid(f"has {counted(op.rank, 'lower bound')}, but {counted(len(static), noun)}")
        wanted, given = static.count(DYNAMIC), len(op.operand_group(f"dynamic{name}"))
        if wanted != given:
            raise Invalid(f"has {counted(wanted, f'dynamic {noun}')}, but {counted(given, 'operand')} for them")
    if op.mapping is not None and op.mapping.items and not _could_map(op.mapping, op.rank):
        raise Invalid(f"has {counted(op.rank, 'dimension')}, but its mapping has {len(op.mapping.items)}")


def _could_map(mapping: ArrayAttr, rank: int) -> bool:
    """One item for each dimension, and perhaps a mask. We know only that a mask is another kind of attribute."""
    if len(mapping.items) != rank + 1:
        return len(mapping.items) == rank
    kinds = {str(item).partition("<")[0] for item in mapping.items}
    return rank == 0 or len(kinds) > 1 or "." not in kinds.pop()


def forall_body(op: Forall) -> None:
    require_arguments(op.body, [INDEX] * op.rank + types_of(op.results))


def in_parallel(op: Operation) -> None:
    loop, block = op.parent_op, op.regions[0].entry
    assert isinstance(loop, Forall)
    require_arguments(block, [])
    outputs = set(loop.iter_args)
    for member in block:
        if member.name == PARALLEL_INSERT:
            if len(member.operands) > 1 and member.operands[1] not in outputs:
                raise Invalid("may insert only into a shared output of its scf.forall", at=member.location)
        elif not member.has(Trait.OPAQUE):
            raise Invalid(f"may hold only {PARALLEL_INSERT}", Note(member.location, f"this is {member.name}"))


def parallel(op: Parallel) -> None:
    lowers, uppers, steps = [len(op.operand_group(name)) for name in ("lowerBound", "upperBound", "step")]
    if min(lowers, uppers) < steps:
        raise Invalid(
            f"has {counted(lowers, 'lower bound')}, {counted(uppers, 'upper bound')} and {counted(steps, 'step')}"
        )
    if not steps:
        raise Invalid("needs at least one dimension")


def parallel_body(op: Parallel) -> None:
    for step in map(constant_integer, op.steps):
        if step is not None and step <= 0:
            raise Invalid(f"needs positive steps, but one is {step}")
    require_arguments(op.body, [INDEX] * len(op.steps))
    _require_ending(op.body, "scf.reduce", "its body")
    reduce = op.body.terminator
    if len(reduce.operands) != len(op.results):
        raise Invalid(f"has {counted(len(op.results), 'result')}, but reduces {counted(len(reduce.operands), 'value')}")
    given, wanted = types_of(reduce.operands), types_of(op.results)
    if given != wanted:
        raise Invalid(f"has the results {spell_types(wanted)}, but reduces {spell_types(given)}", at=reduce.location)
    if types_of(op.inits) != wanted:
        raise Invalid(f"has the results {spell_types(wanted)}, but starts from {spell_types(types_of(op.inits))}")


def reduce(op: Operation) -> None:
    if len(op.regions) != len(op.operands):
        raise Invalid(f"has {counted(len(op.operands), 'operand')}, but {counted(len(op.regions), 'region')}")
    for number, (operand, region) in enumerate(zip(op.operands, op.regions, strict=True)):
        require_arguments(region.entry, [operand.type] * 2, f"region {number}")


def reduce_endings(op: Operation) -> None:
    for number, region in enumerate(op.regions):
        _require_ending(region.entry, "scf.reduce.return", f"region {number}")


def reduce_return(op: Operation) -> None:
    assert op.parent is not None
    given, wanted = op.operands[0].type, op.parent.arguments[0].type
    if given is not wanted:
        raise Invalid(f"gives {given}, but its region combines values of type {wanted}")


def while_regions(op: While) -> None:
    _require_ending(op.before, "scf.condition", "its first region")
    _require_ending(op.after, "scf.yield", "its 'do' region")


def while_flow(op: While) -> None:
    condition, back_edge = op.before.terminator, op.after.terminator
    require_arguments(op.before, types_of(op.operands), "its first region")
    require_passed(condition, condition.operands[1:], op.results, "its results")
    require_arguments(op.after, types_of(op.results), "its 'do' region")
    require_passed(back_edge, back_edge.operands, op.operands, "its initial values")


def _require_ending(block: Block, wanted: str, subject: str) -> None:
    if block.last is None:
        raise Invalid(f"needs {subject} to end with {wanted}")
    if block.last.name != wanted:
        raise Invalid(f"needs {subject} to end with {wanted}", Note(block.last.location, "it ends here"))


def index_switch(op: IndexSwitch) -> None:
    if len(op.cases) != len(op.case_regions):
        raise Invalid(f"has {counted(len(op.cases), 'case value')}, but {counted(len(op.case_regions), 'case region')}")
    for case, count in Counter(op.cases).items():
        if count > 1:
            raise Invalid(f"has the case {case} more than once")


def switch_regions(op: IndexSwitch) -> None:
    check_branch(op)
    for region in op.regions:
        _require_ending(region.entry, "scf.yield", "each region")


def execute_region(op: Operation) -> None:
    require_arguments(op.regions[0].entry, [])
