"""Replaces a structured op by loops over its register tiles.

The parallel loops come first and carry the results. Inside them one tile's accumulators are read, carried through the
reduction loops as vectors, and written once. A loop that takes one step is left out, so an op that is a single tile
becomes straight-line code.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from math import prod
from typing import Final, NamedTuple

from pyopt.analysis.boxes import Range
from pyopt.analysis.index_expr import Expr, mod
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.scf import build as scf_build
from pyopt.dialects.tensor.views import Cast, Empty
from pyopt.dialects.vector import build
from pyopt.ir.affine_expr import Dim
from pyopt.ir.builder import Builder
from pyopt.ir.core import Value
from pyopt.ir.effects import is_buffer
from pyopt.ir.interfaces import Index
from pyopt.ir.types import ShapedType
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.structured import fill_value, is_elementwise
from pyopt.transforms.vectorize.body import run_body
from pyopt.transforms.vectorize.nest import Access, Nest
from pyopt.transforms.vectorize.register_tile import carried_width
from pyopt.transforms.vectorize.vectors import Constants, Span, Vectors

_MOST_ROWS_REDUCED_SINGLY: Final = 32

_Spans = Mapping[int, Span]
_Inner = Callable[[Builder, _Spans, Sequence[Value]], Sequence[Value]]


class Held(NamedTuple):
    """A tensor all of whose elements are still in one vector, so that its users need not read them back."""

    vector: Value
    dims: Sequence[int]
    """The dimension of the tensor that each dimension of the vector runs along."""
    base: Value
    """The tensor that the vector was written into."""


class _Steps(NamedTuple):
    """A stretch of one loop that is covered by tiles of one shape."""

    first: Span
    stop: Index | None = None
    """None if there is exactly one tile, which needs no loop."""


class Plan(NamedTuple):
    nest: Nest
    sizes: Mapping[int, int]
    """For each loop that the vectors run along."""
    is_one_tile: bool = False
    """Whether each size is known to reach the end of its loop, so that no loop may be made."""


def replace_with_vectors(context: Context, plan: Plan, held: dict[Value, Held]) -> None:
    """`held` is read for the op's operands, and gains its results."""
    op = plan.nest.op
    results = _Writer(context, plan, held).write_all()
    context.rewriter.replace(op, results if op.results else [])


