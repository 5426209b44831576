"""`--check-results` and `--same-as` on a terminal. The comparing itself is `pyopt.pipeline.checking`."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pyopt.cli.parts import Part
from pyopt.cli.terminal import Report, Terminal
from pyopt.ir.core import Operation
from pyopt.pipeline.checking import Progress, ResultChecker, compare_modules
from pyopt.pipeline.manager import Instrument, ManagingPass
from pyopt.pipeline.passes import Step

_QUIET_SECONDS = 0.5


class _ProgressLine:
    """Appears once checking has taken a while, and is cleared before anything else is written."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._began = time.monotonic()
        self._is_shown = False

    def show(self, activity: str, done: int, total: int) -> None:
        if time.monotonic() - self._began > _QUIET_SECONDS:
            self._terminal.progress(f"[{done}/{total}] {activity}")
            self._is_shown = True

    @contextmanager
    def shown(self) -> Iterator[Progress]:
        try:
            yield self.show
        finally:
            if self._is_shown:
                self._terminal.progress("")
                self._is_shown = False


class CheckResults(Instrument):
    reads_ir = True

    def __init__(self, root: Operation, part: Part, report: Report, terminal: Terminal) -> None:
        self._root = root
        self._report = report
        self._line = _ProgressLine(terminal)
        with self._line.shown() as progress:
            self._checker = ResultChecker(root, *part, progress=progress)

    def after(self, step: Step, ops: Sequence[Operation], changed: bool) -> None:
        if changed and not isinstance(step.definition, ManagingPass):  # Each op of a script has been checked.
            # A pass that was promised distinct buffers is not wrong on a call that breaks the promise.
            is_promised = getattr(step.options, "noalias_args", False)
            with self._line.shown():
                self._checker.after_pass(step.name, self._root, distinct_arguments=is_promised)

    def after_script_op(self, step: Step, root: Operation) -> None:
        location, is_promised = step.options
        with self._line.shown():
            self._checker.after_step(step.name, location, root, distinct_arguments=is_promised)

    def finish(self) -> None:
        for warning in self._checker.warnings:
            self._report(warning)


def compare(first: Operation, second: Operation, first_text: Part, terminal: Terminal) -> int:
    """The exit status of `--same-as`."""
    with _ProgressLine(terminal).shown() as progress:
        comparison = compare_modules(first, second, *first_text, progress=progress)
    for diagnostic in comparison.diagnostics:
        terminal.report(diagnostic)
    return comparison.exit_status
