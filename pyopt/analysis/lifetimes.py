"""Whether a buffer may have been freed by the time that an op is reached."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from pyopt.analysis.aliasing import Aliasing, Origin, Roots
from pyopt.dialects.rewriting import Listener
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.effects import EffectKind, is_buffer, no_effects
from pyopt.ir.traits import Trait


class Deallocations(Listener):
    """Reads each function once, when it is first asked about, and again after an edit that concerns a deallocation."""

    def __init__(self) -> None:
        self._first_frees: dict[Operation, dict[Hashable, Operation]] = {}
        """For a function, the first op that frees a buffer, by the identity and the origin of its roots."""
        self._functions: dict[Block | None, Operation] = {}

    def may_precede(self, op: Operation, roots: Roots, aliasing: Aliasing) -> bool:
        """Whether the function of `op` may have freed a buffer with these roots before it comes to `op`."""
        first_frees = self._read(self._function_of(op), aliasing)
        for root in [root for root in roots if root.origin not in (Origin.GLOBAL, Origin.CONSTANT_GLOBAL)]:
            home = root.identity.block if isinstance(root.identity, Value) else None
            for free in filter(None, map(first_frees.get, (root.identity, *aliasing.rival_origins(root)))):
                first, second = (None if home is None else each.ancestor_in(home) for each in (op, free))
                if first is None or second is None or not first.is_before(second):
                    return True
        return False

    def inserted(self, op: Operation) -> None:
        if self._first_frees and any(any(_freed_by(nested)) for nested in op.walk()):
            self._first_frees.clear()

    def moved(self, op: Operation) -> None:
        """An op with regions is wrapped where it stands, or frees nothing, so only a plain op needs a look."""
        if not op.regions:
            self.inserted(op)

    def _function_of(self, op: Operation) -> Operation:
        if op.parent not in self._functions:
            owners = list(op.ancestors())
            self._functions[op.parent] = next((owner for owner in owners if owner.has(Trait.ISOLATED)), owners[-1])
        return self._functions[op.parent]

    def _read(self, function: Operation, aliasing: Aliasing) -> dict[Hashable, Operation]:
        if function not in self._first_frees:
            found = self._first_frees[function] = {}
            for op in function.walk():
                for root in [root for buffer in _freed_by(op) for root in aliasing.roots(buffer)]:
                    found.setdefault(root.identity, op)
                    found.setdefault(root.origin, op)
        return self._first_frees[function]


def _freed_by(op: Operation) -> Iterator[Value]:
    """A call, or an unknown op, may free each buffer that it is given."""
    if op.definition.effects is not no_effects:
        for kind, buffer in op.definition.effects(op):
            if kind is EffectKind.FREE:
                yield from filter(is_buffer, op.operands) if buffer is None else (buffer,)
