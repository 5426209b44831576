"""What has to move above an op, so that a later op of its block could run in its place.

That is the backward slice of the later op, closed under three kinds of dependence: on the ops whose results it uses,
on earlier ops whose effects conflict with its own, and, if it may trap, on earlier ops that may stop the program.
A `tensor.dim` does not depend on its tensor where the size can be worked out from earlier values.
"""

from __future__ import annotations

import enum
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import Final, NamedTuple

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.facts import Facts
from pyopt.analysis.index_expr import Expr, may_divide_by_zero, values_in
from pyopt.analysis.index_values import IndexValues, asked_size
from pyopt.analysis.progress import Progress, may_repeat_forever
from pyopt.analysis.traps import may_trap_given
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import Effect, EffectKind, effects_within, may_trap_within


class Tie(enum.Enum):
    USE = enum.auto()
    EFFECT = enum.auto()
    GUARD = enum.auto()
    DISTANCE = enum.auto()
    """The search was given up at this op."""


class Obstacle(NamedTuple):
    """`op` cannot rise above the anchor, to which it is tied directly."""

    op: Operation
    tie: Tie


class SearchBudget:
    """Keeps a pass linear where each of many anchors would search most of its function.

    Every search may look at `FREE` ops. What it looks at beyond those comes out of one pool for all searches.
    """

    FREE: Final = 48

    def __init__(self, op_count: int) -> None:
        self.pool = 4096 + 2 * op_count


class BlockEffects:
    """Which ops of a block have effects, in order. They are found when the first question is asked."""

    def __init__(self, ops: Iterable[Operation], aliasing: Aliasing, progress: Progress) -> None:
        """`ops` is the block, or the run of its ops that the questions will be about."""
        self._ops = ops
        self._aliasing = aliasing
        self._progress = progress
        self._lists: list[list[Operation]] = []
        self._effects: dict[Operation, set[Effect]] = {}
        self._stops: dict[Operation, bool] = {}

    def between(self, first: Operation, op: Operation, with_readers: bool) -> Iterable[Operation]:
        """Those from `first` on that stand before `op`, the nearest first; without those that only read, if wished."""
        if not self._lists:
            effectful = [op for op in self._ops if self.of(op)]
            self._lists = [[op for op in effectful if not self.only_reads(op)], effectful]
        if not (ops := self._lists[with_readers]):
            return ()
        start, stop = (bisect_left(ops, end.position, key=_position) for end in (first, op))
        return (ops[at] for at in range(stop - 1, start - 1, -1))

    @contextmanager
    def reordering(self, first: Operation, last: Operation) -> Iterator[None]:
        """The ops from `first` to `last` may change places inside this `with`."""
        ends = first.position, last.position + 1
        spans = [slice(*[bisect_left(listed, end, key=_position) for end in ends]) for listed in self._lists]
        yield
        for listed, span in zip(self._lists, spans, strict=True):
            listed[span] = sorted(listed[span], key=_position)

    def merge(self, op: Operation, loop: Operation) -> None:
        """Call this before `op` moves into `loop`."""
        self._effects[loop] = self.of(loop) | self.of(op)
        self._stops[loop] = self.may_stop_program(loop) or self.may_stop_program(op)
        for listed in self._lists:
            at = bisect_left(listed, op.position, key=_position)
            if listed[at : at + 1] == [op]:
                del listed[at]
                at = bisect_left(listed, loop.position, key=_position)
                listed[at:at] = [] if listed[at : at + 1] == [loop] else [loop]

    def only_reads(self, op: Operation) -> bool:
        return all(effect.kind in (EffectKind.READ, EffectKind.ALLOCATE) for effect in self.of(op))

    def of(self, op: Operation) -> set[Effect]:
        """Its effects. Stopping the program, or never ending, counts as an observable one."""
        if op not in self._effects:
            self._effects[op] = set(effects_within(op))
            if self.may_stop_program(op):
                self._effects[op].add(Effect(EffectKind.OBSERVABLE))
        return self._effects[op]

    def may_stop_program(self, op: Operation) -> bool:
        if op not in self._stops:
            self._stops[op] = self._progress.may_stop(op)
        return self._stops[op]

    def conflict(self, first: Operation, second: Operation) -> bool:
        return self._aliasing.conflict(self.of(first), self.of(second))


