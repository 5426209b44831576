"""Which ops may keep those after them from running.

An op that can trap or write must not be moved ahead of one: an assertion may be all that keeps a divisor from zero.
"""

from __future__ import annotations

from typing import Final

from pyopt.dialects.func.views import Call, Function
from pyopt.dialects.vector import ops as vector
from pyopt.ir.core import Operation
from pyopt.ir.effects import EffectKind, is_buffer
from pyopt.ir.interfaces import AffineLoop, CountedLoop, LoopLike
from pyopt.ir.symbols import Symbols
from pyopt.ir.traits import Trait

_MAX_CALL_DEPTH: Final = 50


class Progress:
    def __init__(self) -> None:
        self._symbols = Symbols()
        self._functions: dict[Function, bool] = {}

    def may_interrupt(self, op: Operation, call_depth: int = 0) -> bool:
        """Whether the op itself may stop the program or never end. Nested ops speak for themselves."""
        if isinstance(op, Call):
            callee = self._symbols.lookup(op, op.callee)
            return not isinstance(callee, Function) or self._body_may_interrupt(callee, call_depth + 1)
        if isinstance(op, LoopLike):
            return not isinstance(op, AffineLoop | CountedLoop)
        if any(len(region.blocks) > 1 for region in op.regions):
            return True
        if op.has(Trait.TERMINATOR):
            return not op.has(Trait.PURE)
        if op.definition is vector.PRINT:
            return False
        is_observable = any(effect.kind is EffectKind.OBSERVABLE for effect in op.definition.effects(op))
        # Prefetches and DMA, the known ops that are observable and take a buffer, only move data.
        return is_observable and not (op.operands and is_buffer(op.operands[0]) and not op.has(Trait.OPAQUE))

    def _body_may_interrupt(self, function: Function, call_depth: int) -> bool:
        if function not in self._functions:
            self._functions[function] = True  # Stands for a function that calls itself.
            if len(function.body.blocks) == 1 and call_depth < _MAX_CALL_DEPTH:
                nested = list(function.walk())[1:]
                self._functions[function] = any(self.may_interrupt(op, call_depth) for op in nested)
        return self._functions[function]
