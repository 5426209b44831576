"""Which box of a carried tensor one iteration of a loop writes.

The tensor has to be threaded: what the iteration passes on is its own iter_arg, changed only by inserting slices or
writing vectors, directly or in inner loops. The box of an inner loop is the union over its iterations, so a
dimension that it covers is whole, and a reduction loop adds nothing. Nothing outside the box is written, though a mask
or a loop that does not run may leave a part of it as it was.
"""

from __future__ import annotations

import enum
from typing import NamedTuple

from pyopt.analysis.boxes import Box, Range
from pyopt.analysis.coverage import partition_failure, union_over
from pyopt.analysis.index_expr import atoms_in, same, values_in
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.tensor.views import InsertSlice, ParallelInsertSlice, TensorSlice
from pyopt.dialects.vector.views import Transfer, TransferWrite
from pyopt.ir.affine_expr import Dim
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import CarryingLoop, CountedLoop, DestinationStyle, YieldingLoop

Insertion = InsertSlice | ParallelInsertSlice | TransferWrite
"""The ops that put a part into a tensor."""


class Writes(NamedTuple):
    box: Box
    """Made only of the loop's induction variables and of values from outside it."""
    last: Operation
    """The insertion or the inner loop that writes last."""
    insertions: list[Insertion]
    """At any depth."""
    versions: list[Value]
    """The iter_arg, and then every other value that is the tensor at some moment of an iteration."""


class UnknownWritesReason(enum.Enum):
    NOT_THREADED = enum.auto()
    """What is passed on does not come from the iter_arg by insertions."""
    NO_INSERTION = enum.auto()
    """No slice is inserted: the tensor is passed on unchanged, or is rewritten whole."""
    SCATTERED = enum.auto()
    """What one iteration writes is no box."""
    UNPREDICTABLE = enum.auto()
    """The box depends on a value that is computed in the loop, in a way that is not understood."""


class UnknownWrites(NamedTuple):
    reason: UnknownWritesReason
    at: Operation


def writes_of(loop: CarryingLoop, index: int, values: IndexValues) -> Writes | UnknownWrites:
    """What an iteration does to carried value `index`."""
    iter_arg = loop.iter_args[index]
    steps = _yielded_steps(loop, index, iter_arg) if isinstance(loop, YieldingLoop) else _parallel_steps(loop, iter_arg)
    if isinstance(steps, UnknownWrites):
        return steps
    if not steps:
        return UnknownWrites(UnknownWritesReason.NO_INSERTION, loop)
    boxes: list[Box] = []
    insertions: list[Insertion] = []
    versions = [iter_arg]
    for op, position in steps:
        if isinstance(op, Insertion):
            if (box := accessed_box(op, values)) is None:
                return UnknownWrites(UnknownWritesReason.SCATTERED, op)
            boxes.append(box)
            insertions.append(op)
            versions += op.results
            continue
        assert isinstance(op, CarryingLoop)
        inner = writes_of(op, position, values)
        if isinstance(inner, UnknownWrites):
            return inner
        union = _over_all_iterations(op, inner, values)
        if union is None:
            return UnknownWrites(UnknownWritesReason.SCATTERED, op)
        boxes.append(union)
        insertions += inner.insertions
        versions += [*inner.versions, op.results[position]]
    box, last = _enclosing(boxes, iter_arg, values), steps[0][0]
    if box is None:
        return UnknownWrites(UnknownWritesReason.SCATTERED, last)
    for value in [value for span in box for expr in span for value in values_in(expr)]:
        if value.is_defined_inside(loop) and value not in _counted_variables(loop, values):
            return UnknownWrites(UnknownWritesReason.UNPREDICTABLE, value.op or last)
    return Writes(box, last, insertions, versions)


def accessed_box(op: Operation, values: IndexValues) -> Box | None:
    """The box of a tensor outside which a slice op or a vector transfer touches nothing. None for any other op."""
    if isinstance(op, TensorSlice):
        return values.box(op)
    if not isinstance(op, Transfer) or (extents := op.extents) is None:
        return None
    # Under a mask, `in_bounds` speaks only of the lanes that are on.
    promises = zip(op.permutation_map.results, op.in_bounds, strict=True)
    may_stick_out = [along for along, fits in promises if op.is_masked or not fits]
    spans = [Range(values.of(index), size) for index, size in zip(op.indices, extents, strict=True)]
    return tuple(
        span.cut_off_at(values.size(op.base, dim)) if Dim(dim) in may_stick_out else span
        for dim, span in enumerate(spans)
    )


