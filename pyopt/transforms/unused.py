"""Erases what a pass has left without users."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.transforms.dead_ops import DeadOps, is_masked, open_regions


def erase_unused(root: Operation) -> None:
    """Users are visited before the ops that they use, so one walk is enough."""
    dead = DeadOps()
    pending = [op for region in open_regions(root) for block in region.blocks for op in block]
    while pending:
        op = pending.pop()
        if dead.is_dead(op) and not is_masked(op):
            op.erase()
        elif op.regions:
            pending += [nested for region in open_regions(op) for block in region.blocks for nested in block]
