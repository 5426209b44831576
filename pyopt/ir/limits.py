"""How much input pyopt accepts, and the stack room that input of that size needs."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

MAX_NESTING = 1024
"""The deepest nesting of regions, of types and attributes, and of affine expressions."""

MAX_INTEGER_WIDTH = 2**24 - 1
"""MLIR's own limit on the N of `iN`."""

_FRAMES_PER_LEVEL = 40


@contextmanager
def room_to_recurse() -> Iterator[None]:
    """Let code recurse over IR that is nested MAX_NESTING deep, and restore the interpreter's limit afterwards."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, MAX_NESTING * _FRAMES_PER_LEVEL))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)
