"""Which effects in an op's body keep it from running tile by tile inside another loop."""

from __future__ import annotations

from pyopt.dialects.cf import ops as cf
from pyopt.ir.core import Operation


def unmovable_effect(op: Operation) -> Operation | None:
    """The first op in `op` that has another effect than to assert.

    If an assertion fails, the program ends whichever element is checked first. So an op that only asserts may be
    cut into tiles, as long as every element is still checked and it passes no other effect.
    """
    return next(
        (inner for inner in op.walk() if inner.definition is not cf.ASSERT and inner.definition.effects(inner)), None
    )
