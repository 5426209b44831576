"""The command line. This module alone changes the state of the process: its collector, streams and exit."""

import gc
import io
import os
import sys


def main() -> None:
    # The IR is one web of cycles that lives to the end, so looking for garbage in it only costs time.
    gc.disable()
    try:
        if isinstance(sys.stderr, io.TextIOWrapper):
            sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
        from pyopt.cli.command import run  # Here, so that Ctrl-C during start-up is quiet too.

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = _die_of("SIGINT")
    except BrokenPipeError:
        status = _die_of("SIGPIPE")
    gc.freeze()  # Or the interpreter would take the IR apart on its way out.
    sys.exit(status)


def _die_of(name: str) -> int:
    """End as a C program would, so that a shell or make sees the signal. The result is for systems without it."""
    import signal

    if os.name == "posix":
        signal.signal(signal.Signals[name], signal.SIG_DFL)
        signal.raise_signal(signal.Signals[name])
    return 1
