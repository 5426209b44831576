"""Standard error: diagnostics, remarks, reports and progress, in colour where that is wanted."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from pyopt.cli.rendering import headline, printable, render, shortened
from pyopt.ir.diagnostics import Diagnostic, Severity

if TYPE_CHECKING:
    from pyopt.cli.flags import Settings

Report = Callable[[Diagnostic], None]
"""Takes a diagnostic, to show it or to match it against expectations."""

_SHOWN_AT_LEVEL = {"errors": ("error",), "warnings": ("error", "warning"), "remarks": ("error", "warning", "remark")}


class Terminal:
    def __init__(self) -> None:
        self.is_interactive = sys.stderr is not None and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self.colour = self.is_interactive and not os.environ.get("NO_COLOR")
        self._severities = _SHOWN_AT_LEVEL["remarks"]
        self._shows_notes = True

    def configure(self, settings: Settings) -> None:
        self.colour = self.colour if settings.color is None else settings.color
        self._severities = _SHOWN_AT_LEVEL[settings.mlir_diagnostic_verbosity_level]
        self._shows_notes = not settings.mlir_disable_diagnostic_notes

    def write(self, text: str) -> None:
        """`text` is safe already. A standard error that is closed or full does not stop the work."""
        if sys.stderr is None:
            return
        try:
            sys.stderr.write(text)
            sys.stderr.flush()
        except BrokenPipeError:
            raise
        except OSError:
            pass

    def write_lines(self, text: str) -> None:
        """For text that may hold pieces of the input."""
        self.write("\n".join([printable(line) for line in text.split("\n")]))

    def report(self, diagnostic: Diagnostic) -> None:
        if diagnostic.severity in self._severities:
            self.write(render(diagnostic if self._shows_notes else diagnostic._replace(notes=()), self.colour))

    def say(self, severity: Severity, message: str) -> None:
        """A message that has no place in the input."""
        self.write(headline("pyopt", severity, message, self.colour))

    def progress(self, activity: str) -> None:
        """Replace the line of progress. An empty `activity` clears it."""
        if self.is_interactive:
            self.write(f"\r\x1b[K{shortened(activity, 70)}")
