"""Gathers what became of each op and of its copies, so that it gets one remark however often it was planned."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial

from pyopt.dialects.func.views import Function
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import counted
from pyopt.ir.interfaces import LoopLike, Structured
from pyopt.transforms.remarks import Refusal, Remarks


class Report:
    def __init__(self, remarks: Remarks) -> None:
        self._remarks = remarks
        self._originals: dict[Operation, Operation] = {}
        """For each op that a fusion has put into a loop, the op that the user wrote. The two may be the same."""
        self._entered: dict[Operation, dict[Operation, list[Operation]]] = {}
        """For each original, the ops that compute its tiles, and the loops that each of those has entered."""
        self._refused: dict[Operation, dict[Hashable, Refusal]] = {}

    @property
    def has_changes(self) -> bool:
        return bool(self._entered)

    @property
    def fused_ops(self) -> list[Operation]:
        return list(self._originals)

    def is_fused(self, op: Operation) -> bool:
        return op in self._originals

    def is_refused(self, op: Operation) -> bool:
        return self._originals.get(op, op) in self._refused

    def fused(self, op: Operation, tile: Operation, loop: Operation) -> None:
        """`tile` now does the work of `op` in `loop`. It is `op` itself if that has moved there, and else a copy."""
        original = self._originals[tile] = self._originals.get(op, op)
        self._entered.setdefault(original, {}).setdefault(tile, []).append(loop)

    def refused(self, op: Operation, refusal: Refusal, key: Hashable) -> None:
        """Of several refusals of one op with the same `key`, the first is kept."""
        if self._remarks.enabled:
            refusal = _no_deeper(refusal) if op in self._originals else refusal
            self._refused.setdefault(self._originals.get(op, op), {}).setdefault(key, refusal)

    def withdraw_refusals(self, op: Operation) -> None:
        self._refused.pop(op, None)

    def publish(self, root: Operation, idle_reason: str) -> None:
        """`idle_reason` says why the pass found nothing to do in `root`, in case that is so although it has loops."""
        if self._remarks.enabled:
            self._explain_idleness(root, idle_reason)
        for op in sorted({**self._entered, **self._refused}, key=lambda op: op.location.offset):
            if op in self._entered:
                self._remarks.applied("fused", op, partial(_describe, op, self._entered[op]))
            elif op.parent is None:
                continue  # It was a slice or a reshape, and has been erased as unused since.
            for refusal in self._refused.get(op, {}).values():
                self._remarks.missed("fused", op, refusal)

    def _explain_idleness(self, root: Operation, idle_reason: str) -> None:
        """A function whose Linalg ops stand in no loop gets a remark of its own, since they all stay as they are."""
        functions = [op for op in root.walk() if isinstance(op, Function) and not _holds(op, LoopLike)]
        untiled: list[Operation] = [op for op in functions if _holds(op, Structured)]
        if not (untiled or self._entered or self._refused):
            if _holds(root, LoopLike):
                self._remarks.missed("fused", root, Refusal("nothing-to-fuse", idle_reason))
            else:
                untiled = [root]
        for op in untiled:
            reason = f"'{op.name}' holds no loop to fuse into"
            self._remarks.missed("fused", op, Refusal("no-loop", reason, remedy="make loops with --linalg-tile first"))


def _holds(op: Operation, kind: type[Operation]) -> bool:
    return any(isinstance(inner, kind) for inner in op.walk())


def _no_deeper(refusal: Refusal) -> Refusal:
    reason = refusal.reason
    return refusal._replace(reason=f"it stops above an inner loop: {reason if isinstance(reason, str) else reason()}")


def _describe(op: Operation, entered: dict[Operation, list[Operation]]) -> str:
    paths = list({loops[-1]: loops for tile, loops in entered.items() if tile.parent is not None}.values())
    loop, depth = paths[-1][-1], len(paths[-1])
    line = f" at line {loop.location.line}" if loop.location.line else ""
    deep = f", {depth} loops deep" if depth > 1 else ""
    others = f" and {counted(len(paths) - 1, 'other loop')}" if paths[1:] else ""
    stays = "" if op in entered or op.parent is None else ", and kept it for its other users"
    return f"'{op.name}' into the {loop.name}{line}{deep}{others}{stays}"
