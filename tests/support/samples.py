"""The project's own MLIR files, as chunks, and in-process reading and printing for tests that go through many."""

import functools
import re
from pathlib import Path

from pyopt.dialects import STANDARD
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.limits import room_to_recurse
from pyopt.ir.locations import Source
from pyopt.ir.verifier import verify
from pyopt.syntax.parser import parse
from pyopt.syntax.printer import PrintOptions, print_text

LIT = Path(__file__).parents[1] / "lit"


def chunks(path):
    return re.split(r"(?m)^// -----\n", path.read_text(encoding="utf-8"))


def read(text):
    with room_to_recurse():
        parsed = parse(Source("in.mlir", text), STANDARD)
        verify(parsed.root)
    return parsed


def reprint(text, **options):
    root, resources = read(text)
    with room_to_recurse():
        return print_text(root, PrintOptions(**options), resources)


@functools.cache
def valid_chunks(pattern="**/*.mlir"):
    found = []
    for path in sorted(LIT.glob(pattern)):
        for chunk in chunks(path):
            try:
                read(chunk)
            except DiagnosticError:
                continue
            found.append(chunk)
    return found
