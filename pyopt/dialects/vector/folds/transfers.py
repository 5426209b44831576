"""Reads and writes of vectors: accesses that are evidently in bounds, casts, and a read of what was just written."""

from __future__ import annotations

from pyopt.dialects.memref.folds import casts as memref_casts
from pyopt.dialects.rewriting import Folded, Rewriter, Rules
from pyopt.dialects.shaped.folding import shape_of
from pyopt.dialects.tensor.folds import casts as tensor_casts
from pyopt.dialects.vector.ops import LOAD, STORE, TRANSFER_READ, TRANSFER_WRITE
from pyopt.dialects.vector.views import Transfer, TransferRead, TransferWrite
from pyopt.ir.affine_expr import AffineExpr, Dim
from pyopt.ir.attributes import FALSE, TRUE, ArrayAttr
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import constant_integer

RULES = Rules()


@RULES.pattern(TRANSFER_READ, TRANSFER_WRITE)
def evidently_in_bounds(op: Transfer, rewriter: Rewriter) -> bool:
    old = op.in_bounds
    if all(old) or (extents := op.extents) is None:
        return False
    shape, along = shape_of(op.base), op.permutation_map.results
    starts = [constant_integer(index) for index in op.indices]
    fits = [start is not None and 0 <= start <= size - n for start, size, n in zip(starts, shape, extents, strict=True)]
    known: dict[AffineExpr, bool] = {
        expr: was or fits[expr.position] for expr, was in zip(along, old, strict=True) if isinstance(expr, Dim)
    }
    # A dimension that is broadcast follows once all the others are in bounds.
    new = [known.get(expr, was or all(known.values())) for expr, was in zip(along, old, strict=True)]
    if new == old:
        return False
    op.set_property("in_bounds", ArrayAttr([TRUE if flag else FALSE for flag in new]))
    return rewriter.changed(op)


@RULES.pattern(TRANSFER_READ, TRANSFER_WRITE, LOAD, STORE)
def access_through_cast(op: Operation, rewriter: Rewriter) -> bool:
    base = op.operand("base")
    source = memref_casts.sharper_source(base) or tensor_casts.sharper_source(base)
    if source is None:
        return False
    if isinstance(op, TransferWrite) and op.results:
        tensor_casts.retype(op.result, source.type, rewriter)
    return rewriter.set_operand(op, op.operands.index(base), source)


def _touch_the_same(first: Transfer, second: Transfer) -> bool:
    """Whether both move every element of one vector type, to or from the same places."""
    if first.indices != second.indices or first.permutation_map is not second.permutation_map:
        return False
    is_plain = all(all(op.in_bounds) and not op.is_masked for op in (first, second))
    return is_plain and first.vector.type is second.vector.type


@RULES.folder(TRANSFER_READ)
def read_after_write(op: TransferRead) -> Folded:
    write = op.base.op
    return write.vector if isinstance(write, TransferWrite) and _touch_the_same(write, op) else None


@RULES.folder(TRANSFER_WRITE)
def write_after_read(op: TransferWrite) -> Folded:
    read = op.vector.op
    is_unchanged = isinstance(read, TransferRead) and read.base is op.base and _touch_the_same(read, op)
    return op.base if op.results and is_unchanged else None


@RULES.pattern(TRANSFER_WRITE)
def write_after_write(op: TransferWrite, rewriter: Rewriter) -> bool:
    earlier = op.base.op
    return (
        isinstance(earlier, TransferWrite)
        and _touch_the_same(earlier, op)
        and rewriter.set_operand(op, 1, earlier.base)
    )
