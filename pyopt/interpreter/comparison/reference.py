"""The original module, and the judgement of another one against it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyopt.interpreter.budget import MAX_STEPS
from pyopt.interpreter.comparison.args_lines import fixed_calls
from pyopt.interpreter.comparison.calls import Call
from pyopt.interpreter.comparison.outcomes import Observed, Outcome, distance, first_difference
from pyopt.interpreter.comparison.program import Program, global_label
from pyopt.interpreter.comparison.trials import Doubt, Trial, Trials
from pyopt.interpreter.errors import CannotRun, OverLimit, Stop, Trap
from pyopt.interpreter.jitter import Jitter
from pyopt.interpreter.numbers import Array
from pyopt.interpreter.values import data_of
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic, Note
from pyopt.ir.locations import Location, Source
from pyopt.ir.symbols import visibility

_KEPT_BYTES = 2**28
"""Beyond this, the original is run again whenever its outcome is needed."""
_STEPS_FOR_LARGE = 200_000
"""A call on large sizes is an extra, which is dropped if the other module needs more than this."""
_JITTER_SEEDS = 3
_JITTER_MARGIN = 4
"""An element may be off by this many times the most that it moved in the disturbed runs."""
_TOO_LOOSE = 0.25
"""Slack of this share of the elements' size would let most real faults through."""

_FILLED_WITH = {"mixed": "", "positive": " with positive elements", "whole": " with small whole numbers"}


