"""Sets up what the flags ask to watch the passes. Each instrument is imported only if it is asked for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyopt.cli.arguments import Request
from pyopt.cli.parts import Part
from pyopt.cli.rendering import shortened
from pyopt.cli.terminal import Report, Terminal
from pyopt.ir.core import Operation
from pyopt.pipeline.manager import Instrument
from pyopt.pipeline.measures import Statistics, Timing
from pyopt.pipeline.passes import Step
from pyopt.transforms.remarks import Remark, Remarks

if TYPE_CHECKING:
    from pyopt.pipeline.summary import Summary


class _Warnings(Instrument):
    def __init__(self, remarks: Remarks, report: Report) -> None:
        self._remarks = remarks
        self._report = report

    def after(self, step: Step, ops: Sequence[Operation], changed: bool) -> None:
        for warning in self._remarks.warnings:
            self._report(warning)
        self._remarks.warnings.clear()

    def failed(self, step: Step, ops: Sequence[Operation]) -> None:
        self.after(step, ops, False)


class Instruments:
    """Times and tallies add up over all parts of the input; the other instruments are made anew for each."""

    def __init__(self, request: Request, terminal: Terminal) -> None:
        self._settings = request.settings
        self._all_passes = request.catalog.passes.keys()
        self._terminal = terminal
        self.remarks = Remarks(enabled=request.settings.explain is not None)
        self.timing = Timing()
        self._statistics = Statistics(self.remarks)
        self._summary: Summary | None = None
        if request.settings.explain == "summary":
            from pyopt.pipeline import summary

            self._summary = summary.Summary()

    def watching(self, root: Operation, part: Part, report: Report) -> list[Instrument]:
        """Outermost first: a result is checked last, so that the remarks and the diff of a wrong one are seen."""
        chosen: list[Instrument | None] = []
        if self._settings.check_results:
            from pyopt.cli.results import CheckResults

            chosen.append(CheckResults(root, part, report, self._terminal))
        chosen += [self._dumps(), self._changes(root), self._explain(report), _Warnings(self.remarks, report)]
        chosen += [self._summary, self._statistics, self.timing]
        if self._summary is not None:
            self._summary.watch(root)
        return [instrument for instrument in chosen if instrument is not None]

    def write_reports(self) -> None:
        if self._summary is not None:
            self._terminal.write("".join([f"{shortened(line)}\n" for line in self._summary.lines()]))
        if self._settings.diff:
            from pyopt.cli.diff import show_totals

            show_totals(self._terminal, self.remarks.tallies)
        if self._settings.mlir_pass_statistics:
            self._terminal.write_lines(self._statistics.report())
        if self._settings.mlir_timing:
            self._terminal.write_lines(self.timing.report(self._settings.mlir_output_format == "json"))

    def _dumps(self) -> Instrument | None:
        settings = self._settings
        before = self._all_passes if settings.mlir_print_ir_before_all else settings.mlir_print_ir_before
        after = self._all_passes if settings.mlir_print_ir_after_all else settings.mlir_print_ir_after
        if settings.mlir_print_ir_after_change and not after:
            after = self._all_passes
        if not (before or after or settings.mlir_print_ir_after_failure):
            return None
        from pyopt.pipeline.dumps import Dumps

        return Dumps(
            self._terminal.write_lines,
            settings.print_options,
            before=before,
            after=after,
            only_changes=settings.mlir_print_ir_after_change,
            only_failures=settings.mlir_print_ir_after_failure,
            module_scope=settings.mlir_print_ir_module_scope,
        )

    def _changes(self, root: Operation) -> Instrument | None:
        if not self._settings.diff:
            return None
        from pyopt.cli.diff import show_diff
        from pyopt.pipeline.changes import Changes

        generic = self._settings.mlir_print_op_generic
        return Changes(root, generic, lambda step, lines: show_diff(self._terminal, step, lines))

    def _explain(self, report: Report) -> Instrument | None:
        if self._settings.explain is None:
            return None
        from pyopt.cli.explain import Explain, as_diagnostic, as_json_line

        def show(step: Step, remark: Remark) -> None:
            if self._summary is not None:
                self._summary.add(step, remark)
            if self._settings.explain == "json":
                self._terminal.write(as_json_line(step, remark))
            if self._settings.explain == "text" or self._settings.verify_diagnostics:
                report(as_diagnostic(remark))

        return Explain(self.remarks, show)
