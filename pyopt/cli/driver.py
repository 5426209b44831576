"""The work that a command line asks for: read each part of the input, run the pipeline on it, and print it."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator

from pyopt.cli.arguments import Request
from pyopt.cli.files import STANDARD_STREAM, FileError, Output, read_source
from pyopt.cli.instruments import Instruments
from pyopt.cli.parts import Part, split
from pyopt.cli.terminal import Report, Terminal
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.locations import Source
from pyopt.pipeline.manager import PassFault, run_pipeline
from pyopt.pipeline.reading import read_verified
from pyopt.pipeline.reproducer import Job, reproducer_text, with_saved_pipeline
from pyopt.pipeline.text import spell_pipeline
from pyopt.syntax.parser import Parsed
from pyopt.syntax.printer import print_chunks


class Driver:
    def __init__(self, request: Request, terminal: Terminal) -> None:
        self.settings, self.catalog, self.pipeline = request
        self.terminal = terminal
        self.instruments = Instruments(request, terminal)
        self.output = Output(self.settings.output)

    def optimize(self) -> bool:
        """Whether all went well. A part that fails does not stop the rest."""
        succeeded, marker = True, self.settings.output_split_marker
        for part in split(self._read_input(), self.settings.split_input_file):
            if part.start and marker:
                self.output.write([marker, "\n"])
            succeeded &= self._process_expecting(part) if self.settings.verify_diagnostics else self._process(part)
        if succeeded:
            with self.instruments.timing.stage("Output"):
                self.output.commit()
        self.instruments.write_reports()
        return succeeded

    def compare_with(self, path: str) -> int:
        """Compare the input, after the pipeline, with that file. The result is the exit status."""
        from pyopt.cli.results import compare

        ours, theirs = Part.whole(self._read_input()), Part.whole(read_source(path))
        first, second = self._transform(ours, self.terminal.report).root, self._parse(theirs, self.terminal.report).root
        status = compare(first, second, ours, self.terminal)
        self.instruments.write_reports()
        return status

    def _read_input(self) -> Source:
        if self.settings.dump_pass_pipeline and not self.settings.run_reproducer:
            self.terminal.write_lines(f"{spell_pipeline(self.pipeline)}\n")
        if self.settings.input == STANDARD_STREAM and sys.stdin is not None and sys.stdin.isatty():
            self.terminal.say("note", "reading standard input; end it with Ctrl-D, or see pyopt --help")
        return read_source(self.settings.input)

    def _process(self, part: Part, report: Report | None = None) -> bool:
        report = report or self.terminal.report
        try:
            parsed = self._transform(part, report)
            with self.instruments.timing.stage("Output"):
                self._write(parsed)
        except DiagnosticError as error:
            report(error.diagnostic)
            return False
        return True

    def _write(self, parsed: Parsed) -> None:
        if self.settings.emit_bytecode:
            from pyopt.bytecode.writer import write_bytecode

            self.output.write(write_bytecode(*parsed))
        else:
            options = self.settings.print_options
            pieces = print_chunks(parsed.root, options, parsed.external_resources)
            self.output.write(pieces if options.local_scope else [*pieces, "\n"])

    def _process_expecting(self, part: Part) -> bool:
        from pyopt.cli.expectations import Expectations

        try:
            expectations = Expectations(*part, only_expected=self.settings.verify_diagnostics == "only-expected")
        except DiagnosticError as error:
            failures = [error.diagnostic]
        else:
            self._process(part, expectations.report)
            failures = list(expectations.failures())
        for failure in failures:
            self.terminal.report(failure)
        return not failures

    def _transform(self, part: Part, report: Report) -> Parsed:
        with self.instruments.timing.stage("Parser"):
            parsed = self._parse(part, report)
        if self.settings.verify_roundtrip:
            from pyopt.pipeline.roundtrip import verify_roundtrip

            verify_roundtrip(parsed.root, lambda source: self._parse(Part.whole(source)).root)
        job = Job(parsed, self.pipeline, self.settings.verify_each)
        if self.settings.run_reproducer:
            job = with_saved_pipeline(job, self.catalog.passes)
            if self.settings.dump_pass_pipeline:
                self.terminal.write_lines(f"{spell_pipeline(job.pipeline)}\n")
        instruments = self.instruments.watching(parsed.root, part, report)
        with self._saving_on_failure(job):
            run_pipeline(
                job.pipeline, parsed.root, self.instruments.remarks, self.catalog, instruments, job.verify_each
            )
        return job.parsed

    @contextlib.contextmanager
    def _saving_on_failure(self, job: Job) -> Iterator[None]:
        path = self.settings.mlir_pass_pipeline_crash_reproducer
        if not path:
            yield
            return
        # It is printed beforehand, since the passes change the IR in place.
        text = reproducer_text(job, self.settings.print_options, self.settings.mlir_disable_threading)
        try:
            yield
        except (DiagnosticError, PassFault):
            try:
                reproducer = Output(path)
                reproducer.write(text)
                reproducer.commit()
                self.terminal.say("note", f"the pipeline failed; --run-reproducer runs it again on '{path}'")
            except FileError as error:
                self.terminal.say("error", str(error))  # The failure of the pass must be seen as well.
            raise

    def _parse(self, part: Part, warn: Report | None = None) -> Parsed:
        return read_verified(
            part.source,
            self.catalog.dialects,
            part.start,
            part.end,
            warn=warn,
            implicit_module=not self.settings.no_implicit_module,
            allow_unknown_ops=self.settings.allow_unknown_ops,
        )
