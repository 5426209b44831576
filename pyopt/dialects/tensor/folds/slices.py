"""Extracting and inserting slices: constant operands, casts, and slices that undo or repeat each other."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.rewriting import Folded, Rewriter, Rules
from pyopt.dialects.shaped.folding import Box, shape_of, static_part, without
from pyopt.dialects.tensor import build
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.tensor.folds.casts import retype, sharpens, sharper_source
from pyopt.dialects.tensor.folds.elements import reshaped_constant
from pyopt.dialects.tensor.views import Cast, ExtractSlice, InsertSlice, SliceInsertion, TensorSlice
from pyopt.ir.core import Value
from pyopt.ir.interfaces import Index, constant_integer
from pyopt.ir.types import DYNAMIC, TensorType

RULES = Rules()

_INSERTS = (tensor.INSERT_SLICE, tensor.PARALLEL_INSERT_SLICE)


def _is_same_box(first: TensorSlice, second: TensorSlice) -> bool:
    return Box.of(first).with_constants() == Box.of(second).with_constants()


def _part_type(op: TensorSlice, sizes: Sequence[Index]) -> TensorType:
    return op.part.type_as(TensorType).with_shape(without(static_part(sizes), op.dropped_dims))


def _sizes_for(op: TensorSlice, part: Value) -> list[Index]:
    """The op's sizes, with those that the type of `part` knows."""
    known, dropped = iter(shape_of(part)), op.dropped_dims
    sizes = [(size, DYNAMIC if at in dropped else next(known)) for at, size in enumerate(op.sizes)]
    return [size if static == DYNAMIC else static for size, static in sizes]


def _is_whole(op: TensorSlice) -> bool:
    return op.part.type is op.whole.type and Box.of(op).is_whole(shape_of(op.whole))


@RULES.folder(tensor.EXTRACT_SLICE)
def known_slice(op: ExtractSlice) -> Folded:
    if splat := reshaped_constant(op.source, op.result, only_splat=True):
        return splat
    if _is_whole(op):
        return op.source
    insert = op.source.op
    if isinstance(insert, InsertSlice) and insert.source.type is op.result.type and _is_same_box(insert, op):
        return insert.source
    return None


@RULES.folder(tensor.INSERT_SLICE)
def known_insertion(op: InsertSlice) -> Folded:
    if _is_whole(op):
        return op.source
    extract = op.source.op
    is_unchanged = isinstance(extract, ExtractSlice) and extract.source is op.dest and _is_same_box(extract, op)
    return op.dest if is_unchanged or any(constant_integer(size) == 0 for size in op.sizes) else None


@RULES.pattern(tensor.INSERT_SLICE)
def overwritten_insertion(op: InsertSlice, rewriter: Rewriter) -> bool:
    earlier = op.dest.op
    if not isinstance(earlier, InsertSlice) or earlier.source.type is not op.source.type:
        return False
    return _is_same_box(earlier, op) and rewriter.set_operand(op, 1, earlier.dest)


def _constant_box(op: TensorSlice) -> Box | None:
    old = Box.of(op)
    new = old.with_constants()
    return None if new == old or new.leaves(shape_of(op.whole)) else new


@RULES.pattern(tensor.EXTRACT_SLICE)
def constant_extraction_operands(op: ExtractSlice, rewriter: Rewriter) -> bool:
    box = _constant_box(op)
    if box is None:
        return False
    builder = rewriter.before(op)
    sharper = build.extract_slice(builder, op.source, *box, _part_type(op, box.sizes))
    return rewriter.replace(op, build.cast(builder, sharper, op.result.type))


@RULES.pattern(*_INSERTS)
def constant_insertion_operands(op: SliceInsertion, rewriter: Rewriter) -> bool:
    box = _constant_box(op)
    if box is None:
        return False
    # Nothing but inserts may stand in scf.forall.in_parallel.
    place = op if op.results else op.parent_op
    assert place is not None
    rewriter.set_operand(op, 0, build.cast(rewriter.before(place), op.source, _part_type(op, box.sizes)))
    return box.store_in(op, rewriter)


@RULES.pattern(tensor.EXTRACT_SLICE)
def extraction_from_cast(op: ExtractSlice, rewriter: Rewriter) -> bool:
    source = sharper_source(op.source)
    if source is None or Box.of(op).leaves(shape_of(source)):
        return False
    return rewriter.replace(op, build.extract_slice(rewriter.before(op), source, *Box.of(op), op.result.type))


@RULES.pattern(tensor.CAST)
def cast_of_extraction(op: Cast, rewriter: Rewriter) -> bool:
    extract = op.source.op
    if not isinstance(extract, ExtractSlice) or not sharpens(op):
        return False
    box = Box.of(extract)._replace(sizes=_sizes_for(extract, op.result))
    if box.leaves(shape_of(extract.source)):
        return False
    return rewriter.replace(op, build.extract_slice(rewriter.before(op), extract.source, *box, op.result.type))


@RULES.pattern(*_INSERTS)
def insertion_through_casts(op: SliceInsertion, rewriter: Rewriter) -> bool:
    source = sharper_source(op.source) or op.source
    dest = (sharper_source(op.dest) if op.results else None) or op.dest
    if source is op.source and dest is op.dest:
        return False
    box = Box.of(op)._replace(sizes=_sizes_for(op, source))
    if box.leaves(shape_of(dest)):
        return False
    rewriter.set_operand(op, 0, source)
    rewriter.set_operand(op, 1, dest)
    for result in op.results:
        retype(result, dest.type, rewriter)
    return box.store_in(op, rewriter)
