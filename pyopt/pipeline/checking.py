"""Checks results by running them: `--check-results`, `--same-as`, and one call for the Python API.

Importing this module is cheap. NumPy and the interpreter are loaded on first use.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic, DiagnosticError, Note
from pyopt.ir.limits import room_to_recurse
from pyopt.ir.locations import Location, Source

if TYPE_CHECKING:
    from pyopt.interpreter.comparison.reference import Difference, Reference

Progress = Callable[[str, int, int], None]
"""Is told what is about to run, how many functions are done, and how many there are."""


def _reference(
    root: Operation, source: Source | None, start: int, end: int | None, progress: Progress | None
) -> Reference:
    from pyopt.interpreter.comparison.reference import Reference

    return Reference(root, source, start, end, progress or (lambda activity, done, total: None))


class ResultChecker:
    """Holds what a module computed before a pipeline, to compare with what it computes after each pass."""

    def __init__(
        self,
        root: Operation,
        source: Source | None,
        start: int = 0,
        end: int | None = None,
        *,
        progress: Progress | None = None,
    ) -> None:
        """The ARGS lines are those of the source from `start` to `end`. Raises DiagnosticError for a bad one."""
        self._distinct_arguments = False
        with room_to_recurse():
            self._reference = _reference(root.clone(), source, start, end, progress)

    def after_pass(self, pass_name: str, root: Operation, *, distinct_arguments: bool = False) -> None:
        """Raises DiagnosticError for the first difference.

        `distinct_arguments` says that the pass was promised that no buffer arguments share memory. What it did under
        that promise stays in the module, so the promise holds for later passes too.
        """
        self._distinct_arguments |= distinct_arguments
        for name, location, description, notes in self._differences(root):
            raise DiagnosticError(location, f"'{pass_name}' changed what {name} computes: {description}", *notes)

    def after_step(
        self, step_name: str, step_location: Location, root: Operation, *, distinct_arguments: bool = False
    ) -> None:
        """Like `after_pass`, for one op of a transform script. The error is at that op, with a note at the function."""
        self._distinct_arguments |= distinct_arguments
        for name, location, description, notes in self._differences(root):
            message = f"'{step_name}' changed what {name} computes: {description}"
            raise DiagnosticError(step_location, message, Note(location, f"{name} is defined here"), *notes)

    def _differences(self, root: Operation) -> list[Difference]:
        with room_to_recurse():
            return self._reference.differences(root, distinct_arguments=self._distinct_arguments)

    @property
    def warnings(self) -> list[Diagnostic]:
        """One for each function that was not checked, before the pipeline or after some pass."""
        return self._reference.warnings

    @property
    def ran(self) -> bool:
        """See `Comparison.ran`."""
        warnings = self.warnings
        return Comparison("unknown" if warnings else "same", warnings).ran


class Comparison(NamedTuple):
    verdict: Literal["same", "different", "unknown"]
    diagnostics: list[Diagnostic]
    """An error for each function that differs, and a warning for each that was not checked."""

    @property
    def ran(self) -> bool:
        """Whether every function could be run and judged, though perhaps no call reached some part of one."""
        from pyopt.interpreter.comparison.reference import is_about_a_part

        is_judged = all(found.severity == "error" or is_about_a_part(found) for found in self.diagnostics)
        return is_judged and (self.verdict != "unknown" or any(map(is_about_a_part, self.diagnostics)))

    @property
    def exit_status(self) -> int:
        return ("same", "different", "unknown").index(self.verdict)


def compare_modules(
    first: Operation,
    second: Operation,
    source: Source | None,
    start: int = 0,
    end: int | None = None,
    *,
    progress: Progress | None = None,
) -> Comparison:
    """Whether `second` may stand in for `first`, whose source has the ARGS lines."""
    with room_to_recurse():
        try:
            reference = _reference(first, source, start, end, progress)
        except DiagnosticError as error:
            return Comparison("unknown", [error.diagnostic])
        errors = [
            Diagnostic("error", location, f"{name} differs in the second module: {description}", notes)
            for name, location, description, notes in reference.differences(second)
        ]
    warnings = reference.warnings
    return Comparison("different" if errors else "unknown" if warnings else "same", [*errors, *warnings])


def run_function(root: Operation, name: str, arguments: Sequence[Any]) -> list[Any]:
    """Call one function on NumPy arrays and numbers. See `pyopt.interpreter.execute`."""
    from pyopt.interpreter.execute import execute

    with room_to_recurse():
        return execute(root, name, arguments)
