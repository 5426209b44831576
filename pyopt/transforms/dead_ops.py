"""Which ops the clean-up passes may erase, and which they must leave as they stand."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.linalg.views import LinalgOp
from pyopt.dialects.vector.views import Mask
from pyopt.ir.core import Operation, Region
from pyopt.ir.effects import EffectKind, is_buffer, no_effects
from pyopt.ir.traits import Trait


def is_masked(op: Operation) -> bool:
    """Whether it stands directly in a vector.mask, which changes what it means."""
    return isinstance(op.parent_op, Mask)


def open_regions(op: Operation) -> Sequence[Region]:
    """The regions whose ops may be rewritten. The body that a named linalg op implies is not printed, so it stays."""
    return () if isinstance(op, LinalgOp) and op.does_as_named else op.regions


def must_run(op: Operation) -> bool:
    """Whether the op itself, apart from those nested in it, matters even if its results are unused."""
    effects = op.definition.effects
    if effects is no_effects:
        return False
    found = effects(op)
    # An unused buffer can go. mlir-opt keeps bufferization.alloc_tensor, which stands for one still to be made.
    fresh = [buffer for kind, buffer in found if kind is EffectKind.ALLOCATE and buffer and is_buffer(buffer)]
    return any(effect.kind is not EffectKind.READ and effect.buffer not in fresh for effect in found)


class DeadOps:
    """Remembers which nested op keeps each op alive, so that asking about every op of a deep nest takes linear time."""

    def __init__(self) -> None:
        self._witnesses: dict[Operation, Operation | None] = {}
        self._erased: set[Operation] = set()

    def is_dead(self, op: Operation) -> bool:
        for result in op.results:
            if result.uses:
                return False
        return self.is_removable(op)

    def is_removable(self, op: Operation) -> bool:
        """Whether it would be dead if its results were unused."""
        if op.definition.traits & (Trait.TERMINATOR | Trait.SYMBOL):
            return False
        # An op in a terminator, as in scf.forall.in_parallel, is part of what that terminator hands on.
        if not op.results and (parent := op.parent_op) is not None and parent.has(Trait.TERMINATOR):
            return False
        return self._witness(op) is None

    def note_erased(self, op: Operation) -> None:
        self._erased.add(op)

    def note_changed(self, op: Operation) -> None:
        """Ops with effects may have moved into it."""
        if self._witnesses and self._witnesses.get(op, op) is None:
            del self._witnesses[op]

    def _witness(self, op: Operation) -> Operation | None:
        if not op.regions:
            return op if must_run(op) else None
        if op not in self._witnesses or self._witnesses[op] in self._erased:
            self._witnesses[op] = op if must_run(op) else self._nested_witness(op)
        return self._witnesses[op]

    def _nested_witness(self, op: Operation) -> Operation | None:
        # The last one is likely to be erased last, which saves searching again.
        for region in op.regions:
            for block in region.blocks:
                for nested in reversed(block):
                    if (witness := self._witness(nested)) is not None:
                        return witness
        return None
