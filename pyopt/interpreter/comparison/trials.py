"""Runs the original of a function on its calls, keeps those that succeed, and judges whether they prove anything."""

from __future__ import annotations

import contextlib
import enum
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from pyopt.interpreter.budget import MAX_STEPS, MAX_STEPS_PER_FUNCTION
from pyopt.interpreter.comparison import plans
from pyopt.interpreter.comparison.calls import Call
from pyopt.interpreter.comparison.outcomes import Census, Outcome, census, size_of
from pyopt.interpreter.comparison.plans import Plan
from pyopt.interpreter.comparison.program import Program
from pyopt.interpreter.errors import Abort, CannotRun, OverLimit, Stop
from pyopt.interpreter.machine import Reached
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Note
from pyopt.ir.traits import Trait
from pyopt.ir.types import FloatType, element_of

_MOST_REPAIRS = 12
_STEPS_PER_GROUP = 250_000
"""Each group of optional calls ends once it has taken this many steps, so that no group starves the later ones."""
_SPARE_STEPS = 100_000
_GROWTH = 20
"""An ordinary call is dropped if it takes _SPARE_STEPS more than this many times the first call's steps."""
_SPARE_STEPS_AT_EXTREMES = 3_000
"""Huge integers make for long loops, which show no more than short ones do."""


class Doubt(NamedTuple):
    """Why a function does not count as checked."""

    reason: str
    notes: tuple[Note, ...] = ()
    is_partial: bool = False
    """Whether the function ran and agreed, and the doubt is only about a part of it that no call reached."""

    @classmethod
    def because(cls, reason: str, stop: Stop) -> Doubt:
        return cls(f"{reason}{stop}", (Note(stop.location, "the run stops here"),))


class Role(enum.Enum):
    REQUIRED = enum.auto()
    """The first call, or one of an ARGS line. If it is over a limit in either module, the function is not checked."""
    ORDINARY = enum.auto()
    """It is dropped if it is over a limit in the original, but if it is started in the changed module it must end."""
    LARGE = enum.auto()
    """It is there to span many tiles or calls, and is dropped if it is over a limit in either module."""
    EXTREME = enum.auto()
    """It has values far from the usual. It is dropped like a large one, and also if rounding errors swamp it."""


class Trial(NamedTuple):
    call: Call
    outcome: Outcome | None
    """None where it would take too much memory to keep."""
    role: Role
    group: int
    steps: int
    reached: Reached


class Room:
    """How many more bytes of outcomes may be kept. Beyond that, the original is run again when one is needed."""

    def __init__(self, size: int) -> None:
        self._left = size

    def kept(self, outcome: Outcome) -> Outcome | None:
        if (size := size_of(outcome)) > self._left:
            return None
        self._left -= size
        return outcome


