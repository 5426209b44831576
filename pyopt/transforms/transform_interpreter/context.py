"""A script's scheduling context. It tells the handles of each edit, and knows when buffers are taken as distinct."""

from __future__ import annotations

from itertools import combinations

from pyopt.analysis.aliasing import Aliasing
from pyopt.dialects.func.views import Call, Function
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import is_buffer
from pyopt.transforms.remarks import Remarks
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.transform_interpreter.handles import Handles


class ScriptContext(Context):
    def __init__(self, remarks: Remarks, handles: Handles) -> None:
        super().__init__(remarks)
        self._handles = handles
        self._trusting: Aliasing | None = None
        self._called_with_overlap: set[str] | None = None

    @property
    def aliasing(self) -> Aliasing:
        return self._trusting or super().aliasing

    def trust_arguments_around(self, op: Operation | None) -> bool:
        """From now on, take it that the buffer arguments of the function around `op` do not overlap. None ends that.

        Gives False, and takes nothing, if a call in the module may pass that function buffers that do overlap.
        """
        self._trusting = None
        function = next((around for around in (op.ancestors() if op else ()) if isinstance(around, Function)), None)
        if function is None:
            return False
        if self._called_with_overlap is None:
            self._called_with_overlap = _called_with_overlap([function, *function.ancestors()][-1])
        if function.symbol not in self._called_with_overlap:
            self._trusting = Aliasing(noalias_args=True)
        return self._trusting is not None

    def replaced(self, old: Value, new: Value) -> None:
        super().replaced(old, new)
        self._handles.replaced(old, new)

    def succeeded(self, old: Operation, new: Operation) -> None:
        super().succeeded(old, new)
        self._handles.succeeded(old, new)

    def forget(self, op: Operation) -> None:
        super().forget(op)
        self._handles.forget(op)


def _called_with_overlap(module: Operation) -> set[str]:
    calls: dict[str, list[Call]] = {}
    for function in module.walk():
        if isinstance(function, Function):
            calls.setdefault(function.symbol, []).extend([op for op in function.walk() if isinstance(op, Call)])
    found: set[str] = set()
    trusting, doubting = Aliasing(noalias_args=True), Aliasing()
    pending = [(call, trusting) for made in calls.values() for call in made]
    while pending:
        call, aliasing = pending.pop()
        pairs = combinations(filter(is_buffer, call.operands), 2)
        if call.callee.root not in found and any(aliasing.may_alias(*pair) for pair in pairs):
            found.add(call.callee.root)
            pending += [(inner, doubting) for inner in calls.get(call.callee.root, ())]
    return found
