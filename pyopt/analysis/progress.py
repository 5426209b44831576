"""Which ops may stop the program or never end, and so keep the ops after them from running.

An op that can trap or write must not be moved ahead of one: an assertion may be all that keeps a divisor from zero.
"""

from __future__ import annotations

from typing import Final

from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.func.views import Call, Function
from pyopt.dialects.rewriting import Listener
from pyopt.dialects.vector import ops as vector
from pyopt.ir.core import Operation
from pyopt.ir.effects import EffectKind, any_effects, is_buffer, no_effects
from pyopt.ir.interfaces import AffineLoop, CountedLoop, LoopLike, constant_integer
from pyopt.ir.symbols import Symbols
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX

_MAX_CALL_DEPTH: Final = 50


class Progress(Listener):
    """Remembers which functions always return. No correct edit changes that, so a context keeps it."""

    def __init__(self) -> None:
        self._symbols = Symbols()
        self._functions: dict[Function, bool] = {}

    def may_stop(self, op: Operation) -> bool:
        """Whether `op`, or an op nested in it, may stop the program or never end."""
        return any(map(self.may_stop_itself, op.walk())) if op.regions else self.may_stop_itself(op)

    def may_stop_itself(self, op: Operation, call_depth: int = 0) -> bool:
        """The same for `op` alone, for a caller that visits the nested ops anyway."""
        if op.regions and may_repeat_forever(op):
            return True
        effects = op.definition.effects
        if effects is no_effects or op.definition is vector.PRINT:
            return op.has(Trait.TERMINATOR) and not op.has(Trait.PURE)
        if isinstance(op, Call):
            callee = self._symbols.lookup(op, op.callee)
            return not isinstance(callee, Function) or self._body_may_stop(callee, call_depth + 1)
        if effects is any_effects:
            return True
        # Prefetches and DMA, the known ops that are observable and take a buffer, only move data.
        moves_data = bool(op.operands) and is_buffer(op.operands[0])
        return not moves_data and any(effect.kind is EffectKind.OBSERVABLE for effect in effects(op))

    def _body_may_stop(self, function: Function, call_depth: int) -> bool:
        if function not in self._functions:
            self._functions[function] = True  # This answer stands for a function that calls itself.
            if len(function.body.blocks) == 1 and call_depth < _MAX_CALL_DEPTH:
                nested = list(function.walk())[1:]
                self._functions[function] = any(self.may_stop_itself(op, call_depth) for op in nested)
        return self._functions[function]


def may_repeat_forever(op: Operation) -> bool:
    """Whether `op` is a loop without bounds or whose counter may wrap, or has blocks that could branch in a circle."""
    if isinstance(op, CountedLoop):
        may_wrap = any(counter.type is not INDEX for counter in op.induction_variables)
        return may_wrap and any(constant_integer(step) != 1 for step in op.steps) and IndexValues().ranges(op) is None
    if isinstance(op, LoopLike):
        return not isinstance(op, AffineLoop)
    return any(block.successors for region in op.regions for block in region.blocks)
