"""Which blocks and values are sure to come before which others."""

from __future__ import annotations

from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.traits import Trait


def is_graph_region(region: Region) -> bool:
    """Whether uses may precede definitions in it, as they may in a single block of an unknown op."""
    op = region.parent
    return op is not None and len(region.blocks) == 1 and op.has(Trait.GRAPH_REGIONS | Trait.OPAQUE)


def defines_before_use(block: Block) -> bool:
    """The verifier promises that neither in a graph region nor in a block that is never reached."""
    region, owner = block.parent, block.parent_op
    assert region is not None and owner is not None
    if block is region.entry and not owner.has(Trait.OPAQUE | Trait.GRAPH_REGIONS):
        return True
    users = ((op, user.ancestor_in(block)) for op in block for result in op.results for user in result.uses)
    return all(user is None or op.is_before(user) for op, user in users)


class DominatorTree:
    """The dominators among one region's blocks, by iterating over reverse post-order. Unreachable ones are absent."""

    def __init__(self, region: Region) -> None:
        order = reverse_post_order(region.entry)
        number = {block: index for index, block in enumerate(order)}
        predecessors: dict[Block, list[Block]] = {block: [] for block in order}
        for block in order:
            for successor in block.successors:
                predecessors[successor].append(block)
        parent = {region.entry: region.entry}

        def meet(first: Block, second: Block) -> Block:
            while first is not second:
                if number[first] > number[second]:
                    first = parent[first]
                else:
                    second = parent[second]
            return first

        changed = True
        while changed:
            changed = False
            for block in order[1:]:
                # Latest first, so that `nearest` climbs the tree once, however many predecessors there are.
                nearest, *others = [candidate for candidate in reversed(predecessors[block]) if candidate in parent]
                for other in others:
                    nearest = meet(nearest, other)
                changed |= parent.get(block) is not nearest
                parent[block] = nearest

        self.children: dict[Block, list[Block]] = {block: [] for block in order}
        for block in order[1:]:
            self.children[parent[block]].append(block)
        self._spans = _number_subtrees(region.entry, self.children)

    def dominates(self, first: Block, second: Block) -> bool:
        """Every block dominates itself, and all that cannot be reached."""
        if second not in self._spans:
            return True
        return first in self._spans and self._spans[second].start in self._spans[first]


class Dominance:
    """Answers for a whole module. It holds as long as no branch between blocks changes."""

    def __init__(self) -> None:
        self._trees: dict[Region, DominatorTree] = {}

    def tree(self, region: Region) -> DominatorTree:
        if region not in self._trees:
            self._trees[region] = DominatorTree(region)
        return self._trees[region]

    def is_available(self, value: Value, user: Operation) -> bool:
        """Whether `user` may have `value` as an operand."""
        block = value.block
        if block is None or block.parent is None:
            return False
        region = block.parent
        op: Operation | None = user
        while op is not None and (op.parent is None or op.parent.parent is not region):
            op = op.parent_op
        if op is None or op.parent is None:
            return False
        if op.parent is not block:
            return self.tree(region).dominates(block, op.parent)
        return value.op is None or value.op.is_before(op) or is_graph_region(region)


def reverse_post_order(entry: Block) -> list[Block]:
    finished: list[Block] = []
    seen = {entry}
    path = [(entry, iter(entry.successors))]
    while path:
        _, successors = path[-1]
        fresh = next((successor for successor in successors if successor not in seen), None)
        if fresh is None:
            finished.append(path.pop()[0])
        else:
            seen.add(fresh)
            path.append((fresh, iter(fresh.successors)))
    return finished[::-1]


def _number_subtrees(root: Block, children: dict[Block, list[Block]]) -> dict[Block, range]:
    """For each block, the pre-order numbers of its subtree."""
    order, pending = [], [root]
    while pending:
        order.append(pending.pop())
        pending += children[order[-1]]
    spans: dict[Block, range] = {}
    for start, block in reversed(list(enumerate(order))):
        spans[block] = range(start, start + 1 + sum(len(spans[child]) for child in children[block]))
    return spans
