"""What to tell the user about a bug in pyopt or in a plugin."""

from __future__ import annotations

import os
import shlex
import traceback
from collections.abc import Sequence

from pyopt.cli.terminal import Terminal
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.pipeline.manager import PassFault
from pyopt.version import __version__


def report_fault(terminal: Terminal, fault: Exception, arguments: Sequence[str]) -> None:
    cause = fault.__cause__ or fault if isinstance(fault, PassFault) else fault
    subject = f"{fault}: " if isinstance(fault, PassFault) else ""
    if isinstance(cause, DiagnosticError):
        terminal.report(cause.diagnostic)
        terminal.say("error", f"internal error: {subject}see above")
    else:
        frame = traceback.extract_tb(cause.__traceback__)[-1]
        place = f"{os.path.basename(frame.filename)}:{frame.lineno}, in {frame.name}"
        terminal.say("error", f"internal error: {subject}{type(cause).__name__}: {cause} ({place})")
    command = shlex.join(["pyopt", *arguments])
    terminal.say("note", f"to reproduce it with pyopt {__version__}, on the same input: PYOPT_TRACEBACK=1 {command}")
    if isinstance(fault, PassFault):
        terminal.say("note", f"--mlir-print-ir-before={fault.step.name} prints the IR that the pass was given")
    if os.environ.get("PYOPT_TRACEBACK"):
        terminal.write_lines("".join(traceback.format_exception(cause)))
