"""Decides which tensors may be updated in place, so that a small write into a large tensor does not copy all of it.

A tensor is normally immutable NumPy data. One that nothing can look at after its next update is held as writable
`Cells` instead, and is handed on in that form from update to update and through loops and branches. Only the ops named
here ever meet such a value: each op that makes one calls `settled` on it unless `stays_writable` holds.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.interpreter.memory import Cells
from pyopt.interpreter.values import Datum
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.types import TensorType

_READERS = {"tensor.dim", "tensor.extract", "tensor.extract_slice", "vector.transfer_read"}
"""These copy what they read, so later writes do not show in their results."""
_UPDATES = {"tensor.insert", "tensor.insert_slice", "vector.transfer_write"}
"""These update their second operand."""
_LOOPS = {"scf.for", "affine.for"}
_BRANCHES = {"scf.if", "affine.if", "vector.mask"}
"""These run at most one of their blocks, once."""


def stays_writable(value: Value) -> bool:
    """Whether, on every path, the tensor is only read by copy and then handed to at most one op that takes it over."""
    block = value.block
    return isinstance(value.type, TensorType) and block is not None and _is_taken_last(value, value.users, block)


def _is_taken_last(value: Value, users: Sequence[Operation], block: Block) -> bool:
    """`users` are those in `block`, at any depth."""
    by_ancestor: dict[Operation, list[Operation]] = {}
    for user in users:
        ancestor = user.ancestor_in(block)
        if ancestor is None:
            return False
        by_ancestor.setdefault(ancestor, []).append(user)
    if not users:
        return True
    last = max(by_ancestor, key=lambda op: op.position)
    final_users = by_ancestor.pop(last)
    if any(user.name not in _READERS for earlier in by_ancestor.values() for user in earlier):
        return False
    if last.name in _BRANCHES:
        sides = [side for region in last.regions for side in region.blocks]
        return all(_is_taken_last(value, [op for op in final_users if op.ancestor_in(side)], side) for side in sides)
    if all(user.name in _READERS for user in final_users):
        return True
    return final_users == [last] and value.uses[last] == 1 and _takes_over(last, value)


def _takes_over(op: Operation, value: Value) -> bool:
    if op.name in _UPDATES:
        return op.operands[1] is value
    parent = op.parent_op
    is_yield = op.next is None and parent is not None and parent.name in _LOOPS | _BRANCHES
    return is_yield or op.name in _LOOPS


def settled(value: Datum) -> Datum:
    """The value in the immutable form that every op accepts."""
    return value.get() if type(value) is Cells else value


def settler(values: Sequence[Value]) -> Callable[[Sequence[Datum]], Sequence[Datum]]:
    """A function that settles the data about to be bound to `values`, except for those that stay writable."""
    shared = [isinstance(value.type, TensorType) and not stays_writable(value) for value in values]
    if not any(shared):
        return lambda data: data
    return lambda data: [settled(datum) if is_shared else datum for datum, is_shared in zip(data, shared, strict=True)]
