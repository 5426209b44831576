"""Whether an iteration of a loop touches only its own tile of a carried tensor, and where it does."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.analysis.boxes import Box, Tile, box_within
from pyopt.analysis.index_values import IndexValues, asked_size
from pyopt.analysis.loop_writes import Insertion, Writes, accessed_box
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.dialects.vector.views import Transfer, TransferRead
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import CarryingLoop, YieldingLoop


class Accesses(NamedTuple):
    boxes: dict[Operation, Box]
    """Each read and write, with its box."""
    sizes: list[Operation]

    @property
    def reads(self) -> list[Operation]:
        return [op for op in self.boxes if not isinstance(op, Insertion)]


def accesses_within(writes: Writes, tile: Tile, values: IndexValues) -> Accesses | None:
    """None if an iteration may touch anything outside `tile`, which holds what it writes."""
    versions = set(writes.versions)
    found = Accesses({op: box for op in writes.insertions if (box := accessed_box(op, values)) is not None}, [])
    written = list(found.boxes.values())
    if any(insertion.operands[0] in versions for insertion in writes.insertions):
        return None
    for version in writes.versions:
        for user, count in version.uses.items():
            if isinstance(user, ExtractSlice | TransferRead) and (box := accessed_box(user, values)) is not None:
                found.boxes[user] = box
                for dim, (read, own) in enumerate(zip(box, tile, strict=True)):
                    if own is not None and not any(read.same_as(span) for span in [own, *[b[dim] for b in written]]):
                        return None
            elif asked_size(user):
                found.sizes.append(user)
            elif count > 1 or not (user in writes.insertions or _passes_on(user, version, versions)):
                return None
    is_strided = any(span is not None and span.stride != 1 for span in tile)
    if is_strided and any(isinstance(op, Transfer) for op in found.boxes):
        return None
    return found if all(box_within(box, tile) is not None for box in found.boxes.values()) else None


def _passes_on(user: Operation, version: Value, versions: set[Value]) -> bool:
    """Whether `user` is a loop or a yield that makes another version of the tensor out of this one."""
    if isinstance(user, CarryingLoop):
        return user.iter_args[user.inits.index(version)] in versions
    loop = user.parent_op
    if not isinstance(loop, YieldingLoop) or user is not loop.body.terminator:
        return False
    return loop.iter_args[user.operands.index(version)] in versions