class _Writer:
    def __init__(self, context: Context, plan: Plan, held: dict[Value, Held]) -> None:
        self.context = context
        self.plan = plan
        self.nest = nest = plan.nest
        self.op = op = nest.op
        self.held = held
        self.order = self._order_of_neighbour() or list(plan.sizes)
        self.reduced = [loop for loop in self.order if loop in nest.accumulating]
        self.above = context.tiles_before(op)
        self.steps = [self._cut(loop, extent) for loop, extent in enumerate(nest.extents)]
        self.is_one_tile = all(len(steps := self.steps[loop]) == 1 and steps[0].stop is None for loop in nest.parallel)
        self.dests = [self._destination(access) for access in nest.writes]
        self.constants = Constants(context.rewriter.before(op))

    def _order_of_neighbour(self) -> list[int] | None:
        """The loops in the order of the vector that an input is held in, which saves transposing that."""
        for access in self.nest.reads if not self.nest.accumulating else ():
            held, loops = self._held(self.op.operands[access.position]), access.indexing.selected_dims()
            if held and loops and sorted(loops[dim] for dim in held.dims) == sorted(self.plan.sizes):
                return [loops[dim] for dim in held.dims]
        return None

    def _held(self, tensor: Value) -> Held | None:
        while tensor not in self.held and isinstance(tensor.op, Cast):
            tensor = tensor.op.source
        return self.held.get(tensor)

    def _cut(self, loop: int, extent: Expr) -> list[_Steps]:
        size, index = self.plan.sizes.get(loop, 1), self.above.index
        if self.plan.is_one_tile:
            return [_Steps(Span(0, size, None if extent == size else index(extent)))]
        must_keep_size = loop in self.reduced  # The accumulators have one shape in all their steps.
        if isinstance(extent, int):
            end, rest = extent - extent % size, extent % size
            last = Span(end, size, rest) if must_keep_size else Span(end, rest)
            full = [_Steps(Span(0, size), end if end > size else None)] if end else []
            return [*full, _Steps(last)] if rest else full
        if size == 1:
            return [_Steps(Span(0), index(extent))]
        if self.nest.most(loop) <= size and self.nest.may_mask:
            whole = Span(0, size, index(extent))
            return [_Steps(whole, None if Range(0, extent).is_never_empty else index(extent))]
        left = mod(extent, size)
        start = index(extent - left)
        if left == 0:
            return [_Steps(Span(0, size), start)]
        is_masked = self.nest.may_mask and loop == self.order[-1]
        last = Span(start, size, index(left)) if is_masked else Span(start)
        return [_Steps(Span(0, size), start), _Steps(last, index(extent))]

    def _destination(self, access: Access) -> Value:
        """The init. If all its elements are replaced and none is read from it, whatever that was written into."""
        init = self.op.operands[access.position]
        if is_buffer(init) or not all(isinstance(subscript, Dim) for subscript in access.indexing.results):
            return init
        dest, held = init, self.held.get(init)
        if held and self.is_one_tile and self._fits(held, access):
            dest = held.base
        elif fill_value(init) and is_elementwise(init.op):
            dest = init.op.inits[init.index]
        if dest.type is not init.type:
            return init
        # Two results in one tensor.empty would make bufferization copy one of them.
        is_shared = isinstance(dest.op, Empty) and (len(dest.uses) > 1 or len(init.uses) > 1)
        return self.above.builder.insert(dest.op.clone()).result if dest.op and is_shared else dest

    def _fits(self, held: Held, access: Access) -> bool:
        """Whether the one tile along the operand's loops has just the shape that the operand is held in."""
        loops = access.indexing.selected_dims()
        if loops is None or not access.indexing.is_projected_permutation:
            return False
        if any(len(self.steps[loop]) > 1 or self.steps[loop][0].stop is not None for loop in loops):
            return False
        spans = [self.steps[loop][0].first for loop in loops]
        sizes = {dim: span.size for dim, span in enumerate(spans) if span.size > 1 or span.valid}
        return sizes == dict(zip(held.dims, build.shape_of(held.vector), strict=True))

    # Loops

    def write_all(self) -> Sequence[Value]:
        tensors = [dest for dest in self.dests if not is_buffer(dest)]
        return self._loops(self.context.rewriter.before(self.op), self.nest.parallel, {}, tensors, self._one_tile)

    def _loops(
        self, builder: Builder, loops: Sequence[int], spans: _Spans, carried: Sequence[Value], inner: _Inner
    ) -> Sequence[Value]:
        if not loops:
            return inner(builder, spans, carried)
        loop, index = loops[0], self.constants.index
        for first, stop in self.steps[loop]:
            if stop is None:
                carried = self._loops(builder, loops[1:], {**spans, loop: first}, carried, inner)
                continue
            made = scf_build.for_loop(builder, index(first.start), index(stop), index(first.size), carried)
            body = self.context.rewriter.before(made.body.terminator)
            span = first._replace(start=made.induction_variables[0])
            for at, value in enumerate(self._loops(body, loops[1:], {**spans, loop: span}, made.iter_args, inner)):
                made.set_yielded(at, value)
            carried = made.results
        return carried

    def _vectors(self, builder: Builder, spans: _Spans) -> Vectors:
        return Vectors(builder, self.constants, spans, self.order, self.plan.is_one_tile)

    # One tile

    def _one_tile(self, builder: Builder, spans: _Spans, tensors: Sequence[Value]) -> list[Value]:
        nest, vectors = self.nest, self._vectors(builder, spans)
        dests = tensors or self.dests
        initial = [self._initial(vectors, access, dest) for access, dest in zip(nest.writes, dests, strict=True)]
        if self.reduced:
            results = self._reduce_lanes(vectors, initial)
        elif nest.accumulating:
            results = self._accumulate(vectors, initial)
        else:
            results = self._step(builder, spans, initial)
        written = []
        for value, access, dest in zip(results, nest.writes, dests, strict=True):
            written.append(vectors.write(value := vectors.full(value), dest, access))
            if self.is_one_tile and tensors and (loops := access.indexing.selected_dims()) is not None:
                self.held[written[-1]] = Held(value, [loops.index(loop) for loop in vectors.loops], dest)
        return written if tensors else []

    def _initial(self, vectors: Vectors, access: Access, dest: Value) -> Value:
        """What a result holds before the op runs. If that cannot matter, any value of its type."""
        if not self.op.body.arguments[access.position].uses and not self.nest.accumulating:
            return self.constants.zero(access.element)
        return self._known(vectors, access) or vectors.read(dest, access)

    def _known(self, vectors: Vectors, access: Access) -> Value | None:
        """The tile's value of an operand, if no read is needed for that."""
        operand = self.op.operands[access.position]
        if scalar := fill_value(operand):
            return scalar
        held, loops = self._held(operand), access.indexing.selected_dims()
        if not held or loops is None or not self._fits(held, access):
            return None
        along = [loops[dim] for dim in held.dims]
        is_widened = tuple(vectors.shape_along(along)) != build.shape_of(held.vector)
        return None if is_widened else vectors.spread(held.vector, along)

    def _step(self, builder: Builder, spans: _Spans, accumulators: Sequence[Value]) -> list[Value]:
        op, vectors = self.op, self._vectors(builder, spans)
        arguments = dict(zip(op.body.arguments[op.input_count :], accumulators, strict=True))
        for at, (operand, argument) in enumerate(zip(op.inputs, op.body.arguments, strict=False)):
            if not isinstance(operand.type, ShapedType):
                arguments[argument] = operand
            elif argument.uses:
                access = Access(at, op.indexing_maps[at], argument.type)
                arguments[argument] = self._known(vectors, access) or vectors.read(operand, access)
        results = [vectors.full(value) for value in run_body(op, arguments, vectors)]
        if any(spans[loop].valid for loop in self.reduced):
            mask = vectors.mask(vectors.loops)
            results = [
                builder.build(arith.SELECT, condition=mask, true_value=new, false_value=old).result
                for new, old in zip(results, accumulators, strict=True)
            ]
        return results

    def _accumulate(self, vectors: Vectors, initial: Sequence[Value]) -> list[Value]:
        """Rows of an odd width are carried with further lanes, which are masked off."""
        nest, builder = self.nest, vectors.builder
        width = vectors.shape[-1] if vectors.loops else 1
        has_loop = any(steps.stop is not None for loop in nest.accumulating for steps in self.steps[loop])
        if carried_width(width) == width or not nest.may_mask or not has_loop:
            return [*self._loops(builder, nest.accumulating, vectors.spans, [*map(vectors.full, initial)], self._step)]
        span = vectors.spans[vectors.loops[-1]]
        spans = {**vectors.spans, vectors.loops[-1]: Span(span.start, carried_width(width), span.valid or width)}
        wide, carried = self._vectors(builder, spans), []
        for value, access in zip(initial, nest.writes, strict=True):
            if build.shape_of(value):
                zeros = self.constants.zero(build.vector_type(wide.shape, access.element))
                value = build.resize_rows(builder, value, wide.shape[-1], zeros)
            carried.append(wide.full(value))
        results = self._loops(builder, nest.accumulating, spans, carried, self._step)
        return [build.resize_rows(builder, value, width) for value in results]

    def _reduce_lanes(self, vectors: Vectors, initial: Sequence[Value]) -> list[Value]:
        """Each lane gathers its own part of the terms, and the lanes are combined at the end."""
        nest, builder = self.nest, vectors.builder
        lanes = {loop: self.steps[loop][0].first for loop in self.reduced}
        wide = self._vectors(builder, {**vectors.spans, **lanes})
        starts = [
            wide.full(self.constants.of(combiner.neutral(access.element)))
            for combiner, access in zip(nest.combiners, nest.writes, strict=True)
        ]
        parts = self._loops(builder, nest.accumulating, vectors.spans, starts, self._step)
        dims = [at for at, loop in enumerate(wide.loops) if loop in lanes]
        is_row_by_row = dims == [len(wide.loops) - 1] and prod(vectors.shape) <= _MOST_ROWS_REDUCED_SINGLY
        results = []
        for part, first, combiner, yielded in zip(
            parts, initial, nest.combiners, self.op.body.terminator.operands, strict=True
        ):
            if is_row_by_row and not self.plan.is_one_tile:
                rows = [build.extract(builder, part, list(point.values())) for point in vectors.points(vectors.loops)]
                totals = [build.reduction(builder, combiner.kind, row) for row in rows]
                assert yielded.op is not None
                total = build.from_elements(builder, totals, vectors.shape)
                results.append(builder.build(yielded.op.definition, lhs=vectors.full(first), rhs=total).result)
            else:
                results.append(build.multi_reduction(builder, combiner.kind, part, vectors.full(first), dims))
        return results
