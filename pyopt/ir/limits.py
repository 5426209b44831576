"""How much input pyopt accepts, and the stack room that input of that size needs."""

import sys
import threading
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

_lock = threading.Lock()
_earlier_limits: list[int] = []
"""Shared by all threads, so that the host's own limit comes back only when the last of them leaves."""


@contextmanager
def room_to_recurse() -> Iterator[None]:
    """Let code recurse over IR that is nested MAX_NESTING deep, and restore the interpreter's limit afterwards."""
    with _lock:
        _earlier_limits.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(sys.getrecursionlimit(), MAX_NESTING * _FRAMES_PER_LEVEL))
    try:
        yield
    finally:
        with _lock:
            sys.setrecursionlimit(_earlier_limits.pop())
