"""`--check-results` and `--same-as` on a terminal. The comparing itself is `pyopt.pipeline.checking`."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence

from pyopt.cli.terminal import Terminal
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic
from pyopt.pipeline.checking import ResultCheck, compare_modules
from pyopt.pipeline.manager import Instrument
from pyopt.pipeline.passes import Step

_QUIET_SECONDS = 0.5


class _Progress:
    """A line that appears once a check has taken a while, and is cleared before anything else is written."""

    def __init__(self, terminal: Terminal, report: Callable[[Diagnostic], None]) -> None:
        self._terminal = terminal
        self._report = report
        self._began = time.monotonic()
        self._is_shown = False

    def show(self, activity: str) -> None:
        if time.monotonic() - self._began > _QUIET_SECONDS:
            self._terminal.progress(f"checking {activity}")
            self._is_shown = True

    def report(self, diagnostic: Diagnostic) -> None:
        self._clear()
        self._report(diagnostic)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        self._clear()

    def _clear(self) -> None:
        if self._is_shown:
            self._terminal.progress("")
            self._is_shown = False


class CheckResults(Instrument):
    def __init__(self, root: Operation, text: str, report: Callable[[Diagnostic], None], terminal: Terminal) -> None:
        self._root = root
        self._progress = _Progress(terminal, report)
        with self._progress:
            self._check = ResultCheck(root, text, self._progress.report, self._progress.show)

    def after(self, step: Step, ops: Sequence[Operation], changed: bool) -> None:
        if changed:
            with self._progress:
                self._check.compare(self._root, step.name)


def compare(first: Operation, second: Operation, text: str, terminal: Terminal) -> str:
    progress = _Progress(terminal, terminal.report)
    with progress:
        return compare_modules(first, second, text, progress.report, progress.show)
