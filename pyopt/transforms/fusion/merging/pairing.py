"""Pairs each iteration of one loop with an iteration of another."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.analysis.index_expr import Atom, Counter, Expr, of_atom, same, spell, substitute
from pyopt.analysis.size_ties import SizeTies
from pyopt.dialects.scf.views import Forall
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import counted
from pyopt.transforms.fusion.loops import TiledLoop, size_ties_around
from pyopt.transforms.remarks import Refusal, Text
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.scheduling.loop_bounds import steps_of
from pyopt.transforms.tiling.indices import in_induction_variables


class Pairing(NamedTuple):
    """Two loops whose induction variables take the same values."""

    first: TiledLoop
    second: TiledLoop
    counters: dict[Atom, Counter]
    """For each counter of the first loop, that of the second."""
    ties: SizeTies
    tied_at: Operation
    """The sizes that must be equal when this op runs may be taken as equal."""

    def in_second(self, expr: Expr) -> Expr:
        """An expression of the first loop, as the second would spell it."""
        return substitute(expr, lambda atom: of_atom(self.counters[atom]) if atom in self.counters else None)

    def tied(self, expr: Expr) -> Expr:
        return self.ties.simplify(expr, self.tied_at)


def pair_up(context: Context, first: TiledLoop, second: TiledLoop, first_may_stop: bool) -> Pairing | Refusal:
    def differ(reason: Text, remedy: str | None = None) -> Refusal:
        return Refusal("different-ranges", reason, first, "this is the earlier loop", remedy)

    if first.definition is not second.definition:
        return differ(f"it is an {second.name}, and the earlier loop is an {first.name}", "tile both with one 'loop'")
    types = [[variable.type for variable in loop.induction_variables] for loop in (first, second)]
    if len(types[0]) != len(types[1]):
        return differ(f"it has {counted(len(types[1]), 'dimension')}, and the earlier loop has {len(types[0])}")
    if types[0] != types[1]:
        return differ(f"it counts in {types[1][0]}, and the earlier loop in {types[0][0]}")
    if isinstance(first, Forall) and isinstance(second, Forall) and first.mapping is not second.mapping:
        return differ("its 'mapping' is not that of the earlier loop")
    values = context.values
    mine, theirs = steps_of(second, values), steps_of(first, values)
    if isinstance(mine, Refusal):
        return mine
    if isinstance(theirs, Refusal):
        return theirs._replace(blocker=first, about_blocker="that is said of this loop")
    counters = [values.counters(loop) or [] for loop in (first, second)]
    # An assertion in the first loop may be all that keeps the second from running with other sizes.
    tied_at = first if first_may_stop else second
    pairing = Pairing(first, second, dict(zip(*counters, strict=False)), size_ties_around(first, context), tied_at)
    is_aligned = [counter.value.index for counter in counters[0]] == [counter.value.index for counter in counters[1]]
    for own, other in zip(mine, theirs, strict=True):
        if not is_aligned or not all(map(same, map(pairing.tied, own), map(pairing.tied, other))):
            words = ["from {} to {} by {}".format(*[spell(in_induction_variables(e)) for e in r]) for r in (own, other)]
            return differ(f"it runs {words[0]}, and the earlier loop {words[1]}", "tile both by the same sizes")
    return pairing
