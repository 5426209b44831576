"""When a vector access can go out of bounds: always, unless constant indices show that it cannot."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.vector.views import Transfer
from pyopt.ir.affine_expr import Dim
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import constant_integer
from pyopt.ir.types import DYNAMIC, ShapedType, VectorType


def transfer(op: Transfer) -> bool:
    extents = op.extents
    if extents is None:
        return True
    along = zip(op.permutation_map.results, op.in_bounds, strict=True)
    clipped = [result.position for result, promised in along if isinstance(result, Dim) and not promised]
    return not _fits(op.base, op.indices, [None if at in clipped else size for at, size in enumerate(extents)])


def contiguous_access(op: Operation) -> bool:
    """For the loads and stores, masked or not, whose vector lies along the last dimensions of a memref."""
    base = op.operand("base")
    memref = base.type_as(ShapedType)
    vector = (op.result if op.results else op.operand("value")).type_as(VectorType)
    shape = () if memref.element is vector else vector.shape
    # A promised alignment is one more thing that may hold only where the op stands.
    if any(vector.scalable) or len(shape) > memref.rank or "alignment" in op.properties:
        return True
    return not _fits(base, op.operand_group("indices"), [1] * (memref.rank - len(shape)) + list(shape))


def _fits(base: Value, indices: Sequence[Value], extents: Sequence[int | None]) -> bool:
    """An extent of None stands for an access that stops at the end of that dimension by itself."""
    for size, index, extent in zip(base.type_as(ShapedType).shape, indices, extents, strict=True):
        start = constant_integer(index)
        if start is None or start < 0 or (extent is not None and (size == DYNAMIC or start + extent > size)):
            return False
    return True
