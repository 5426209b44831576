"""Finds the carried values that never change, and so are as invariant as their initial values."""

from __future__ import annotations

from pyopt.dialects.scf.views import While
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import YieldingLoop


class Unchanged:
    def __init__(self) -> None:
        self._found: dict[Operation, dict[Value, int]] = {}

    def arguments(self, loop: Operation) -> dict[Value, int]:
        """Each block argument of `loop` that always equals one of its inits, with the index of that init."""
        if loop not in self._found:
            if isinstance(loop, YieldingLoop):
                self._found[loop] = self._of_for(loop) if loop.results else {}
            else:
                self._found[loop] = _of_while(loop) if isinstance(loop, While) else {}
        return self._found[loop]

    def _of_for(self, loop: YieldingLoop) -> dict[Value, int]:
        """It is yielded as it came, or as it began, perhaps by way of inner loops that do so too."""
        found = {}
        for index, (iter_arg, init, value) in enumerate(zip(loop.iter_args, loop.inits, loop.yielded, strict=True)):
            while value.block is loop.body and isinstance(inner := value.op, YieldingLoop):
                if inner.iter_args[value.index] not in self.arguments(inner):
                    break
                value = inner.inits[value.index]
            if value is iter_arg or value is init:
                found[iter_arg] = index
        return found


def _of_while(loop: While) -> dict[Value, int]:
    passed = dict(zip(loop.after.arguments, loop.before.terminator.operands[1:], strict=True))
    rounds = zip(loop.iter_args, loop.inits, loop.after.terminator.operands, strict=True)
    found = {iter_arg: iter_arg.index for iter_arg, init, back in rounds if passed.get(back, back) in (iter_arg, init)}
    return found | {argument: found[source] for argument, source in passed.items() if source in found}
