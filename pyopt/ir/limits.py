"""How much input pyopt accepts, and the stack room that input of that size needs."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

MAX_NESTING = 1024
"""The deepest nesting of regions, of types and attributes, and of affine expressions."""

MAX_INTEGER_WIDTH = 2**24 - 1
"""MLIR's own limit on the N of `iN`."""

MAX_INTEGER_DIGITS = 3000
"""The longest integer literal. Python refuses to convert much longer ones to and from decimal text."""

MAX_ALIAS_GROWTH = 16 << 20
"""By how many characters one alias, with those inside it spelled out, may be longer than the whole input."""

MAX_TOTAL_ALIAS_GROWTH = 128 << 20
"""How many characters spelling out every use of every alias may add, beyond 16 times the input."""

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
