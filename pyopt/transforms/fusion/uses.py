"""Who reads an op's results, directly or through reshapes, casts and slices in the op's block."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.analysis.index_values import IndexValues
from pyopt.ir.core import Block, Operation, Value
from pyopt.transforms.fusion.size_queries import answer_to
from pyopt.transforms.tiling.reshapes import as_reshape


class Reshaped(NamedTuple):
    """A value that holds elements of an op's `result`."""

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


def uses_of(op: Operation, values: IndexValues, only: Value | None = None) -> Uses:
    """The uses of all its results, or `only` of one."""
    reads, reshapes = [], []
    pending = [Reshaped(result, result) for result in (reversed(op.results) if only is None else [only])]
    while pending:
        reshaped = pending.pop()
        for user in reshaped.value.uses:
            if user.parent is op.parent and as_reshape(user) and reshaped.value not in user.operands[1:]:
                reshapes.append(user)
                pending.append(Reshaped(user.result, reshaped.result, reshaped))
            elif answer_to(user, values) is None:
                reads.append(Use(user, reshaped))
    return Uses(reads, sorted(reshapes, key=lambda reshape: reshape.position))


def origin_of(value: Value, block: Block) -> Reshaped:
    """Follows `value` back through the reshapes, casts and slices of `block`, to the value whose elements it holds."""
    chain = [value]
    while (reshape := as_reshape(chain[-1].op)) and reshape.parent is block:
        chain.append(reshape.operands[0])
    reshaped = Reshaped(chain[-1], chain[-1])
    for later in reversed(chain[:-1]):
        reshaped = Reshaped(later, reshaped.result, reshaped)
    return reshaped


def ops_between(producer: Operation, user: Operation) -> list[Operation] | None:
    """The ops around `user` that are not around `producer`, outermost first. None if it is in a later block."""
    around = [user]
    while around[-1].parent is not producer.parent:
        if (owner := around[-1].parent_op) is None:
            return None
        around.append(owner)
    return around[:0:-1]
