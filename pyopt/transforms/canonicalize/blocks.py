"""Clean-up of regions with several blocks: those that cannot be reached, and arguments that nothing needs."""

from __future__ import annotations

from pyopt.dialects.cf.edges import Edge, edges_of, set_edges
from pyopt.dialects.cf.views import Jump
from pyopt.dialects.rewriting import Rewriter
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.transforms.dead_ops import DeadOps


def erase_unreachable_blocks(region: Region, rewriter: Rewriter) -> bool:
    reached, pending = {region.entry}, [region.entry]
    while pending:
        for successor in pending.pop().successors:
            if successor not in reached:
                reached.add(successor)
                pending.append(successor)
    if len(reached) == len(region.blocks):
        return False
    _erase_together([op for block in region.blocks if block not in reached for op in block], rewriter)
    region.blocks = [block for block in region.blocks if block in reached]
    return True


def erase_dead_arguments(region: Region, rewriter: Rewriter, dead: DeadOps) -> bool:
    """A value is taken to be dead until something needs it, so one that only feeds itself around a loop goes too."""
    live = _Liveness(region, dead)
    ops = [op for block in region.blocks for op in block if op not in live.ops]
    arguments = {argument for block in region.blocks[1:] for argument in block.arguments} - live.values
    if not arguments:
        return False
    for block in region.blocks:
        if isinstance(jump := block.last, Jump):
            edges = [
                Edge(target, [value for value, to in zip(passed, target.arguments, strict=True) if to not in arguments])
                for target, passed in edges_of(jump)
            ]
            set_edges(jump, edges)
    _erase_together(ops, rewriter)
    for block in region.blocks:
        block.erase_arguments([argument.index for argument in block.arguments if argument in arguments])
    return True


def _erase_together(ops: list[Operation], rewriter: Rewriter) -> None:
    """They may use each other's results, in any order."""
    for op in ops:
        for nested in op.walk():
            nested.set_operands([])
    for op in ops:
        rewriter.erase(op)


class _Liveness:
    """The ops of a region's own blocks that must stay, and the values that they need."""

    def __init__(self, region: Region, dead: DeadOps) -> None:
        self.ops: set[Operation] = set()
        self.values: set[Value] = set()
        self._pending: list[Value] = []
        incoming: dict[Block, list[list[Value]]] = {}
        for block in region.blocks:
            for op in block:
                if isinstance(op, Jump):
                    self.ops.add(op)
                    edges = edges_of(op)
                    self._pending += op.operands[: len(op.operands) - sum(len(edge.passed) for edge in edges)]
                    for target, passed in edges:
                        incoming.setdefault(target, []).append(passed)
                elif not dead.is_removable(op):
                    self._keep(op)
                    # What an op of another dialect passes to a block is unknown.
                    self._pending += [argument for target in op.successors for argument in target.arguments]
        while self._pending:
            value = self._pending.pop()
            home = value.block
            if value in self.values or home is None or home.parent is not region:
                continue
            self.values.add(value)
            if value.op is not None:
                self._keep(value.op)
            else:
                self._pending += [passed[value.index] for passed in incoming.get(home, ())]

    def _keep(self, op: Operation) -> None:
        if op not in self.ops:
            self.ops.add(op)
            self._pending += [operand for nested in op.walk() for operand in nested.operands]