def overwrites_its_box(op: Operation) -> bool:
    return isinstance(op, Insertion) and not (isinstance(op, TransferWrite) and op.is_masked)


def _counted_variables(loop: Operation, values: IndexValues) -> list[Value]:
    return [counter.value for counter in values.counters(loop) or ()] if isinstance(loop, CountedLoop) else []


def _yielded_steps(loop: YieldingLoop, index: int, iter_arg: Value) -> list[tuple[Operation, int]] | UnknownWrites:
    """The ops that lead from the iter_arg to the yield, last first, each with the number of its result."""
    steps: list[tuple[Operation, int]] = []
    value, user = loop.yielded[index], loop.body.terminator
    while value is not iter_arg:
        op = value.op
        if op is None or op.parent is not loop.body or not op.is_before(user):
            return UnknownWrites(UnknownWritesReason.NOT_THREADED, user)
        steps.append((op, value.index))
        if isinstance(op, InsertSlice):
            value, user = op.dest, op
        elif isinstance(op, TransferWrite):
            value, user = op.base, op
        elif isinstance(op, CarryingLoop):
            value, user = op.inits[value.index], op
        else:
            return UnknownWrites(
                UnknownWritesReason.NO_INSERTION
                if isinstance(op, DestinationStyle)
                else UnknownWritesReason.NOT_THREADED,
                op,
            )
    return steps


def _parallel_steps(loop: CarryingLoop, iter_arg: Value) -> list[tuple[Operation, int]] | UnknownWrites:
    writers = [user for user in iter_arg.uses if user.parent_op is loop.body.terminator]
    for writer in writers:
        if not isinstance(writer, ParallelInsertSlice):
            return UnknownWrites(UnknownWritesReason.NOT_THREADED, writer)
    steps = [(writer, 0) for writer in writers if writer.operands[1] is iter_arg]
    return steps if len(steps) < 2 else UnknownWrites(UnknownWritesReason.SCATTERED, steps[-1][0])


def _over_all_iterations(loop: CarryingLoop, writes: Writes, values: IndexValues) -> Box | None:
    counters = (values.counters(loop) if isinstance(loop, CountedLoop) else None) or []
    moving = [counter for counter in counters if any(span.mentions(counter) for span in writes.box)]
    if not moving:
        return writes.box
    extents = values.shape(writes.versions[0])
    if (union := union_over(writes.box, moving, extents)) is not None:
        return union
    dims = [dim for dim, span in enumerate(writes.box) if any(span.mentions(counter) for counter in moving)]
    if partition_failure(tuple(writes.box[dim] for dim in dims), [extents[dim] for dim in dims], moving) is not None:
        return None
    return tuple(Range(0, extents[dim]) if dim in dims else span for dim, span in enumerate(writes.box))


def _enclosing(boxes: list[Box], tensor: Value, values: IndexValues) -> Box | None:
    """The union of the boxes, where each is the same as those before it, or within them, or next to them."""
    total = boxes[0]
    for box in boxes[1:]:
        differing = [dim for dim in range(len(box)) if not box[dim].same_as(total[dim])]
        extents = values.shape(tensor)
        if all(box[dim].is_whole(extents[dim]) for dim in differing):
            total = box
        elif not all(total[dim].is_whole(extents[dim]) for dim in differing):
            joined = _joined(total[differing[0]], box[differing[0]]) if len(differing) == 1 else None
            if joined is None:
                return None
            total = (*total[: differing[0]], joined, *total[differing[0] + 1 :])
    return total


def _joined(a: Range, b: Range) -> Range | None:
    for low, high in ((a, b), (b, a)):
        is_plain = low.stride == high.stride == 1 and not atoms_in(low.size) and not atoms_in(high.size)
        if is_plain and same(low.offset + low.size, high.offset):
            return Range(low.offset, low.size + high.size)
    return None
