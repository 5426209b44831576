"""What hoisting did with the ops of one nest. An op that leaves several loops, one after another, gets one remark."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import counted
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context


class Hoisted(NamedTuple):
    ops: list[Operation]
    """The ops that have left a loop, without the loads and stores that became iter_args."""
    refusals: dict[Operation, Refusal]
    """Why each other invariant op stays."""


class HoistingLog:
    def __init__(self) -> None:
        self.refusals: dict[Operation, Refusal] = {}
        self._loops_left: dict[Operation, int] = {}
        self._guarded: set[Operation] = set()
        self._promoted: set[Operation] = set()
        self._versioned: dict[Operation, Sequence[Value] | Refusal] = {}

    @property
    def has_changes(self) -> bool:
        return bool(self._loops_left) or not all(isinstance(each, Refusal) for each in self._versioned.values())

    def moved(self, op: Operation, loops: int, *, is_guarded: bool, is_promoted: bool = False) -> None:
        self._loops_left[op] = self._loops_left.get(op, 0) + loops
        if is_guarded:
            self._guarded.add(op)
        if is_promoted:
            self._promoted.add(op)

    def refuse(self, refusals: Mapping[Operation, Refusal]) -> None:
        self.refusals.update(refusals)

    def versioned(self, nest: Operation, outcome: Sequence[Value] | Refusal) -> None:
        """`outcome` is the buffers that are tested, or why the nest is not copied."""
        self._versioned.setdefault(nest, outcome)

    @property
    def outcome(self) -> Hoisted:
        return Hoisted([op for op in self._loops_left if op.parent is not None], self.refusals)

    def report(self, context: Context) -> None:
        """The ops that the context has made are parts of guards, which the user never wrote."""
        remarks = context.remarks
        for nest, outcome in self._versioned.items():
            if isinstance(outcome, Refusal):
                remarks.missed("versioned", nest, outcome)
            else:
                names = ", ".join([buffer.name or "an unnamed buffer" for buffer in outcome])
                remarks.applied("versioned", nest, f"{nest.name} under a run-time test for overlap among {names}")
        for op in self._loops_left:
            if op not in context.made:
                remarks.applied("hoisted", op, partial(self._describe, op))
        for op, refusal in self.refusals.items():
            if op not in context.made:
                remarks.missed("hoisted", op, refusal)

    def _describe(self, op: Operation) -> str:
        register = ", with its value in an iter_arg" if op in self._promoted else ""
        guard = ", under a guard that tests the bounds" if op in self._guarded else ""
        return f"{op.name} out of {counted(self._loops_left[op], 'loop')}{register}{guard}"
