"""Gathers constants at the start of their function, one for each value."""

from __future__ import annotations

from pyopt.dialects.rewriting import Rewriter
from pyopt.ir.core import Block, Operation
from pyopt.ir.locations import NOWHERE
from pyopt.ir.traits import Trait


class ConstantPool:
    """Constants that already lead their block stay in order. Each other one moves to the very front."""

    def __init__(self, root: Operation, rewriter: Rewriter) -> None:
        self._root = root
        self._rewriter = rewriter
        self._homes: dict[Block, Block] = {}
        self._by_value: dict[tuple[object, ...], Operation] = {}
        self._kept: set[Operation] = set()
        self.changed = False

    def add(self, op: Operation) -> bool:
        """Whether the constant stays. Otherwise an equal one has replaced it."""
        assert op.parent is not None
        home = self._home(op.parent)
        kept = self._by_value.setdefault((home, op.definition, op.properties, op.result.type), op)
        if kept is not op:
            self._rewriter.replace(op, kept.results)
        elif op.parent is home and (op.previous is None or op.previous in self._kept):
            self._kept.add(op)
            return True
        else:
            op.detach()
            home.insert(op, home.first)
            self._kept.add(op)
        # It now serves other places than the one it was written for.
        kept.location = NOWHERE
        self.changed = True
        return kept is op

    def _home(self, block: Block) -> Block:
        """The entry of the nearest region that may not use values from outside, as far as pyopt knows."""
        if block not in self._homes:
            region, owner = block.parent, block.parent_op
            assert region is not None and owner is not None
            if owner is self._root or owner.has(Trait.ISOLATED | Trait.OPAQUE) or owner.parent is None:
                self._homes[block] = region.entry
            else:
                self._homes[block] = self._home(owner.parent)
        return self._homes[block]
