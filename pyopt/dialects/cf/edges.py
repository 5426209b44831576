"""The edges between blocks: reading and changing those of a branch, and counting those that reach a block."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects.cf.views import ConditionalJump, Jump, Switch
from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.core import Block, Region, Value
from pyopt.ir.dominance import reverse_post_order
from pyopt.ir.types import I32


class Edge(NamedTuple):
    target: Block
    passed: list[Value]


def edges_of(jump: Jump) -> list[Edge]:
    return [Edge(target, list(passed)) for target, passed in zip(jump.successors, jump.passed, strict=True)]


def set_edges(jump: Jump, edges: Sequence[Edge]) -> None:
    """A switch's case values are the caller's to keep in step."""
    first, *others = [edge.passed for edge in edges]
    jump.successors = [edge.target for edge in edges]
    if isinstance(jump, ConditionalJump):
        jump.set_operand_group("true_operands", first)
        jump.set_operand_group("false_operands", others[0])
    elif isinstance(jump, Switch):
        jump.set_operand_group("default_operands", first)
        jump.set_operand_group("case_operands", [value for passed in others for value in passed])
        jump.set_property("case_operand_segments", DenseArrayAttr([len(passed) for passed in others], I32))
    else:
        jump.set_operands(first)


class IncomingEdges:
    """How many edges lead to each block. Whoever changes a branch must call `move`."""

    def __init__(self) -> None:
        self._counts: Counter[Block] = Counter()
        self._counted: set[Region] = set()
        self._order: dict[Block, int] = {}

    def count(self, block: Block) -> int:
        region = block.parent
        if region is not None and region not in self._counted:
            self._counted.add(region)
            self._counts.update([target for source in region.blocks for target in source.successors])
            self._order.update({reached: at for at, reached in enumerate(reverse_post_order(region.entry))})
        return self._counts[block]

    def is_only_way_in(self, source: Block, target: Block) -> bool:
        """Whether one edge leads to `target`, and it is not the back edge of a loop that can no longer be reached."""
        return self.count(target) == 1 and self._order.get(source, len(self._order)) < self._order.get(target, 0)

    def move(self, old_targets: Sequence[Block], new_targets: Sequence[Block]) -> None:
        """Call it before the edit."""
        self.count(old_targets[0])
        self._counts.subtract(old_targets)
        self._counts.update(new_targets)
