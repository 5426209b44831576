"""How --canonicalize simplifies branches between blocks."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.build import constant
from pyopt.dialects.arith.folds.comparisons import may_select
from pyopt.dialects.cf import ops as cf
from pyopt.dialects.cf.edges import Edge, IncomingEdges, edges_of, set_edges
from pyopt.dialects.cf.views import ConditionalJump, Jump, Switch
from pyopt.dialects.rewriting import Rewriter, Rules, holds_only_terminator
from pyopt.dialects.ub import ops as ub
from pyopt.ir.attributes import FALSE, TRUE
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.interfaces import constant_integer
from pyopt.ir.types import VectorType

RULES = Rules()

_UNREACHABLE = ub.DIALECT["unreachable"]


def _jump_to(op: Jump, edge: Edge, rewriter: Rewriter) -> bool:
    rewriter.analysis(IncomingEdges).move(op.successors, [edge.target])
    rewriter.before(op).build(cf.BR, [], (), [edge.target], passed=edge.passed)
    return rewriter.erase(op)


def _redirect(op: Jump, edges: Sequence[Edge], rewriter: Rewriter) -> bool:
    rewriter.analysis(IncomingEdges).move(op.successors, [edge.target for edge in edges])
    set_edges(op, edges)
    return rewriter.changed(op)


@RULES.pattern(cf.ASSERT)
def assertion_holds(op: Operation, rewriter: Rewriter) -> bool:
    return constant_integer(op.operands[0]) == 1 and rewriter.erase(op)


@RULES.pattern(cf.BR)
def merge_with_successor(op: Jump, rewriter: Rewriter) -> bool:
    block, [target], passed = op.parent, op.successors, list(op.operands)
    if block is None or not rewriter.analysis(IncomingEdges).is_only_way_in(block, target):
        return False
    rewriter.erase(op)
    for argument, value in zip(target.arguments, passed, strict=True):
        rewriter.replace_uses(argument, value)
    # The empty block goes with those that cannot be reached, since taking one out of its region's list is O(n).
    rewriter.move_ops(target, block, None)
    rewriter.at_end(target, op.location).build(_UNREACHABLE)
    return True


@RULES.pattern(cf.COND_BR)
def constant_condition(op: ConditionalJump, rewriter: Rewriter) -> bool:
    condition = constant_integer(op.operands[0])
    return condition is not None and _jump_to(op, edges_of(op)[0 if condition else 1], rewriter)


@RULES.pattern(cf.COND_BR)
def edge_to_unreachable(op: ConditionalJump, rewriter: Rewriter) -> bool:
    edges = edges_of(op)
    for edge, other in (edges, edges[::-1]):
        if holds_only_terminator(edge.target) and edge.target.terminator.definition is _UNREACHABLE:
            return _jump_to(op, other, rewriter)
    return False


@RULES.pattern(cf.SWITCH)
def constant_flag(op: Switch, rewriter: Rewriter) -> bool:
    flag, cases = constant_integer(op.operands[0]), op.case_values
    if flag is None and cases:
        return False
    return _jump_to(op, edges_of(op)[cases.index(flag) + 1 if flag is not None and flag in cases else 0], rewriter)


@RULES.pattern(cf.SWITCH)
def cases_like_default(op: Switch, rewriter: Rewriter) -> bool:
    default, *others = edges_of(op)
    kept = [(number, edge) for number, edge in zip(op.case_values, others, strict=True) if edge != default]
    if len(kept) == len(others):
        return False
    if not kept:
        return _jump_to(op, default, rewriter)
    numbers = DenseElementsAttr.of_bits(VectorType([len(kept)], op.operands[0].type), [number for number, _ in kept])
    op.set_property("case_values", numbers)
    return _redirect(op, [default, *[edge for _, edge in kept]], rewriter)


@RULES.pattern(cf.BR, cf.COND_BR, cf.SWITCH)
def skip_forwarding_blocks(op: Jump, rewriter: Rewriter) -> bool:
    edges = edges_of(op)
    shortened = list(edges)
    for position, edge in enumerate(edges):
        if path := _forwarding_path(edge.target):
            # The jumps on the way are shortened too, last first, so that no later edge walks the whole path again.
            for jump, following in reversed(list(pairwise(path))):
                _redirect(jump, [_forwarded(edges_of(jump)[0], following)], rewriter)
            shortened[position] = _forwarded(edge, path[0])
    return shortened != edges and _redirect(op, shortened, rewriter)


def _forwarding_path(block: Block) -> list[Jump]:
    """The jumps of the blocks from this one on that do nothing else. There are none if they form a cycle."""
    path: dict[Jump, None] = {}
    while isinstance(jump := block.first, Jump) and jump.definition is cf.BR:
        if jump in path:
            return []
        if any(user is not jump for argument in block.arguments for user in argument.uses):
            break
        path[jump] = None
        [block] = jump.successors
    return list(path)


def _forwarded(edge: Edge, jump: Jump) -> Edge:
    passed = [edge.passed[value.index] if value.argument_of is edge.target else value for value in jump.operands]
    return Edge(jump.successors[0], passed)


@RULES.pattern(cf.COND_BR)
def same_successor(op: ConditionalJump, rewriter: Rewriter) -> bool:
    first, second = edges_of(op)
    if first.target is not second.target:
        return False
    if first != second and rewriter.analysis(IncomingEdges).count(first.target) > 2:
        return False
    if not all(a is b or may_select(a) for a, b in zip(first.passed, second.passed, strict=True)):
        return False
    builder = rewriter.before(op)

    def choose(a: Value, b: Value) -> Value:
        return builder.build(arith.SELECT, condition=op.operands[0], true_value=a, false_value=b).result

    passed = [a if a is b else choose(a, b) for a, b in zip(first.passed, second.passed, strict=True)]
    return _jump_to(op, Edge(first.target, passed), rewriter)


@RULES.pattern(cf.COND_BR)
def condition_known_in_successors(op: ConditionalJump, rewriter: Rewriter) -> bool:
    condition, changed = op.operands[0], False
    for target, known in zip(op.successors, (TRUE, FALSE), strict=True):
        if op.parent is None or not rewriter.analysis(IncomingEdges).is_only_way_in(op.parent, target):
            continue
        if users := {user for user in target if user in condition.uses}:
            changed |= rewriter.replace_uses(condition, constant(rewriter.before(op), known), users.__contains__)
    return changed
