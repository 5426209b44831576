"""One run of the command: what is asked for, and the exit status that each outcome gives."""

from __future__ import annotations

from collections.abc import Sequence

import click

from pyopt.cli.arguments import Request, parse_arguments
from pyopt.cli.driver import Driver
from pyopt.cli.files import FileError, Output
from pyopt.cli.response_files import expand_response_files
from pyopt.cli.terminal import Terminal
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.limits import room_to_recurse
from pyopt.pipeline.passes import PipelineError
from pyopt.version import __version__

SUCCESS = 0
FAILURE = 1
CANNOT_TELL = 2
INTERNAL_ERROR = 70


def run(arguments: Sequence[str]) -> int:
    terminal = Terminal()
    try:
        with room_to_recurse():
            arguments = expand_response_files(arguments)
            return _carry_out(parse_arguments(arguments), terminal)
    except DiagnosticError as error:
        terminal.report(error.diagnostic)
    except click.ClickException as error:
        terminal.say("error", error.format_message())
    except (FileError, PipelineError) as error:
        terminal.say("error", str(error))
    except MemoryError:
        terminal.say("error", "out of memory")
    except BrokenPipeError:
        raise
    except Exception as fault:
        from pyopt.cli.faults import report_fault

        report_fault(terminal, fault, arguments)
        return INTERNAL_ERROR
    # With --same-as, 1 says that the modules differ, which no error has shown.
    return CANNOT_TELL if any(word.startswith(("--same-as", "-same-as")) for word in arguments) else FAILURE


def _carry_out(request: Request, terminal: Terminal) -> int:
    terminal.configure(request.settings)
    if (text := _information(request)) is not None:
        Output().write([text])
        return SUCCESS
    driver = Driver(request, terminal)
    if request.settings.same_as is not None:
        return driver.compare_with(request.settings.same_as)
    return SUCCESS if driver.optimize() else FAILURE


def _information(request: Request) -> str | None:
    settings = request.settings
    if settings.help or settings.list_passes:
        from pyopt.cli.help import help_text, pass_list

        return (help_text if settings.help else pass_list)(request.catalog.passes)
    if settings.version:
        return f"pyopt {__version__}, for MLIR 22\n"
    if settings.show_dialects:
        return f"Available Dialects: {','.join(request.catalog.dialects.names)}\n"
    return None
