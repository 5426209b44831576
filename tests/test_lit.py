"""Runs the lit suite, so that one `pytest` runs every test."""

import subprocess
import sys
from pathlib import Path


def test_lit_suite():
    suite = Path(__file__).with_name("lit")
    command = [sys.executable, "-c", "from lit.main import main; main()", "-sv", "--no-progress-bar", str(suite)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout + done.stderr
