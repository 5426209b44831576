"""scf.if, scf.index_switch and scf.execute_region."""

from __future__ import annotations

from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.build import constant
from pyopt.dialects.arith.folds.comparisons import may_select
from pyopt.dialects.arith.folds.integers import negated
from pyopt.dialects.arith.folds.poison import may_be_poison
from pyopt.dialects.control_flow import Conditional
from pyopt.dialects.rewriting import Rewriter, Rules, holds_only_terminator
from pyopt.dialects.scf import ops as scf
from pyopt.dialects.scf.views import If, IndexSwitch
from pyopt.ir.attributes import FALSE, TRUE
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.interfaces import Branch, constant_integer, constant_of

RULES = Rules()

_MOST_COMBINED_RESULTS = 32
"""Each step of combining a long row of ifs costs as much as the results gathered so far."""


class _SearchedIfs(set[Operation]):
    """Searching an if's body takes more than constant time, so it is done once in a sweep."""


def _blocks(op: Operation) -> list[Block]:
    return [block for region in op.regions for block in region.blocks]


def _is_yielded_from_outside(op: Branch, value: Value) -> bool:
    """For a value that one of its regions yields."""
    return value.block is None or value.block.parent_op is not op


@RULES.pattern(scf.IF)
def swap_for_negated_condition(op: If, rewriter: Rewriter) -> bool:
    if op.else_block is None or (opposite := negated(op.condition)) is None:
        return False
    op.regions = op.regions[::-1]
    return rewriter.set_operand(op, 0, opposite)


@RULES.pattern(scf.IF)
def combine_with_previous_if(op: If, rewriter: Rewriter) -> bool:
    """Two neighbours that test one condition, or it and its negation, become one."""
    first = op.previous
    if not isinstance(first, If) or len(first.results) > _MOST_COMBINED_RESULTS:
        return False
    if first.condition is op.condition:
        regions = list(op.regions)
    elif negated(op.condition) is first.condition or negated(first.condition) is op.condition:
        regions = list(op.regions[::-1])
    else:
        return False
    results = [first.add_result(result.type) for result in op.results]
    for target, source in zip(first.regions, regions, strict=True):
        if source.blocks:
            _append_region(first, target, source, rewriter)
    rewriter.changed(first)
    return rewriter.replace(op, results)


def _append_region(owner: If, target: Region, source: Region, rewriter: Rewriter) -> None:
    if not target.blocks:
        rewriter.at_end(target.append(Block()), owner.location).build(scf.YIELD)
    terminator = target.entry.terminator
    if yielded := list(terminator.operands):
        inside = set(source.entry)
        for result, value in zip(owner.results, yielded, strict=False):
            rewriter.replace_uses(result, value, lambda user: user.ancestor_in(source.entry) in inside)
    terminator.set_operands([*yielded, *rewriter.inline(source.entry, terminator)])


@RULES.pattern(scf.IF)
def combine_with_nested_if(op: If, rewriter: Rewriter) -> bool:
    """An if that holds only another, where neither else does anything, tests both conditions at once."""
    inner, outer_yield = op.then_block.first, op.then_block.terminator
    if not isinstance(inner, If) or inner.next is not outer_yield:
        return False
    # The outer condition may be what keeps a poisoned inner one from being tested.
    if may_be_poison(inner.condition):
        return False
    if not all(block is None or holds_only_terminator(block) for block in (op.else_block, inner.else_block)):
        return False
    selected = []
    for result in op.results:
        value, otherwise = op.alternatives(result)
        if value.op is not inner and may_select(value):
            selected.append((result, value, otherwise))
        elif value.op is not inner or inner.alternatives(value)[1] is not otherwise:
            return False
    builder, condition = rewriter.before(op), op.condition
    both = builder.build(arith.ANDI, lhs=condition, rhs=inner.condition).result
    for result, value, otherwise in selected:
        choice = builder.build(arith.SELECT, condition=condition, true_value=value, false_value=otherwise)
        rewriter.replace_uses(result, choice.result)
    rewriter.replace(inner, rewriter.inline(inner.then_block, inner))
    return rewriter.set_operand(op, 0, both)


