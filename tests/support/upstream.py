"""Run real MLIR 22 (Debian: mlir-22-tools), the reference that tests compare with."""

import os
import shutil
import subprocess
from pathlib import Path

INSTALLED = all(shutil.which(name) for name in ("mlir-opt-22", "mlir-runner-22"))
"""Tests that need real MLIR skip themselves without it."""


class Failed(Exception):
    """A program exited non-zero or ran out of time."""


def tool(name: str) -> str:
    found = shutil.which(f"{name}-22")
    if found is None:
        raise Failed(f"{name}-22 is missing: apt-get install mlir-22-tools")
    return found


def library(name: str) -> str:
    lib = Path(os.path.realpath(tool("mlir-runner"))).parents[1] / "lib"
    return str(next(lib.glob(f"lib{name}.so*")))


def run(command: list[str], text: str, timeout: float = 120) -> str:
    name = Path(command[0]).name
    try:
        done = subprocess.run(
            command, input=text, capture_output=True, timeout=timeout, encoding="utf-8", errors="replace"
        )
    except subprocess.TimeoutExpired:
        raise Failed(f"{name}: no answer in {timeout} s") from None
    if done.returncode:
        if name.startswith("mlir-runner") and done.returncode < 0:
            raise Failed(f"signal {-done.returncode} at run time (out of bounds, division by zero or failed assertion)")
        said = done.stderr.strip().splitlines()
        lines = [line for line in said if "error" in line.lower()] or said or [""]
        raise Failed(f"{name} exited {done.returncode}: {lines[0][:300]}")
    return done.stdout


def opt(text: str, *flags: str) -> str:
    return run([tool("mlir-opt"), "--mlir-disable-threading", *flags], text)


def generic(text: str) -> str:
    """The text verified and in generic form, one op a line, with no aliases."""
    return opt(text, "--allow-unregistered-dialect", "--mlir-print-op-generic", "--mlir-print-local-scope")
