"""How far each hoisted op has come, so that one that leaves several loops, one after another, gets one remark."""

from __future__ import annotations

from collections.abc import Container
from functools import partial

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import counted
from pyopt.transforms.remarks import Remarks


class Journeys:
    def __init__(self) -> None:
        self._loops_left: dict[Operation, int] = {}
        self._guarded: set[Operation] = set()

    @property
    def has_moves(self) -> bool:
        return bool(self._loops_left)

    def add(self, op: Operation, loops: int, is_guarded: bool) -> None:
        self._loops_left[op] = self._loops_left.get(op, 0) + loops
        if is_guarded:
            self._guarded.add(op)

    def report(self, remarks: Remarks, originals: Container[Operation] | None = None) -> None:
        """If `originals` is given, the other ops are parts of guards, which the user never wrote."""
        for op in self._loops_left:
            if originals is None or op in originals:
                remarks.applied("hoisted", op, partial(self._describe, op))

    def _describe(self, op: Operation) -> str:
        how = ", under a guard that tests the bounds" if op in self._guarded else ""
        return f"{op.name} out of {counted(self._loops_left[op], 'loop')}{how}"
