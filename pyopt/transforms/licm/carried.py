"""Finds the carried values that never change, or never change their size, and so are invariant as far as that goes."""

from __future__ import annotations

from collections.abc import Iterable

from pyopt.analysis.index_expr import Expr
from pyopt.analysis.index_values import IndexValues, asked_size
from pyopt.dialects.scf.views import While
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import CarryingLoop, YieldingLoop
from pyopt.ir.types import ShapedType


class CarriedValues:
    def __init__(self) -> None:
        self._found: dict[Operation, dict[Value, int]] = {}
        self._inits_by_size: dict[tuple[Operation, int, type], dict[Expr, Value]] = {}

    def unchanged(self, loop: Operation) -> dict[Value, int]:
        """Each block argument of `loop` that always equals one of its inits, with the index of that init."""
        if loop not in self._found:
            if isinstance(loop, YieldingLoop):
                self._found[loop] = self._of_for(loop) if loop.results else {}
            else:
                self._found[loop] = _of_while(loop) if isinstance(loop, While) else {}
        return self._found[loop]

    def init_of_same_size(self, query: Operation, loops: Iterable[Operation], values: IndexValues) -> Value | None:
        """For a `dim` op: an init of the first of `loops` that has one with the same size in that dimension."""
        asked = asked_size(query)
        assert asked is not None
        size, dim, kind = values.size(*asked), asked[1], type(asked[0].type)
        for loop in [loop for loop in loops if isinstance(loop, CarryingLoop)]:
            if (loop, dim, kind) not in self._inits_by_size:
                inits = [init for init in loop.inits if type(init.type) is kind and dim < init.type_as(ShapedType).rank]
                self._inits_by_size[loop, dim, kind] = {values.size(init, dim): init for init in reversed(inits)}
            if size in self._inits_by_size[loop, dim, kind]:
                return self._inits_by_size[loop, dim, kind][size]
        return None

    def _of_for(self, loop: YieldingLoop) -> dict[Value, int]:
        """It is yielded as it came, or as it began, perhaps by way of inner loops that do so too."""
        found = {}
        for index, (iter_arg, init, value) in enumerate(zip(loop.iter_args, loop.inits, loop.yielded, strict=True)):
            while value.block is loop.body and isinstance(inner := value.op, YieldingLoop):
                if inner.iter_args[value.index] not in self.unchanged(inner):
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
