"""Finds what has to move out from between two loops, so that the later one can run right after the earlier one."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.backward_slice import BackwardSlices, BlockEffects, Tie
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import AffineLoop, LoopLike
from pyopt.transforms.fusion.merging.passed_tensors import Passed
from pyopt.transforms.remarks import Refusal


def make_room(
    first: Operation, second: LoopLike, passed: Sequence[Passed], slices: BackwardSlices, effects: BlockEffects
) -> list[Operation] | Refusal:
    """The ops that must move above `first`, in order. `passed` are its results that `second` may use all the same."""
    operands = second.operands if isinstance(second, AffineLoop) else second.inits
    reshapes = [reshape.op for each in passed for read in each.reads for reshape in read.reshapes]
    tiled = {*[each.result for each in passed], *[reshape.result for reshape in reshapes]}
    needed = slices.late([value for value in (*operands, *slices.captures(second)) if value not in tiled])
    needed += slices.late([value for each in passed for value in each.reshape_inputs])
    guards = [guard for op in (second, *reshapes) for guard in slices.guards(op)]
    between = effects.between(first, second, with_readers=True) if effects.of(second) else ()
    conflicting = [op for op in between if op is not first and effects.conflict(op, second)]
    for ops, code, why in (
        (needed, "needs-later-value", "it uses the result of"),
        (guards, "guarded", "it may trap, and has to wait for"),
        (conflicting, "effects-conflict", "its effects have to follow those of"),
    ):
        for op in ops:
            if op is first:
                return Refusal(code, f"{why} the whole earlier loop", first, "this is the earlier loop")
            if obstacle := slices.obstacle(op):
                if obstacle.tie is Tie.DISTANCE:
                    return Refusal("too-far", f"{why} {op.name}, and too many ops would have to move with that", op)
                how = "uses a result of" if obstacle.tie is Tie.USE else "has to follow"
                reason = f"{why} {op.name}, which cannot move above the earlier loop"
                remedy = "run --fuse-consumer or --fuse-producer first" if obstacle.tie is Tie.USE else None
                return Refusal(code, reason, obstacle.op, f"this op {how} that loop", remedy)
    return sorted(slices.closure([*needed, *guards, *conflicting], {}), key=lambda op: op.position)
