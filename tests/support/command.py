"""Runs this checkout's command line in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "pyopt"]


def environment(**changes):
    return {**os.environ, "PYTHONPATH": str(ROOT), **changes}


def pyopt(*arguments, stdin=b"", env=None, **options):
    """The finished process, with its output as bytes."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120, **options}
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, input=stdin, env=environment(**env or {}), check=False, **options)