class BackwardSlices:
    """Answers for one anchor. Each op is looked at once, however many slices it is in."""

    def __init__(
        self, anchor: Operation, effects: BlockEffects, values: IndexValues, budget: SearchBudget | None = None
    ) -> None:
        self._budget = budget
        self._anchor = anchor
        self._effects = effects
        self._values = values
        self._needs: dict[Operation, list[Operation]] = {}
        self._obstacles: dict[Operation, Obstacle | None] = {}
        self._sizes_asked: dict[Operation, dict[Operation, Expr]] = {}

    def late(self, values: Iterable[Value]) -> list[Operation]:
        """The ops that define any of `values` and do not stand before the anchor."""
        block, start = self._anchor.parent, self._anchor.position
        return [op for value in values if (op := value.op) is not None and op.parent is block and op.position >= start]

    def captures(self, op: Operation) -> list[Value]:
        """What the ops in its regions use. Some of those values are defined in there too."""
        return [value for nested in op.walk() if nested is not op for value in self.needs_of(nested, op)]

    def guards(self, op: Operation) -> list[Operation]:
        """The nearest op that may stop the program, if it has to run before `op` because `op` may trap."""
        if not any(self._effects.between(self._anchor, op, with_readers=False)) or not may_trap_within(op):
            return []
        found = self.last_stop_before(op)
        # Another guard can rise along with the op. The anchor cannot, so only there does the costlier proof pay.
        return [] if found == [self._anchor] and not may_trap_given(op, self._facts) else found

    def last_stop_before(self, op: Operation) -> list[Operation]:
        """The nearest op from the anchor on that may stop the program, if there is one."""
        earlier = self._effects.between(self._anchor, op, with_readers=False)
        return list(islice(filter(self._effects.may_stop_program, earlier), 1))

    @cached_property
    def _facts(self) -> Facts:
        return Facts()

    def sizes_asked_by(self, op: Operation) -> dict[Operation, Expr]:
        """Each `tensor.dim` in `op` that must be replaced once `op` has moved, with what it gives."""
        return self._sizes_asked.get(op, {})

    def obstacle(self, root: Operation) -> Obstacle | None:
        """Why `root` cannot rise above the anchor with all that it depends on, or None if it can."""
        pending, free = [root], SearchBudget.FREE
        while pending:
            op = pending[-1]
            if op not in self._needs and op not in self._obstacles:
                cost = sum(1 for _ in op.walk()) if op.regions else 1
                if self._budget is not None and free <= 0:
                    if self._budget.pool <= 0:
                        return Obstacle(op, Tie.DISTANCE)
                    self._budget.pool -= cost
                free -= cost
                self._needs[op] = self._dependences(op)
            if op not in self._obstacles:
                needs = self._needs[op]
                found = next((obstacle for need in needs if (obstacle := self._obstacles.get(need))), None)
                if not found and (unseen := [need for need in needs if need not in self._obstacles]):
                    pending += unseen
                    continue
                self._obstacles[op] = found
            pending.pop()
        return self._obstacles[root]

    def closure(self, roots: Iterable[Operation], known: dict[Operation, None]) -> dict[Operation, None]:
        """The ops that rise with `roots`, which have no obstacle, apart from those that are `known` to rise."""
        found: dict[Operation, None] = {}
        pending = list(roots)
        while pending:
            op = pending.pop()
            if op not in found and op not in known:
                found[op] = None
                pending += self._needs[op]
        return found

    def _dependences(self, op: Operation) -> list[Operation]:
        used = self.late([*self.needs_of(op, op), *(self.captures(op) if op.regions else ())])
        conflicting = self.conflicting(op)
        guards = self.guards(op)
        for tie, ops in ((Tie.USE, used), (Tie.EFFECT, conflicting), (Tie.GUARD, guards)):
            if op is self._anchor or self._anchor in ops:
                self._obstacles[op] = Obstacle(op, tie)
                break
        return used + conflicting + guards

    def needs_of(self, op: Operation, owner: Operation) -> Sequence[Value]:
        """The values that `op` needs if `owner`, which is or holds it, moves above the anchor."""
        asked = asked_size(op)
        if asked is None or not self.late(asked[:1]):
            return op.operands
        size = self._values.size(*asked)
        if asked[0] in values_in(size) or may_divide_by_zero(size):
            return op.operands
        self._sizes_asked.setdefault(owner, {})[op] = size
        return values_in(size)

    def conflicting(self, op: Operation) -> list[Operation]:
        """The ops from the anchor on whose effects have to come before those of `op`."""
        if self._effects.may_stop_program(op) and any(map(may_repeat_forever, op.walk())):
            return [self._anchor]  # A loop that may never end is not moved ahead of work that would have been done.
        effects, found = self._effects, []
        for earlier in effects.between(self._anchor, op, not effects.only_reads(op)) if effects.of(op) else ():
            if effects.conflict(earlier, op):
                found.append(earlier)
                if effects.of(earlier) >= effects.of(op):
                    break  # It conflicts with all that `op` does, so it brings the rest along.
        return found


def _position(op: Operation) -> int:
    return op.position
