"""A subset that a loop takes out of an iter_arg and puts back in every iteration becomes an iter_arg of its own.

                                                     %s0 = tensor.extract_slice %T[2] [4] [1]
    %r = scf.for ... iter_args(%t = %T) {            %r:2 = scf.for ... iter_args(%t = %T, %s = %s0) {
      %s = tensor.extract_slice %t[2] [4] [1]   =>     %u = update(%s)
      %u = update(%s)                                  scf.yield %t, %u
      %n = tensor.insert_slice %u into %t[2]...      }
      scf.yield %n                                   %n = tensor.insert_slice %r#1 into %r#0[2] [4] [1]
    }

Loops are taken innermost first, so a pair goes on through a nest. `chain` follows the tensor through the body, and
`pairs` decides which extractions and insertions may leave.
"""

from __future__ import annotations

from typing import NamedTuple

from pyopt.analysis.facts import Facts
from pyopt.analysis.progress import Progress
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import YieldingLoop
from pyopt.ir.limits import room_to_recurse
from pyopt.ir.types import TensorType
from pyopt.transforms import guards
from pyopt.transforms.journeys import Journeys
from pyopt.transforms.remarks import Refusal, Remarks
from pyopt.transforms.subset_hoisting.chain import Chains
from pyopt.transforms.subset_hoisting.pairs import Pair, PairFinder


class Options(NamedTuple):
    guard: bool = True


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    # What Facts has learnt stays true here: no value changes, and a new guard only adds to what holds.
    facts, progress, chains, journeys = Facts(), Progress(), Chains(), Journeys()
    refusals: dict[Operation, Refusal] = {}
    with room_to_recurse():
        for loop in _loops_innermost_first(root, []):
            finder = PairFinder(loop, facts, progress, options.guard)
            # The list of results grows meanwhile, so a subset of a subset leaves too.
            for index in (result.index for result in loop.results if isinstance(result.type, TensorType)):
                pairs, refused = finder.find(index, chains.follow(loop, index))
                refusals.update(refused)
                for pair in pairs:
                    _hoist(pair, loop, index, finder)
                    journeys.add(pair.extraction.op, 1, pair.needs_guard)
                    journeys.add(pair.insertion.op, 1, pair.needs_guard)
                if pairs:
                    chains.follow(loop, index)
    journeys.report(remarks)
    for op, refusal in refusals.items():
        remarks.missed("hoisted", op, refusal)
    return journeys.has_moves


def _loops_innermost_first(op: Operation, found: list[YieldingLoop]) -> list[YieldingLoop]:
    for region in op.regions:
        for block in region.blocks:
            for inner in block:
                if inner.regions:
                    _loops_innermost_first(inner, found)
    if isinstance(op, YieldingLoop):
        found.append(op)
    return found


def _hoist(pair: Pair, loop: YieldingLoop, index: int, finder: PairFinder) -> None:
    extraction, insertion = pair.extraction, pair.insertion
    for op in pair.index_ops:
        if op.parent is loop.body:
            op.move_before(loop)
    if pair.needs_guard and not finder.is_guarded:
        assert isinstance(loop, guards.Guardable)
        # A guard in the middle of a nest would stop the pair there.
        guards.wrap(loop, guards.outermost_idle_loop(loop))
        finder.is_guarded = True

    taken = extraction.op.result
    users = set(taken.uses)
    extraction.op.move_before(loop)
    extraction.op.set_operand(extraction.whole_at, loop.inits[index])
    carried, final = loop.add_carried(taken)
    carried.name = taken.name
    taken.replace_uses_with(carried, users.__contains__)

    updated = insertion.op.result
    loop.set_yielded(final.index, insertion.part)
    updated.replace_uses_with(insertion.whole)
    loop.results[index].replace_uses_with(updated)
    insertion.op.move_after(loop)
    insertion.op.set_operand(0, final)
    insertion.op.set_operand(insertion.whole_at, loop.results[index])
