"""The primitive `hoist_subsets`, and the pass that calls it for each nest."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.analysis.facts import Facts
from pyopt.analysis.progress import Progress
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.rewriting import Rewriter
from pyopt.dialects.vector import ops as vector
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import YieldingLoop
from pyopt.ir.limits import room_to_recurse
from pyopt.ir.types import TensorType, VectorType
from pyopt.transforms.guards import Guards, outermost_idle_loop
from pyopt.transforms.hoisting_log import Hoisted, HoistingLog
from pyopt.transforms.remarks import Refusal, Remarks
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.subset_hoisting.chain import Chains
from pyopt.transforms.subset_hoisting.pairs import Pair, PairFinder


class Options(NamedTuple):
    guard: bool = True


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    context = Context(remarks)
    with room_to_recurse():
        log = _hoist_from(context, _loops_innermost_first(root, []), options.guard)
    log.report(context)
    return log.has_changes


def hoist_subsets(context: Context, loop: Operation, *, guard: bool = True, nested: bool = True) -> Hoisted | Refusal:
    """Give `loop` an iter_arg for each subset that it updates, and first the loops inside it if `nested`."""
    if not isinstance(loop, YieldingLoop):
        return Refusal("not-a-loop", f"{loop.name} is not a sequential loop with iter_args")
    with room_to_recurse():
        return _hoist_from(context, _loops_innermost_first(loop, []) if nested else [loop], guard).outcome


def _loops_innermost_first(op: Operation, found: list[YieldingLoop]) -> list[YieldingLoop]:
    for region in op.regions:
        for block in region.blocks:
            for inner in block:
                if inner.regions:
                    _loops_innermost_first(inner, found)
    if isinstance(op, YieldingLoop):
        found.append(op)
    return found


def _hoist_from(context: Context, loops: list[YieldingLoop], may_guard: bool) -> HoistingLog:
    # What Facts has learnt stays true here: no value changes, and a new guard only adds to what holds.
    facts, chains, guards, log = Facts(), Chains(), Guards(context.rewriter), HoistingLog()
    for loop in loops:
        finder = PairFinder(loop, facts, context.analysis(Progress), may_guard)
        # The list of results grows meanwhile, so a subset of a subset leaves too.
        for index in (result.index for result in loop.results if isinstance(result.type, TensorType | VectorType)):
            pairs, refusals = finder.find(index, chains.follow(loop, index))
            log.refuse(refusals)
            for pair in pairs:
                for op in [op for op in pair.index_ops if op.parent is loop.body]:
                    context.rewriter.move_before(op, loop)
                if pair.needs_guard and not finder.is_guarded:
                    # A guard in the middle of a nest would stop the pair there.
                    guards.wrap(loop, outermost_idle_loop(loop))
                    finder.is_guarded = True
                _carry(pair, loop, index, context.rewriter)
                for subset in (pair.extraction, pair.insertion):
                    log.moved(subset.op, 1, is_guarded=pair.needs_guard)
            if pairs:
                chains.follow(loop, index)
    context.finish_edit()
    return log


def _carry(pair: Pair, loop: YieldingLoop, index: int, rewriter: Rewriter) -> None:
    extraction, insertion = pair.extraction, pair.insertion
    taken, updated = extraction.part, insertion.outer.result
    users = set(taken.uses)
    rewriter.move_before(extraction.outer, loop)
    extraction.op.set_operand(extraction.whole_at, loop.inits[index])
    carried, final = loop.add_carried(taken)
    carried.name = taken.name
    rewriter.replace_uses(taken, carried, users.__contains__)

    loop.set_yielded(final.index, _as_read_back(pair, rewriter))
    rewriter.replace_uses(updated, loop.iter_args[index] if pair.fills_another else insertion.whole)
    rewriter.replace_uses(loop.results[index], updated)
    rewriter.move_after(insertion.outer, loop)
    assert insertion.part_at is not None
    insertion.op.set_operand(insertion.part_at, final)
    insertion.op.set_operand(insertion.whole_at, loop.results[index])
    rewriter.changed(loop)


def _as_read_back(pair: Pair, rewriter: Rewriter) -> Value:
    """What the next extraction would give: the inserted part, with padding in the lanes that a mask turns off."""
    part, lanes, read = pair.insertion.part, pair.extraction.lanes, pair.extraction.outer
    if lanes.mask is None:
        return part
    padding = rewriter.before(read).build(vector.BROADCAST, [part.type], source=lanes.padding).result
    select = rewriter.before(pair.insertion.outer)
    return select.build(arith.SELECT, [part.type], condition=lanes.mask, true_value=part, false_value=padding).result
