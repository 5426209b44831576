"""Gathers what became of each op over all loops and sweeps, so that it gets one remark however often it was planned."""

from __future__ import annotations

from functools import partial

from pyopt.analysis.loop_writes import Insertion
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import LoopLike
from pyopt.ir.traits import Trait
from pyopt.ir.types import ComplexType, TensorType, Type
from pyopt.transforms.fuse_consumer import refusals
from pyopt.transforms.fuse_consumer.plan import ConsumerStep, Plan
from pyopt.transforms.remarks import Refusal, Remarks


class Report:
    def __init__(self, remarks: Remarks) -> None:
        self.made: set[Operation] = set()
        """The ops that the pass has written. The user has never seen them, so they get no remarks."""
        self._remarks = remarks
        self._entered: dict[Operation, list[Operation]] = {}
        self._refused: dict[Operation, dict[Operation, Refusal]] = {}
        """For each op, why each loop did not take it."""

    @property
    def has_changes(self) -> bool:
        return bool(self._entered)

    def record(self, plan: Plan, is_first_sweep: bool) -> None:
        """Before the plan is applied."""
        for op, step in plan.steps.items():
            self._refused.pop(op, None)
            if isinstance(step, ConsumerStep):
                self._entered.setdefault(op, []).append(plan.loop)
        for op, refusal in plan.refused.items() if self._remarks.enabled else ():
            if self._is_worth_a_remark(op, plan, is_first_sweep):
                self._refused.setdefault(op, {}).setdefault(plan.loop, refusal)

    def _is_worth_a_remark(self, op: Operation, plan: Plan, is_first_sweep: bool) -> bool:
        """Handing a result on to the loop around is part of the nest, and returning a fused op's result is no miss."""
        if op in self.made:
            return False
        if not isinstance(op, Insertion) and not op.has(Trait.TERMINATOR):
            return True
        around = plan.loop.parent_op
        if isinstance(around, LoopLike) and op.ancestor_in(around.body) in (op, around.body.last):
            return False
        return isinstance(op, Insertion) or (is_first_sweep and any(value.op is plan.loop for value in op.operands))

    def removed(self, plan: Plan, types: list[Type]) -> None:
        """Count whole tensors only: those of inner loops are tiles of what an outer loop has removed."""
        if all(len(self._entered.get(op, ())) < 2 for op in plan.steps):
            self._remarks.tallies["bytes of intermediate tensors removed"] += sum(map(_byte_size, types))

    def publish(self) -> None:
        refused = {op: reasons for op, reasons in self._refused.items() if op.parent is not None}
        if self._remarks.enabled:
            for op in self._entered:
                if op not in refused and (producer := self._stopped_producer(op, refused)):
                    refused[op] = {producer: refusals.follows_refused(producer)}
        for op in sorted(self._entered | refused, key=lambda op: op.location.offset):
            if op in self._entered:
                self._remarks.applied("fused", op, partial(_entry, op, self._entered[op]))
            for refusal in refused.get(op, {}).values():
                self._remarks.missed("fused", op, _no_deeper(refusal) if op in self._entered else refusal)

    def _stopped_producer(self, op: Operation, refused: dict[Operation, dict[Operation, Refusal]]) -> Operation | None:
        for value in op.operands:
            while value.op in self.made and value.op.operands:
                value = value.op.operands[0]
            if value.op in refused and value.op in self._entered and value.op.parent is op.parent:
                return value.op
        return None


def _no_deeper(refusal: Refusal) -> Refusal:
    reason = refusal.reason
    return refusal._replace(reason=f"it stops above an inner loop: {reason if isinstance(reason, str) else reason()}")


def _entry(op: Operation, loops: list[Operation]) -> str:
    source, offset = loops[-1].location.source, loops[-1].location.offset
    line = "" if source is None else f" at line {source.line_and_column(offset)[0]}"
    return f"'{op.name}' into the {loops[-1].name}{line}{f', {len(loops)} loops deep' if loops[1:] else ''}"


def _byte_size(type_: Type) -> int:
    """0 where that is not known before the program runs."""
    if not isinstance(type_, TensorType) or not type_.is_static:
        return 0
    element = type_.element
    bits = (
        2 * getattr(element.element, "width", 0) if isinstance(element, ComplexType) else getattr(element, "width", 0)
    )
    return type_.element_count * -(-bits // 8)
