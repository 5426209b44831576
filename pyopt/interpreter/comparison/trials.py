"""Runs the original of a function on its calls, keeps those that succeed, and judges whether they prove anything."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.interpreter.budget import MAX_STEPS
from pyopt.interpreter.comparison import plans
from pyopt.interpreter.comparison.calls import Call
from pyopt.interpreter.comparison.outcomes import Census, Outcome, census, size_of
from pyopt.interpreter.comparison.program import Program
from pyopt.interpreter.errors import Abort, CannotRun, OverLimit, Stop
from pyopt.ir.core import Block
from pyopt.ir.diagnostics import Note
from pyopt.ir.traits import Trait
from pyopt.ir.types import FloatType, element_of

_MOST_REPAIRS = 12
_SPARE_STEPS = 100_000
"""A call other than the plain one is dropped once it takes this many steps more than _GROWTH times the plain one."""
_GROWTH = 20
_ALWAYS_TRIED = 3
"""This many plans are tried even on a function that has already cost MAX_STEPS in all."""


class Doubt(NamedTuple):
    """Why a function does not count as checked."""

    reason: str
    notes: tuple[Note, ...] = ()

    @classmethod
    def because(cls, reason: str, stop: Stop) -> Doubt:
        return cls(f"{reason}{stop}", (Note(stop.location, "the run stops here"),))


class Trial(NamedTuple):
    call: Call
    outcome: Outcome | None
    """None where it would take too much memory to keep."""
    is_large: bool


class Trials:
    def __init__(self, program: Program, name: str, fixed: Sequence[Call], room: int) -> None:
        """`fixed` are the calls of its ARGS lines, and `room` is how many bytes of outcomes may be kept."""
        self._program, self._name, self._function = program, name, program.functions[name]
        self.room = room
        self.succeeded: list[Trial] = []
        self._failed: list[tuple[Call, Stop]] = []
        self._censuses: list[Census] = []
        self._entered: set[Block] = set()
        self._spent = 0
        self._unrunnable: CannotRun | None = None
        if fixed:
            self._run_fixed(fixed)
        else:
            self._explore()
        self.doubt = Doubt.because("", self._unrunnable) if self._unrunnable else self._weakness(is_fixed=bool(fixed))

    def _run_fixed(self, calls: Sequence[Call]) -> None:
        for call in calls:
            self._try(call, None)
        for call in calls:
            for other in plans.refilled(call):
                if self._spent < MAX_STEPS and not self._unrunnable:
                    self._try(other, MAX_STEPS)

    def _explore(self) -> None:
        plain, *others = plans.plans_for(self._function)
        call = self._try_and_repair(plain, None)
        steps = min(_SPARE_STEPS + (0 if self._unrunnable else _GROWTH * self._spent), MAX_STEPS)
        used = [op for op in self._program.machine.globals if op.parent is self._function.parent]
        for number, plan in enumerate(others, 1):
            if number < _ALWAYS_TRIED or self._spent < MAX_STEPS:
                self._try_and_repair(plan, _SPARE_STEPS if plan.is_large else steps)
        if self._failed and self._failed[0][0] == call and self.succeeded:
            call = max(zip(self._censuses, self.succeeded, strict=True), key=lambda pair: pair[0])[1].call
        for variants in (plans.refilled(call), plans.aliased(call, self._function, used)):
            for number, variant in enumerate(variants):
                if number == 0 or self._spent < MAX_STEPS:
                    self._try(variant, steps)

    def _try_and_repair(self, plan: plans.Plan, steps: int | None) -> Call:
        """The call that was tried last. Only that one counts as failed."""
        for _ in range(_MOST_REPAIRS):
            call = plan.call(self._function)
            stop = self._try(call, steps, plan.is_large)
            repaired = plan.repaired(stop) if stop and self._spent < MAX_STEPS else None
            if repaired is None:
                return call
            plan = repaired
            self._failed.pop()
        self._try(call := plan.call(self._function), steps, plan.is_large)
        return call

    def _try(self, call: Call, steps: int | None, is_large: bool = False) -> Stop | None:
        """With a number of `steps` the call is optional, and is dropped if it is over a limit."""
        if any(trial.call == call for trial in self.succeeded):
            return None
        machine = self._program.machine
        try:
            outcome = self._program.run(self._name, call, steps or MAX_STEPS)
        except Stop as stop:
            if isinstance(stop, CannotRun) and not (steps and isinstance(stop, OverLimit)):
                self._unrunnable = self._unrunnable or stop
            self._failed.append((call, stop.with_traceback(None)))
            return stop
        finally:
            self._spent += machine.budget.spent
        size = size_of(outcome)
        self.succeeded.append(Trial(call, outcome if size <= self.room else None, is_large))
        self.room -= size if size <= self.room else 0
        self._censuses.append(census(outcome))
        self._entered |= machine.entered
        return None

    def _weakness(self, is_fixed: bool) -> Doubt | None:
        """Agreement means little if the only calls that ran avoid the work, or give nothing that can be compared."""
        if not self.succeeded:
            return self._failure("it fails on every input that was tried", *self._failed[0])
        for call, stop in () if is_fixed else self._failed:
            if (
                not isinstance(stop, Abort)
                and stop.op is not self._function
                and stop.op
                and stop.op.parent not in self._entered
            ):
                return self._failure("part of it fails on every input that reaches it", call, stop)
        if any(count.ordinary and count.ordinary >= count.not_finite for count in self._censuses):
            return None
        if any(count.not_finite for count in self._censuses):
            takes_floats = any(isinstance(element_of(type_), FloatType) for type_ in self._function.type.inputs)
            return (
                Doubt("most of what it computes is NaN or infinite on every input that was tried")
                if takes_floats
                else None
            )
        if any(count.undefined for count in self._censuses) and any(
            op.has(Trait.ELEMENTWISE) for op in self._function.walk()
        ):
            return Doubt("all that it computes depends on values that were never written, or are poison")
        if self._failed and all(_is_empty(trial.call) for trial in self.succeeded):
            return self._failure("it fails on every input that is not empty", *self._failed[0])
        return None

    def _failure(self, reason: str, call: Call, stop: Stop) -> Doubt:
        return Doubt.because(f"{reason} (an ARGS line can give a better one); on {call.spell(self._function)}, ", stop)


def _is_empty(call: Call) -> bool:
    return any(isinstance(argument, tuple) and 0 in argument for argument in call.arguments)
