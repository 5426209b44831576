"""--cse: use the results of an equal op that is sure to have run, and erase ops that are unused.

    %a = arith.addi %x, %y                    %a = arith.addi %x, %y
    %b = arith.addi %y, %x            =>      %c = arith.muli %a, %a
    %c = arith.muli %a, %b

The output is mlir-opt's, so this is one pass and no fixed point: ops are erased at the end, and until then they still
count as users and as part of their regions.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import Final, NamedTuple

from pyopt.dialects.linalg.views import IndexOp
from pyopt.dialects.rewriting import Listener
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.dominance import DominatorTree, is_graph_region
from pyopt.ir.effects import EffectKind, no_effects
from pyopt.ir.limits import room_to_recurse
from pyopt.ir.locations import NOWHERE
from pyopt.ir.traits import Trait
from pyopt.transforms.dead_ops import DeadOps, is_masked, open_regions
from pyopt.transforms.remarks import Remarks

_READS: Final = 1
_WRITES: Final = 2
_OWNS: Final = 4
_BITS: Final = {
    EffectKind.READ: _READS,
    EffectKind.WRITE: _WRITES,
    EffectKind.OBSERVABLE: _WRITES,
    EffectKind.ALLOCATE: _OWNS,
    EffectKind.FREE: _OWNS,
}


class Options(NamedTuple):
    pass


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    return merge_equal_ops(root, Listener())


def merge_equal_ops(root: Operation, follower: Listener) -> bool:
    """`follower` hears of each op and value that is replaced."""
    merger = _Merger(follower)
    with room_to_recurse():
        for region in root.regions:
            merger.visit_region(region, _Known())
    for op in merger.doomed:
        op.erase()
    return merger.changed or bool(merger.doomed)


class _Known:
    """The ops that dominate the current one, by what they compute."""

    def __init__(self) -> None:
        self.ops: dict[Hashable, Operation] = {}

    def forget_since(self, count: int) -> None:
        while len(self.ops) > count:
            self.ops.popitem()


class _Merger:
    def __init__(self, follower: Listener) -> None:
        self._follower = follower
        self.doomed: list[Operation] = []
        self.changed = False
        self._dead = DeadOps()
        self._visited = 0
        self._bodies: dict[Operation, Hashable] = {}

    def visit_region(self, region: Region, known: _Known) -> int:
        """Gives the effects of the ops in it, as bits."""
        if not region.blocks:
            return 0
        children = DominatorTree(region).children if len(region.blocks) > 1 else {region.entry: []}
        outside, effects = len(known.ops), 0
        pending = [(region.entry, outside)]
        while pending:
            block, dominating = pending.pop()
            known.forget_since(dominating)
            effects |= self._visit_block(block, known, is_graph_region(region))
            pending += [(child, len(known.ops)) for child in reversed(children[block])]
        known.forget_since(outside)
        return effects

    def _visit_block(self, block: Block, known: _Known, is_graph: bool) -> int:
        all_effects = 0
        reads: dict[Hashable, Operation] = {}  # A read is reused only in its own block, and up to the next write.
        for op in block:
            own, start = _own_effects(op), self._visited
            effects = own
            self._visited += 1
            for region in open_regions(op):
                effects |= self.visit_region(region, _Known() if op.has(Trait.ISOLATED | Trait.OPAQUE) else known)
            all_effects |= effects
            if effects & _WRITES:
                reads.clear()
            if op.has(Trait.TERMINATOR) or is_masked(op):
                continue
            if self._dead.is_dead(op):
                self.doomed.append(op)
            elif op.results and all(len(region.blocks) <= 1 for region in op.regions):
                size = self._visited - start
                if not effects:
                    self._merge(op, size, known.ops, is_graph)
                elif effects == own == _READS:
                    self._merge(op, size, reads, is_graph)
        return all_effects

    def _merge(self, op: Operation, size: int, known: dict[Hashable, Operation], is_graph: bool) -> None:
        key = (_signature(op, {}), size, op.parent_op if isinstance(op, IndexOp) else None)
        existing = known.setdefault(key, op)
        # Bodies are compared only among ops of one size, so no op is looked at more than log n times.
        if existing is not op and op.regions and self._body(existing) != self._body(op):
            existing = known.setdefault((key, self._body(op)), op)
        if existing is op:
            return
        # Where uses may come first, those that were visited already keep their operands.
        is_later = (lambda user: user.parent is not op.parent or op.is_before(user)) if is_graph else None
        for result, earlier in zip(op.results, existing.results, strict=True):
            result.replace_uses_with(earlier, is_later)
            self._follower.replaced(result, earlier)
        self.changed = True
        if op.is_unused:
            self._follower.succeeded(op, existing)
            self.doomed.append(op)
        if existing.location is NOWHERE:
            existing.location = op.location

    def _body(self, op: Operation) -> Hashable:
        if op not in self._bodies:
            self._bodies[op] = _body_signature(op)
        return self._bodies[op]


def _own_effects(op: Operation) -> int:
    bits = 0
    if op.definition.effects is not no_effects:
        for effect in op.definition.effects(op):
            bits |= _BITS[effect.kind]
    return bits


def _signature(op: Operation, numbers: dict[Value | Block, int]) -> Hashable:
    """What it computes, apart from its regions. Values in `numbers` stand for their places in a body."""
    operands = [numbers.get(operand, operand) for operand in op.operands] if numbers else op.operands
    types = tuple([result.type for result in op.results])
    is_pair = len(operands) == 2 and op.has(Trait.COMMUTATIVE)
    return op.definition, op.properties, op.attributes, types, frozenset(operands) if is_pair else tuple(operands)


def _body_signature(op: Operation) -> Hashable:
    """Equal for two ops exactly if their regions differ in nothing but names and locations."""
    ops = list(op.walk())
    numbers: dict[Value | Block, int] = {}
    parts: list[Hashable] = []
    for nested in ops:
        for region in nested.regions:
            parts.append(len(region.blocks))
            for block in region.blocks:
                parts.append(tuple([argument.type for argument in block.arguments]))
                numbers[block] = len(numbers)
                for argument in block.arguments:
                    numbers[argument] = len(numbers)
        for result in nested.results:
            numbers[result] = len(numbers)
    for nested in ops[1:]:
        assert nested.parent is not None
        places = tuple([numbers[block] for block in (nested.parent, *nested.successors)])
        parts.append((_signature(nested, numbers), places))
    return tuple(parts)
