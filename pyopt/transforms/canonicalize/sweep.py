"""One sweep of the worklist: every op is visited, and then again whenever an edit touches it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Final

from pyopt.dialects.rewriting import Folded, Listener, Rewriter
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation, Region, Value
from pyopt.ir.dominance import is_graph_region
from pyopt.ir.traits import Trait
from pyopt.transforms.canonicalize.blocks import erase_dead_arguments, erase_unreachable_blocks
from pyopt.transforms.canonicalize.constants import ConstantPool
from pyopt.transforms.canonicalize.rulebook import OpRules, Rulebook
from pyopt.transforms.dead_ops import DeadOps, is_masked, open_regions

_ANCESTORS_REVISITED: Final = 6
"""An edit brings back this many of the ops around it. The others wait for the next sweep, so that it costs O(1)."""
_WIDE: Final = 16
"""An op with more results and regions than this is costly to look at, so an edit inside it does not bring it back."""
_REWRITES_OF_WIDE_OP: Final = 8
"""The most in one sweep. A loop may otherwise be rewritten once for each of thousands of carried values."""


class Sweep(Listener):
    def __init__(self, root: Operation, rulebook: Rulebook, follower: Listener) -> None:
        self._follower = follower
        self._root = root
        self._rulebook = rulebook
        self._pending: dict[Operation, None] = {}
        """The ops still to visit, as a stack that holds each at most once."""
        self._on_cycles: set[Operation] = set()
        """The ops that may depend on a value that is defined in terms of itself. Rules would follow it for ever."""
        self._wide_rewrites: Counter[Operation] = Counter()
        self._dead = DeadOps()
        self._rewriter = Rewriter(self)
        self.rewrites = 0
        self.moved_constants = False

    def revisit(self, op: Operation) -> None:
        if op is self._root or op.parent is None:
            return
        self._pending[op] = None
        self._dead.note_changed(op)
        around = op.parent_op
        for _ in range(_ANCESTORS_REVISITED):
            if around is None or around is self._root or around.definition.traits & Trait.ISOLATED:
                break
            if not _is_wide(around):
                self._pending[around] = None
            around = around.parent_op

    def forget(self, op: Operation) -> None:
        self._pending.pop(op, None)
        self._dead.note_erased(op)
        self._follower.forget(op)

    def replaced(self, old: Value, new: Value) -> None:
        self._follower.replaced(old, new)

    def succeeded(self, old: Operation, new: Operation) -> None:
        self._follower.succeeded(old, new)

    def start(self, top_down: bool) -> None:
        constants = ConstantPool(self._root, self._rewriter)
        ops = _ops_in(self._root, top_down)
        for op in ops:
            if not op.definition.traits & Trait.CONSTANT or constants.add(op):
                self._pending[op] = None
        self.moved_constants = constants.changed
        for op in (self._root, *ops):
            if op.regions and op not in self._on_cycles and _may_hold_cycle(op):
                self._on_cycles.update(_ops_sharing_values(op))
        if top_down:
            self._pending = dict.fromkeys(reversed(self._pending))
        # Code that cannot be reached may use a value in its own definition, which no rule expects.
        for region in self._branching_regions():
            self.rewrites += erase_unreachable_blocks(region, self._rewriter)

    def rewrite(self, budget: int, most_patterns: int) -> None:
        """`most_patterns` is -1 for any number."""
        while self._pending and self.rewrites < budget and most_patterns:
            op, _ = self._pending.popitem()
            if self._dead.is_dead(op):
                if not is_masked(op):
                    self.rewrites += self._rewriter.erase(op)
                continue
            rules = self._rulebook[op.definition]
            if not (rules.folders or rules.patterns) or is_masked(op) or op in self._on_cycles:
                continue
            if self._fold(op, rules):
                self.rewrites += 1
                continue
            is_wide = _is_wide(op)
            if is_wide and self._wide_rewrites[op] == _REWRITES_OF_WIDE_OP:
                continue
            for pattern in rules.patterns:
                if pattern(op, self._rewriter):
                    if is_wide:
                        self._wide_rewrites[op] += 1
                    self.rewrites += 1
                    most_patterns -= 1
                    break

    def simplify_regions(self) -> None:
        for region in self._branching_regions():
            self.rewrites += erase_unreachable_blocks(region, self._rewriter)
            self.rewrites += erase_dead_arguments(region, self._rewriter, self._dead)

    def _branching_regions(self) -> Iterator[Region]:
        """Inner ones first, since erasing a block takes the regions in it along."""
        return reversed([region for op in self._root.walk() for region in op.regions if len(region.blocks) > 1])

    def _fold(self, op: Operation, rules: OpRules) -> bool:
        folded: Folded = None
        for folder in rules.folders:
            if (folded := folder(op)) is not None:
                break
        if folded is None:
            return False
        builder = self._rewriter.before(op)
        values = [
            item if isinstance(item, Value) else rules.materialize(builder, item, result.type)
            for item, result in zip(
                [folded] if isinstance(folded, Value | Attribute) else folded, op.results, strict=True
            )
        ]
        return self._rewriter.replace(op, values)


def _is_wide(op: Operation) -> bool:
    return len(op.results) + len(op.regions) > _WIDE


def _ops_in(root: Operation, outermost_first: bool) -> list[Operation]:
    """In the order of the text, with each op either before or after those nested in it."""
    order, pending = [], [root]
    while pending:
        order.append(op := pending.pop())
        if op.regions:
            nested = [inner for region in open_regions(op) for block in region.blocks for inner in block]
            pending += reversed(nested) if outermost_first else nested
    return order[1:] if outermost_first else order[:0:-1]


def _may_hold_cycle(op: Operation) -> bool:
    """Whether a graph region of it uses a value before its definition."""
    for block in [region.entry for region in op.regions if is_graph_region(region)]:
        for maker in block:
            users = [user.ancestor_in(block) for result in maker.results for user in result.uses]
            if not all(user is None or maker.is_before(user) for user in users):
                return True
    return False


def _ops_sharing_values(owner: Operation) -> list[Operation]:
    """Those nested in it, but for the bodies of isolated ones."""
    found = [owner]
    for op in found:
        if op is owner or not op.has(Trait.ISOLATED):
            found += [inner for region in op.regions for block in region.blocks for inner in block]
    return found[1:]
