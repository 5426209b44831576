"""Who reads an op's results, directly or through reshapes, casts and slices in the op's block."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.analysis.index_values import IndexValues
from pyopt.ir.core import Operation, Value
from pyopt.transforms.fusion.size_queries import answer_to
from pyopt.transforms.tiling.reshapes import as_reshape


class Reshaped(NamedTuple):
    """A value that holds elements of the producer's `result`."""

    value: Value
    result: Value
    source: Reshaped | None = None
    """What the reshape that makes `value` starts from. None if `value` is the result itself."""


class Use(NamedTuple):
    user: Operation
    of: Reshaped


class Uses(NamedTuple):
    reads: list[Use]
    """Asking for a size does not count."""
    reshapes: list[Operation]
    """All those on the way, in block order."""


def uses_of(op: Operation, values: IndexValues) -> Uses:
    reads, reshapes = [], []
    pending = [Reshaped(result, result) for result in reversed(op.results)]
    while pending:
        reshaped = pending.pop()
        for user in reshaped.value.uses:
            if user.parent is op.parent and as_reshape(user) and reshaped.value not in user.operands[1:]:
                reshapes.append(user)
                pending.append(Reshaped(user.result, reshaped.result, reshaped))
            elif answer_to(user, values) is None:
                reads.append(Use(user, reshaped))
    return Uses(reads, sorted(reshapes, key=lambda reshape: reshape.position))


def ops_between(producer: Operation, user: Operation) -> list[Operation] | None:
    """The ops around `user` that are not around `producer`, outermost first. None if it is in a later block."""
    around = [user]
    while around[-1].parent is not producer.parent:
        if (owner := around[-1].parent_op) is None:
            return None
        around.append(owner)
    return around[:0:-1]
