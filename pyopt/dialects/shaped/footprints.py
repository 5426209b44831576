"""The footprints that several dialects have in common, for their op tables."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Access, AffineAccess, AppliedMap, Slice
from pyopt.ir.types import ShapedType, VectorType


def element_in(whole: str) -> Callable[[Operation], Access]:
    """For an op that touches the element of its operand `whole` at its operands `indices`."""
    return lambda op: Access(op.operand(whole), op.operand_group("indices"))


def box_in(whole: str) -> Callable[[Slice], Access]:
    """For an op that names a box of its operand `whole`."""
    return lambda op: Access(op.operand(whole), op.offsets, op.sizes, op.strides)


def vector_in_base(op: Operation) -> Access | None:
    """For a load or store of a vector at `base[indices]`."""
    return _lanes(op, op.operand("base"), op.operand_group("indices"))


def at_subscripts(op: AffineAccess) -> Access | None:
    return _lanes(op, op.memref, op.subscripts)


def _lanes(op: Operation, memref: Value, starts: Sequence[Value] | AppliedMap) -> Access | None:
    """What the op loads or stores is one element, or a vector of them that lies along the last dimensions."""
    moved, type_ = (op.results or op.operands)[0], memref.type_as(ShapedType)
    if moved.type is type_.element:
        return Access(memref, starts)
    lanes = moved.type_as(VectorType)
    if any(lanes.scalable) or lanes.rank > type_.rank:
        return None
    return Access(memref, starts, [*[1] * (type_.rank - lanes.rank), *lanes.shape])
