"""Which elements of a memref or tensor an op touches, and whether they are sure to exist."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.boxes import Box, Range
from pyopt.analysis.facts import Facts
from pyopt.analysis.index_expr import Expr, is_nonnegative
from pyopt.dialects.memref import views as memref_views
from pyopt.dialects.tensor import views as tensor_views
from pyopt.dialects.vector import ops as vector
from pyopt.dialects.vector.views import Transfer
from pyopt.ir.affine_expr import ADD, MUL, Binary, Constant
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import AffineAccess
from pyopt.ir.types import DYNAMIC, ShapedType, TensorType, VectorType


class Footprint(NamedTuple):
    """The op touches no element of `whole` outside `box`, and is defined if all of the box exists."""

    whole: Value
    box: Box


def footprint(op: Operation, facts: Facts) -> Footprint | None:
    """None for an op that is no plain access, or whose extent is not known."""
    values = facts.values_in(op.parent)
    if isinstance(op, AffineAccess):
        moved = (op.results or op.operands)[0]
        return _vector_at(op.memref, facts.evaluate(op.subscripts, op.parent), moved)
    if isinstance(op, memref_views.Load | memref_views.Store):
        return Footprint(op.memref, tuple([Range(values.of(index), 1) for index in op.indices]))
    if isinstance(op, tensor_views.Extract | tensor_views.Insert):
        whole = op.source if isinstance(op, tensor_views.Extract) else op.dest
        return Footprint(whole, tuple([Range(values.of(index), 1) for index in op.indices]))
    if isinstance(op, tensor_views.TensorSlice | memref_views.SubView):
        return Footprint(op.whole if isinstance(op, tensor_views.TensorSlice) else op.source, values.box(op))
    if isinstance(op, Transfer) and (extents := op.extents) is not None:
        return Footprint(op.base, tuple(map(Range, map(values.of, op.indices), extents)))
    if op.definition in (vector.LOAD, vector.STORE):
        starts = [values.of(index) for index in op.operand_group("indices")]
        return _vector_at(op.operand("base"), starts, (op.results or op.operands)[0])
    return None


def _vector_at(memref: Value, starts: Sequence[Expr | None], moved: Value) -> Footprint | None:
    """`moved` is one element, or a vector of them that lies along the last dimensions."""
    extents = [1] * len(starts)
    if moved.type is not memref.type_as(ShapedType).element:
        lanes = moved.type_as(VectorType)
        if any(lanes.scalable) or lanes.rank > len(starts):
            return None
        extents[len(starts) - lanes.rank :] = lanes.shape
    box = tuple([Range(start, extent) for start, extent in zip(starts, extents, strict=True) if start is not None])
    return Footprint(memref, box) if len(box) == len(starts) else None


def cannot_trap(op: Operation, known: Sequence[Expr], facts: Facts) -> bool:
    """Whether `known` rules out the only way in which an access can fail, which is to be out of bounds."""
    if "alignment" in op.properties or any(not value.type_as(ShapedType).is_static for value in _inserted(op)):
        return False
    found = footprint(op, facts)
    if found is None or (isinstance(op, AffineAccess) and _divides_by_variable(op)):
        return False
    return is_in_bounds(found, known, facts)


def _inserted(op: Operation) -> Sequence[Value]:
    """An inserted slice must also have the sizes that the op states, which is evident only if they are static."""
    return [op.source] if isinstance(op, tensor_views.SliceInsertion) else ()


def _divides_by_variable(op: AffineAccess) -> bool:
    parts = [part for result in op.subscripts.map.results for part in result.walk() if isinstance(part, Binary)]
    return any(part.kind not in (ADD, MUL) and not isinstance(part.rhs, Constant) for part in parts)


def is_in_bounds(found: Footprint, known: Sequence[Expr], facts: Facts) -> bool:
    for dim, (offset, size, stride) in enumerate(found.box):
        if not is_nonnegative(stride - 1) or not facts.proves(offset, known) or not facts.proves(size, known):
            return False
        last = offset + (size - 1) * stride
        ends = _sizes(found.whole, dim, facts)
        if not any(facts.proves(end - 1 - last, known) and facts.proves(end - 1 - offset, known) for end in ends):
            return False
    return True


def _sizes(whole: Value, dim: int, facts: Facts) -> list[Expr]:
    """Expressions that are each equal to the size of a dimension."""
    static = whole.type_as(ShapedType).shape[dim]
    if static != DYNAMIC:
        return [static]
    if isinstance(whole.type, TensorType):
        return [facts.values_in(whole.block).size(whole, dim)]
    if isinstance(whole.op, memref_views.Allocation):
        return [facts.values_in(whole.block).of(whole.op.sizes[dim])]
    return [facts.values_in(whole.block).of(size) for size in facts.size_queries(whole, dim)]