class Trials:
    def __init__(self, program: Program, name: str, fixed: Sequence[Call], room: Room) -> None:
        """`fixed` are the calls of the function's ARGS lines."""
        self._program, self._name, self._function, self._room = program, name, program.functions[name], room
        self.is_fixed = bool(fixed)
        self.succeeded: list[Trial] = []
        self.spent = 0
        """The steps of all runs of this function so far, in any module."""
        self._tried: dict[str, Stop | None] = {}
        self._failed: dict[str, tuple[Call, Stop]] = {}
        self._censuses: list[Census] = []
        self._unrunnable: CannotRun | None = None
        self._group = self._group_start = self._first_steps = 0
        self._plain = self._unequal = plans.plain_plan(self._function)
        self._bases = list(fixed)
        """The calls of which variants are made."""
        if fixed:
            for call in fixed:
                self._try(call, Role.REQUIRED)
        else:
            self._plain = self._try_and_repair(self._plain, Role.REQUIRED)[0]
            self._bases = [self._plain.call(self._function)]
        self._first_steps = 0 if self._unrunnable else self.spent // len(self._bases)
        if not fixed:
            self._explore()
        self._try_variants()
        self.follow_hints_of(program)

    def run(self, program: Program, call: Call, steps: int = MAX_STEPS) -> Outcome:
        """One call of the function in any module, which counts against the function's total. Raises Stop."""
        left = MAX_STEPS_PER_FUNCTION - self.spent
        try:
            return program.run(self._name, call, min(steps, left))
        except OverLimit as stop:
            if left < steps and program.machine.budget.is_exhausted:
                stop.message = f"exceeds the work limit of {MAX_STEPS_PER_FUNCTION:,} steps for all calls of a function"
            raise
        finally:
            self.spent += program.machine.budget.spent

    def can_afford(self, steps: int) -> bool:
        """Whether there is room for an optional run. The rest of the total is kept for the required ones."""
        return self.spent + steps < MAX_STEPS_PER_FUNCTION // 3

    # Choosing calls

    def _explore(self) -> None:
        self._start_group()
        for plan in plans.small_plans(self._plain):
            repaired, succeeded = self._try_and_repair(plan, Role.ORDINARY)
            if succeeded and plan == plans.unequal_plan(self._plain):
                self._unequal = repaired
        if self.succeeded and self.succeeded[0].role is not Role.REQUIRED:
            self._bases = [max(zip(self._censuses, self.succeeded, strict=True), key=lambda pair: pair[0])[1].call]
        if self.succeeded:
            self._try_plans(plans.extreme_plans(self._plain, self._function, self._program.hints(self._name)))

    def _try_variants(self) -> None:
        function, hints = self._function, self._program.hints(self._name)
        self._try_all([c for base in self._bases for c in plans.refilled(base, function, "positive", "whole")])
        extreme = [call for base in self._bases[:2] for call in plans.with_extreme_elements(base, function, hints)]
        self._try_all(extreme, Role.EXTREME)
        self._try_all(plans.with_gaps(self._bases[0], function))

    def follow_hints_of(self, program: Program) -> None:
        """Try the calls that the code of `program` suggests, which is the original or a changed module."""
        function, hints, base = self._function, program.hints(self._name), self._bases[0]
        self._try_all(plans.with_constants(base, function, hints.thresholds), Role.EXTREME)
        if not self.is_fixed or (hints.reads_addresses and not base.shared):
            own_globals = self._program.hints(self._name).globals
            self._try_all(plans.aliased(base, function, hints._replace(globals=own_globals)))
        if self.is_fixed:
            return
        self._try_plans(plans.threshold_plans(self._plain, hints.thresholds))
        if hints.has_comparisons and self.succeeded:
            self._try_plans(plans.solved_plans(self._plain, lambda plan: self._gaps(program, plan)))
        for group in plans.sized_plans(self._unequal, hints):
            self._start_group()
            if group and not self._try_and_repair(group[0], Role.LARGE)[1]:
                for plan in group[1:]:
                    self._try_and_repair(plan, Role.LARGE)
        if hints.has_linalg_ops and program is self._program:
            self._try_plans(plans.large_plans(self._plain), Role.LARGE)

    def try_in_sequence(self, others: Sequence[tuple[str, Call]], changed: Program) -> None:
        """For a function that uses globals. `others` has a call of each other function that does."""
        if calls := self.calls_to_repeat():
            self._try_all(plans.in_sequence(self._name, calls, others))
            thresholds = [*self._program.hints(self._name).thresholds, *changed.hints(self._name).thresholds]
            self._try_all(plans.repeated(self._name, calls[0], thresholds), Role.LARGE)

    def calls_to_repeat(self) -> list[Call]:
        role, most = (Role.REQUIRED, None) if self.is_fixed else (None, 3)
        usual = [t.call for t in self.succeeded if role in (None, t.role) and not t.call.shared and not t.call.after]
        return usual[:most]

    def _gaps(self, program: Program, plan: Plan) -> Mapping[Operation, float]:
        if self._first_steps > _STEPS_PER_GROUP // 10 or not self.can_afford(self._first_steps):
            return {}
        with contextlib.suppress(Stop):
            self.run(program, plan.call(self._function), self._limit(Role.EXTREME))
        return program.machine.gaps

    # Running them

    def _start_group(self) -> None:
        self._group, self._group_start = self._group + 1, self.spent

    def _try_all(self, calls: Iterable[Call], role: Role = Role.ORDINARY) -> None:
        self._start_group()
        for call in calls:
            self._try(call, role)

    def _try_plans(self, group: Iterable[Plan], role: Role = Role.EXTREME) -> None:
        self._start_group()
        for plan in group:
            self._try_and_repair(plan, role)

    def _try_and_repair(self, plan: Plan, role: Role) -> tuple[Plan, bool]:
        """The plan that was tried last, and whether it succeeded. Only that one counts as failed."""
        for repairs_left in reversed(range(_MOST_REPAIRS)):
            stop = self._try(call := plan.call(self._function), role)
            repaired = plan.repaired(stop) if stop and repairs_left else None
            if repaired is None:
                break
            plan = repaired
            self._failed.pop(repr(call), None)
        if stop and not isinstance(stop, OverLimit):
            self._failed.setdefault(repr(call), (call, stop))
        return plan, stop is None

    def _limit(self, role: Role) -> int:
        if role is Role.EXTREME:
            return min(_SPARE_STEPS_AT_EXTREMES + 2 * self._first_steps, MAX_STEPS)
        if role is Role.LARGE:
            return _SPARE_STEPS
        return MAX_STEPS if role is Role.REQUIRED else min(_SPARE_STEPS + _GROWTH * self._first_steps, MAX_STEPS // 3)

    def _try(self, call: Call, role: Role) -> Stop | None:
        key = repr(call)  # A call that holds NaN is not equal to itself.
        if key in self._tried:
            return self._tried[key]
        group_is_over = self.spent - self._group_start > _STEPS_PER_GROUP
        if role is not Role.REQUIRED and (group_is_over or not self.can_afford(self._first_steps)):
            return OverLimit("is left out")
        machine, self._tried[key] = self._program.machine, None
        try:
            outcome = self.run(self._program, call, self._limit(role))
        except Stop as stop:
            self._tried[key] = stop.with_traceback(None)
            if role is Role.REQUIRED or not isinstance(stop, OverLimit):
                self._failed[key] = call, stop
                if isinstance(stop, CannotRun):
                    self._unrunnable = self._unrunnable or stop
            return stop
        trial = Trial(call, self._room.kept(outcome), role, self._group, machine.budget.spent, machine.reached)
        self.succeeded.append(trial)
        self._censuses.append(census(outcome))
        return None

    # Judging them

    def doubt(self) -> Doubt | None:
        """Agreement means little if the only calls that ran avoid the work, or give nothing that can be compared."""
        if self._unrunnable:
            return Doubt.because("", self._unrunnable)
        failed = list(self._failed.values())
        if not self.succeeded:
            return self._failure("it fails on every input that was tried", *failed[0])
        entered = reached_by(self.succeeded).blocks
        for call, stop in () if self.is_fixed else failed:
            if (
                not isinstance(stop, Abort)
                and stop.op
                and stop.op is not self._function
                and stop.op.parent not in entered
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
        if failed and all(_is_empty(trial.call) for trial in self.succeeded):
            return self._failure("it fails on every input that is not empty", *failed[0])
        return None

    def _failure(self, reason: str, call: Call, stop: Stop) -> Doubt:
        return Doubt.because(f"{reason} (an ARGS line can give a better one); on {call.spell(self._function)}, ", stop)


def reached_by(trials: Iterable[Trial]) -> Reached:
    reached = Reached(set(), set(), set())
    for trial in trials:
        reached.include(trial.reached)
    return reached


def _is_empty(call: Call) -> bool:
    return any(isinstance(argument, tuple) and 0 in argument for argument in call.arguments)