@RULES.pattern(scf.IF)
def condition_known_in_branches(op: If, rewriter: Rewriter) -> bool:
    condition, changed = op.condition, False
    searched = rewriter.analysis(_SearchedIfs)
    if len(condition.uses) == 1 or constant_of(condition) is not None or op in searched:
        return False
    searched.add(op)
    for block, known in ((op.else_block, FALSE), (op.then_block, TRUE)):
        if block and (users := _users_within(condition, block)):
            changed |= rewriter.replace_uses(condition, constant(rewriter.before(op), known), users.__contains__)
    return changed


def _users_within(value: Value, block: Block) -> set[Operation]:
    """Looks through the block or through the users, whichever ends first, since either may be very many."""
    found = set()
    nested = (inner for op in block for inner in op.walk())
    for _, inner in zip(value.uses, nested, strict=False):
        if inner in value.uses:
            found.add(inner)
        if inner is block.last:
            return found
    return {user for user in value.uses if user.ancestor_in(block) is not None}


@RULES.pattern(scf.IF)
def select_between_outside_values(op: If, rewriter: Rewriter) -> bool:
    changed = False
    for result in op.results:
        if_true, if_false = op.alternatives(result)
        if not result.uses or not may_select(result):
            continue
        if _is_yielded_from_outside(op, if_true) and _is_yielded_from_outside(op, if_false):
            fields = {"condition": op.condition, "true_value": if_true, "false_value": if_false}
            chosen = if_true if if_true is if_false else rewriter.before(op).build(arith.SELECT, **fields).result
            changed |= rewriter.replace_uses(result, chosen)
    return changed


@RULES.pattern(scf.IF)
def drop_empty_else(op: Conditional, rewriter: Rewriter) -> bool:
    if op.results or op.else_block is None or not holds_only_terminator(op.else_block):
        return False
    rewriter.erase(op.else_block.terminator)
    op.regions[1].blocks.clear()
    return rewriter.changed(op)


@RULES.pattern(scf.IF)
def constant_condition(op: If, rewriter: Rewriter) -> bool:
    condition = constant_integer(op.condition)
    if condition is None:
        return False
    block = op.then_block if condition else op.else_block
    return rewriter.replace(op, rewriter.inline(block, op) if block else [])


@RULES.pattern(scf.INDEX_SWITCH)
def constant_case(op: IndexSwitch, rewriter: Rewriter) -> bool:
    number = constant_integer(op.operands[0])
    if number is None:
        return False
    region = op.case_regions[op.cases.index(number)] if number in op.cases else op.default_region
    return rewriter.replace(op, rewriter.inline(region.entry, op))


@RULES.pattern(scf.IF, scf.INDEX_SWITCH)
def repeated_results(op: Branch, rewriter: Rewriter) -> bool:
    changed = False
    firsts: dict[tuple[Value, ...], Value] = {}
    for result in op.results:
        values = op.alternatives(result)
        same = values[0] if len(set(values)) == 1 and _is_yielded_from_outside(op, values[0]) else None
        changed |= rewriter.replace_uses(result, same or firsts.setdefault(tuple(values), result))
    return changed


@RULES.pattern(scf.EXECUTE_REGION)
def inline_single_block(op: Operation, rewriter: Rewriter) -> bool:
    blocks = _blocks(op)
    if "no_inline" in op.properties or len(blocks) > 1 or blocks[0].terminator.definition is not scf.YIELD:
        return False
    return rewriter.replace(op, rewriter.inline(blocks[0], op))


@RULES.pattern(scf.IF, scf.INDEX_SWITCH, scf.EXECUTE_REGION)
def dead_results(op: Operation, rewriter: Rewriter) -> bool:
    dead = {result.index for result in op.results if not result.uses}
    if not dead:
        return False
    ends = [block.terminator for block in _blocks(op) if not block.successors]
    if any(end.definition is not scf.YIELD for end in ends):
        return False
    for end in ends:
        rewriter.drop_operands(end, dead)
    op.erase_results(dead)
    return rewriter.changed(op)
