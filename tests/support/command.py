"""Runs this checkout's command line in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "pyopt"]
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX's signals, devices or permissions")


def environment(**changes):
    return {**os.environ, "PYTHONPATH": str(ROOT), **changes}


def limiting(name, amount):
    """A `preexec_fn` that sets a limit such as RLIMIT_AS. The test is skipped where there is none, as on Windows."""
    resource = pytest.importorskip("resource")
    return lambda: resource.setrlimit(getattr(resource, name), (amount, amount))


def pyopt(*arguments, stdin=b"", env=None, **options):
    """The finished process, with its output as bytes."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120, **options}
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, input=stdin, env=environment(**env or {}), check=False, **options)
