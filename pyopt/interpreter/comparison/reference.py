"""The original module, and the judgement of another one against it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyopt.interpreter.budget import MAX_STEPS
from pyopt.interpreter.comparison.args_lines import fixed_calls
from pyopt.interpreter.comparison.calls import Call
from pyopt.interpreter.comparison.coverage import Unreached
from pyopt.interpreter.comparison.outcomes import Outcome, first_difference
from pyopt.interpreter.comparison.program import Program, global_label
from pyopt.interpreter.comparison.rounding import Slack
from pyopt.interpreter.comparison.trials import Doubt, Role, Room, Trial, Trials, reached_by
from pyopt.interpreter.errors import CannotRun, OverLimit, Trap
from pyopt.interpreter.jitter import Jitter
from pyopt.interpreter.machine import Reached
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic, Note
from pyopt.ir.locations import Location, Source
from pyopt.ir.symbols import visibility

_KEPT_BYTES = 2**28
_STEPS_PER_GROUP = 800_000
"""What each group of optional calls may take in one changed module, and so what one large or extreme call may."""
_MOST_JITTER_SEEDS = 6
_SHARING_NOTE = (
    "'=' marks arguments that share memory in this call; {llvm.noalias} on an argument promises that it never does"
)


class Difference(NamedTuple):
    function: str
    location: Location
    description: str
    """A clause, such as "on @f(3), result 0 was 1, and is now 2"."""
    notes: tuple[Note, ...] = ()


class _AboutAPart(Diagnostic):
    """The warning for a function that ran and agreed, but has a part that no call reached."""


def is_about_a_part(diagnostic: Diagnostic) -> bool:
    return isinstance(diagnostic, _AboutAPart)


class _Dropped(Exception):
    """The call says nothing about the changed module."""


class Reference:
    def __init__(
        self,
        root: Operation,
        source: Source | None,
        start: int,
        end: int | None,
        progress: Callable[[str, int, int], None],
    ) -> None:
        """Runs `root`, which must not change afterwards. Raises DiagnosticError for a bad ARGS line in the source."""
        self._original, self._progress = Program(root), progress
        self._disturbed: dict[bool, Program] = {}
        functions, room = self._original.functions, Room(_KEPT_BYTES)
        fixed = fixed_calls(list(functions.values()), source, start, end) if source else {}
        self._trials: dict[str, Trials] = {}
        self._doubts: dict[str, tuple[Location, Doubt]] = {}
        self._has_compared = False
        for done, (name, function) in enumerate(functions.items()):
            progress(f"running {name}", done, len(functions))
            self._trials[name] = Trials(self._original, name, fixed.get(function, ()), room)

    @property
    def warnings(self) -> list[Diagnostic]:
        """One for each function that is not known to be the same in every module compared so far."""
        warnings = [
            (_AboutAPart if doubt.is_partial else Diagnostic)(
                "warning", location, f"{name} was not checked: {doubt.reason}", doubt.notes
            )
            for name, (location, doubt) in self._all_doubts().items()
        ]
        if not self._trials:
            reason = "nothing was checked: there is no public function with a body"
            return [Diagnostic("warning", self._original.root.location, reason), *warnings]
        return warnings

    def _all_doubts(self) -> dict[str, tuple[Location, Doubt]]:
        if not self._has_compared:
            for name, trials in self._trials.items():
                self._doubt(name, trials.doubt())
        return self._doubts

    def _doubt(self, name: str, doubt: Doubt | None, location: Location | None = None) -> None:
        """The first doubt about a function stands, unless it is only about a part."""
        known = self._doubts.get(name)
        if doubt and (known is None or (known[1].is_partial and not doubt.is_partial)):
            self._doubts[name] = location or self._original.functions[name].location, doubt

    def differences(self, root: Operation, *, distinct_arguments: bool = False) -> list[Difference]:
        """The first difference in each function. With `distinct_arguments`, no call shares memory between them."""
        other, found, self._has_compared = Program(root), [], True
        for name, added in other.functions.items():
            if name not in self._trials:
                self._doubt(name, Doubt("the original module has no such public function"), added.location)
        originals = self._original.functions
        comparable = {
            name for name, op in other.functions.items() if name in originals and op.type is originals[name].type
        }
        stateful = self._calls_that_keep_state(other, comparable)
        changed_globals = self._globals_that_start_differently(other)
        for done, (name, trials) in enumerate(self._trials.items()):
            self._progress(f"comparing {name}", done, len(self._trials))
            if name not in other.functions:
                found.append(
                    Difference(name, originals[name].location, "it is no longer a public function with a body")
                )
            elif name not in comparable:
                self._doubt(name, Doubt(f"its type has changed to {other.functions[name].type}"))
            else:
                trials.follow_hints_of(other)
                if name in stateful:
                    trials.try_in_sequence([pair for pair in stateful.items() if pair[0] != name], other)
                self._doubt(name, trials.doubt())
                usable = [
                    trial
                    for trial in trials.succeeded
                    if not (distinct_arguments and trial.call.shared) and _can_make(other, name, trial.call, comparable)
                ]
                found += filter(None, [self._compare_function(name, usable, other, changed_globals)])
        return found

    def _calls_that_keep_state(self, other: Program, comparable: set[str]) -> dict[str, Call]:
        """One call of each function that uses a writable global in either module."""
        return {
            name: call
            for name, trials in self._trials.items()
            if name in comparable and (self._original.hints(name).has_state or other.hints(name).has_state)
            for call in trials.calls_to_repeat()[:1]
        }

    def _globals_that_start_differently(self, other: Program) -> list[str]:
        """Public ones, which differ even after a call that does not use them."""
        return [
            name
            for name, op in self._original.globals.items()
            if visibility(op) == "public"
            and (name not in other.globals or other.globals[name].initial_value is not op.initial_value)
        ]

    def _compare_function(
        self, name: str, usable: Sequence[Trial], other: Program, changed_globals: list[str]
    ) -> Difference | None:
        trials, reached = self._trials[name], Reached(set(), set(), set())
        compared: list[Trial] = []
        spent_by_group: Counter[int] = Counter()
        slowdown = 0.0
        for trial in usable:
            estimate, spent = int(slowdown * trial.steps), spent_by_group[trial.group]
            is_too_much = (spent and spent + estimate > _STEPS_PER_GROUP) or not trials.can_afford(estimate)
            if compared and trial.role is not Role.REQUIRED and is_too_much:
                continue
            before = trials.spent
            try:
                if difference := self._compare_call(name, trial, other, changed_globals):
                    return difference
            except _Dropped:
                continue
            except CannotRun as stop:
                self._doubt(name, Doubt.because("in the changed module, ", stop))
                if isinstance(stop, OverLimit) and trial.role is Role.REQUIRED:
                    return None
                continue
            finally:
                spent_by_group[trial.group] += trials.spent - before
            slowdown = slowdown or other.machine.budget.spent / trial.steps
            compared.append(trial)
            reached.include(other.machine.reached)
        self._doubt(name, self._doubt_about_parts(name, compared, other, reached))
        return None

    def _doubt_about_parts(
        self, name: str, compared: Sequence[Trial], other: Program, reached: Reached
    ) -> Doubt | None:
        """`compared` are the calls that agreed, and `reached` is what they ran of the changed module."""
        if not compared:
            return Doubt("none of the calls on which the original succeeds could be compared")
        if other.hints(name).assumes_finite and not self._original.hints(name).assumes_finite:
            return Doubt("the changed module assumes, by a fastmath flag, that values are finite", is_partial=True)
        sides = [
            ("", self._original.coverage(name), reached_by(compared), other.coverage(name)),
            ("in the changed module, ", other.coverage(name), reached, self._original.coverage(name)),
        ]
        largest = max([number for trial in compared for number in trial.call.integers_and_sizes()], default=0)
        for where, coverage, ran, opposite in sides:
            part: Unreached | None = coverage.unentered_block(ran)
            if not self._trials[name].is_fixed:
                part = part or coverage.unrepeated_loop(ran, largest) or coverage.one_sided_select(ran, opposite)
            if part:
                reason = f"{where}{part.reason} (an ARGS line can give a call that gets there)"
                return Doubt(reason, (Note(part.location, part.note),), is_partial=True)
        return None

    def _compare_call(self, name: str, trial: Trial, other: Program, changed_globals: list[str]) -> Difference | None:
        """Raises CannotRun, or _Dropped."""
        function, call, trials = self._original.functions[name], trial.call, self._trials[name]
        on = f"on {call.describe(name, self._original.functions)}"
        notes = (Note(function.location, _SHARING_NOTE),) if call.shared else ()
        may_drop = trial.role in (Role.LARGE, Role.EXTREME)
        try:
            expected = dict(trial.outcome or trials.run(self._original, call))
            actual = trials.run(other, call, _STEPS_PER_GROUP + 2 * trial.steps if may_drop else MAX_STEPS)
            self._add_unused_globals(expected, actual, other, changed_globals)
        except Trap as trap:
            stops_here = Note(trap.location, "the run stops here")
            return Difference(name, function.location, f"{on}, it now fails: {trap}", (stops_here, *notes))
        except OverLimit:
            if may_drop:
                raise _Dropped from None
            raise
        description = first_difference(expected, actual, {})
        if description is None:
            return None
        try:
            description, slack = self._beyond_rounding(name, call, other, expected, actual)
        except CannotRun as stop:
            if trial.role is not Role.REQUIRED:
                raise _Dropped from None
            self._doubt(name, Doubt.because(f"{on}, {description}, and in finding out if rounding explains it, ", stop))
            return None
        if description is not None and (trial.role is not Role.EXTREME or slack.is_steady()):
            return Difference(name, function.location, f"{on}, {description}", notes)
        if description := description or first_difference(expected, actual, slack.trusted()):
            if trial.role is Role.EXTREME:
                raise _Dropped
            self._doubt(name, Doubt(f"{on}, {description}, but rounding alone could move it that far"))
        return None

    def _add_unused_globals(self, expected: Outcome, actual: Outcome, other: Program, changed: list[str]) -> None:
        """Make the two outcomes list the same globals. A private one that only one module has is not compared."""
        labels = [label for label in {**expected, **actual} if label.startswith(global_label(""))]
        for name in dict.fromkeys([*changed, *[label.removeprefix(global_label("")) for label in labels]]):
            label = global_label(name)
            is_compared = name in self._original.globals and (name in other.globals or name in changed)
            for outcome, program in ((expected, self._original), (actual, other)):
                if not is_compared:
                    outcome.pop(label, None)
                elif label not in outcome and name in program.globals:
                    outcome[label] = program.initial_state(name)

    def _beyond_rounding(
        self, name: str, call: Call, other: Program, expected: Outcome, actual: Outcome
    ) -> tuple[str | None, Slack]:
        """The first difference that disturbed runs of the original do not explain. They stop once all are explained."""
        has_fused = other.hints(name).fused_ops > self._original.hints(name).fused_ops
        if has_fused not in self._disturbed:
            self._disturbed[has_fused] = Program(self._original.root, Jitter(disturbs_products=has_fused))
        program, slack, description = self._disturbed[has_fused], Slack(expected), None
        jitter = program.machine.jitter
        assert jitter is not None
        for run in range(2 * _MOST_JITTER_SEEDS):
            jitter.reseed(run // 2, -1 if run % 2 else 1)
            try:
                slack.widen(self._trials[name].run(program, call))
            except Trap:
                pass
            except OverLimit:
                if run < _MOST_JITTER_SEEDS:
                    raise
                break
            description = first_difference(expected, actual, slack.by_label)
            if description is None or not jitter.was_used:
                break
        return description, slack


def _can_make(other: Program, name: str, call: Call, comparable: set[str]) -> bool:
    """Whether the changed module still has the functions and the globals that the call needs."""
    targets = [target for target in call.shared.values() if not isinstance(target, int)]
    has_globals = all(other.machine.symbols.lookup(other.functions[name], target) for target in targets)
    return has_globals and all(earlier in comparable for earlier, _ in call.after)
