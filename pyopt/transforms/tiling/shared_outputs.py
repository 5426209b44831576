"""Works around a fault of MLIR 22's one-shot bufferization.

It can give one buffer to two shared outputs of an scf.forall that have the same init, and their tiles then overwrite
each other. So whoever adds a carried value to a loop takes its init from here.
"""

from __future__ import annotations

from collections.abc import Container

from pyopt.ir.core import Value
from pyopt.transforms.tiling.emit import TileBuilder


def unshared_init(init: Value, other_inits: Container[Value], above: TileBuilder) -> Value:
    """`init`, or a new empty tensor like it if it is among `other_inits`. The loop must not need its contents."""
    return above.empty_like(init) if init in other_inits else init
