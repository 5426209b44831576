"""Gathers what became of each op and of its copies, so that it gets one remark however many loops it enters."""

from __future__ import annotations

from functools import partial

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import counted
from pyopt.transforms.fuse_producer.planning import Plan
from pyopt.transforms.remarks import Refusal, Remarks


class Report:
    def __init__(self, remarks: Remarks) -> None:
        self._remarks = remarks
        self._originals: dict[Operation, Operation] = {}
        """For each copy, the op that the user wrote."""
        self._places: dict[Operation, dict[Operation, Operation]] = {}
        """For each original, its copies and the loop in which each stands."""
        self._refused: dict[Operation, dict[tuple[str, Operation | None], Refusal]] = {}

    @property
    def has_changes(self) -> bool:
        return bool(self._places)

    def record(self, plan: Plan, copies: list[Operation]) -> None:
        """After the plan is applied."""
        op = plan.producer.op
        original = self._originals.get(op, op)
        for copy, sites in zip(copies, plan.copies, strict=True):
            self._originals[copy] = original
            self._places.setdefault(original, {})[copy] = sites[0].loop
        for refusal in plan.refused if self._remarks.enabled else ():
            if op is not original:
                reason = refusal.reason if isinstance(refusal.reason, str) else refusal.reason()
                refusal = refusal._replace(reason=f"it stops above an inner loop: {reason}")
            self._refused.setdefault(original, {}).setdefault((refusal.code, refusal.blocker), refusal)

    def publish(self) -> None:
        for op in sorted({**self._places, **self._refused}, key=lambda op: op.location.offset):
            if places := self._places.get(op):
                self._remarks.applied("fused", op, partial(_entry, op, places))
            for refusal in self._refused.get(op, {}).values():
                self._remarks.missed("fused", op, refusal)


def _entry(op: Operation, places: dict[Operation, Operation]) -> str:
    loops = list({loop: None for copy, loop in places.items() if copy.parent is not None})
    source, offset = loops[-1].location.source, loops[-1].location.offset
    line = "" if source is None else f" at line {source.line_and_column(offset)[0]}"
    others = f" and {counted(len(loops) - 1, 'other loop')}" if loops[1:] else ""
    stays = "" if op.parent is None else ", and kept it for its other users"
    return f"'{op.name}' into the {loops[-1].name}{line}{others}{stays}"
