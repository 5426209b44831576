"""Passes whose names pyopt has given to flags and passes of its own."""

from typing import NamedTuple

import pyopt


class Options(NamedTuple):
    word: str = ""


def announce(root, options: Options, remarks):
    remarks.warnings.append(pyopt.Diagnostic("warning", root.location, f"the plugin ran {options.word}".strip()))
    return False


NAMES = ("mlir-output-format", "run-reproducer", "optimize", "O", "transform-interpreter")
PASSES = [pyopt.Pass(name, "Says that it ran.", announce) for name in NAMES]