class Difference(NamedTuple):
    function: str
    location: Location
    description: str
    """A clause, such as "on @f(3), result 0 was 1, and is now 2"."""
    notes: tuple[Note, ...] = ()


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
        self._disturbed: Program | None = None
        functions = self._original.functions
        fixed = fixed_calls(list(functions.values()), source, start, end) if source else {}
        self._trials: dict[str, list[Trial]] = {}
        self._unchecked: dict[str, Diagnostic] = {}
        room = _KEPT_BYTES
        for done, (name, function) in enumerate(functions.items()):
            progress(f"running {name}", done, len(functions))
            trials = Trials(self._original, name, fixed.get(function, ()), room)
            self._trials[name], room = trials.succeeded, trials.room
            if trials.doubt:
                self._doubt(name, function.location, trials.doubt)

    @property
    def warnings(self) -> list[Diagnostic]:
        """One for each function that is not known to be the same in every module compared so far."""
        if not self._trials:
            reason = "nothing was checked: there is no public function with a body"
            return [Diagnostic("warning", self._original.root.location, reason), *self._unchecked.values()]
        return list(self._unchecked.values())

    def _doubt(self, name: str, location: Location, doubt: Doubt) -> None:
        self._unchecked.setdefault(
            name, Diagnostic("warning", location, f"{name} was not checked: {doubt.reason}", doubt.notes)
        )

    def differences(self, root: Operation, *, distinct_arguments: bool = False) -> list[Difference]:
        """The first difference in each function. With `distinct_arguments`, no call shares memory between them."""
        other, found = Program(root), []
        changed_globals = self._globals_that_start_differently(other)
        for name, added in other.functions.items():
            if name not in self._trials:
                self._doubt(name, added.location, Doubt("the original module has no such public function"))
        for done, (name, function) in enumerate(self._original.functions.items()):
            self._progress(f"comparing {name}", done, len(self._trials))
            if name not in other.functions:
                found.append(Difference(name, function.location, "it is no longer a public function with a body"))
            elif other.functions[name].type is not function.type:
                self._doubt(name, function.location, Doubt(f"its type has changed to {other.functions[name].type}"))
            else:
                trials = [trial for trial in self._trials[name] if not (distinct_arguments and trial.call.shared)]
                differences = (self._compare(name, trial, other, changed_globals) for trial in trials)
                found += filter(None, [next(filter(None, differences), None)])
        return found

    def _globals_that_start_differently(self, other: Program) -> list[str]:
        """Public ones, which differ even after a call that does not use them."""
        return [
            name
            for name, op in self._original.globals.items()
            if visibility(op) == "public"
            and (name not in other.globals or other.globals[name].initial_value is not op.initial_value)
        ]

    def _compare(self, name: str, trial: Trial, other: Program, changed_globals: list[str]) -> Difference | None:
        function, call = self._original.functions[name], trial.call
        if any(
            not isinstance(target, int) and other.machine.symbols.lookup(other.functions[name], target) is None
            for target in call.shared.values()
        ):
            return None
        expected = dict(trial.outcome or self._original.run(name, call))
        on = f"on {call.spell(function)}{_FILLED_WITH[call.filling]}"
        notes = (Note(function.location, _SHARING_NOTE),) if call.shared else ()
        try:
            actual = other.run(name, call, _STEPS_FOR_LARGE if trial.is_large else MAX_STEPS)
            self._add_unused_globals(expected, actual, other, changed_globals)
        except Trap as trap:
            return Difference(
                name,
                function.location,
                f"{on}, it now fails: {trap}",
                (Note(trap.location, "the run stops here"), *notes),
            )
        except CannotRun as stop:
            if not (trial.is_large and isinstance(stop, OverLimit)):
                self._doubt(name, function.location, Doubt.because("in the changed module, ", stop))
            return None
        if first_difference(expected, actual, {}) is None:
            return None
        slack = self._reordering_slack(name, call, expected)
        description = first_difference(expected, actual, slack)
        if description is not None:
            return Difference(name, function.location, f"{on}, {description}", notes)
        trusted = {label: extra for label, extra in slack.items() if not _is_too_loose(expected[label], extra)}
        if description := first_difference(expected, actual, trusted):
            self._doubt(
                name, function.location, Doubt(f"{on}, {description}, but rounding alone could move it that far")
            )
        return None

    def _add_unused_globals(self, expected: Outcome, actual: Outcome, other: Program, changed: list[str]) -> None:
        """Make the two outcomes speak of the same globals. A private one that only one module has is its own affair."""
        labels = [label for label in {**expected, **actual} if label.startswith(global_label(""))]
        for name in dict.fromkeys([*changed, *[label.removeprefix(global_label("")) for label in labels]]):
            label = global_label(name)
            is_compared = name in self._original.globals and (name in other.globals or name in changed)
            for outcome, program in ((expected, self._original), (actual, other)):
                if not is_compared:
                    outcome.pop(label, None)
                elif label not in outcome and name in program.globals:
                    outcome[label] = program.initial_state(name)

    def _reordering_slack(self, name: str, call: Call, expected: Outcome) -> dict[str, Array]:
        """How far each element may move if the original's float reductions are added up in another order."""
        program = self._disturbed = self._disturbed or Program(self._original.root, Jitter())
        assert program.machine.jitter is not None
        slack: dict[str, Array] = {}
        for seed in range(_JITTER_SEEDS):
            for sign in (1, -1):
                program.machine.jitter.reseed(seed, sign)
                try:
                    disturbed = program.run(name, call)
                except Stop:
                    continue
                for label, moved in disturbed.items():
                    seen = expected.get(label)
                    if (
                        isinstance(seen, Observed)
                        and isinstance(moved, Observed)
                        and seen.value.shape == moved.value.shape
                    ):
                        with np.errstate(all="ignore"):
                            gap = _JITTER_MARGIN * distance(data_of(seen.value), data_of(moved.value))
                        slack[label] = np.maximum(slack.get(label, 0), gap)
        return slack


_SHARING_NOTE = (
    "'=' marks arguments that share memory in this call; {llvm.noalias} on an argument promises that it never does"
)


def _is_too_loose(seen: Observed | str, slack: Array) -> bool:
    assert isinstance(seen, Observed)
    size = np.nan_to_num(np.abs(data_of(seen.value), dtype=np.float64), posinf=0)
    return bool(size.size and np.median(slack) > _TOO_LOOSE * size.mean())
