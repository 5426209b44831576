"""Where to compute what an extract_slice takes of a producer's result: as deep as it goes without repeating work."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.boxes import Box, Range, Tile, as_box
from pyopt.analysis.facts import Facts
from pyopt.analysis.index_expr import MIN, Expr, alternatives, is_nonnegative, may_divide_by_zero, values_in
from pyopt.analysis.progress import Progress
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import Branch, LoopLike
from pyopt.transforms.fusion.loops import size_ties_around
from pyopt.transforms.fusion.producer import refusals
from pyopt.transforms.fusion.producer.repetition import repeating_loop
from pyopt.transforms.fusion.producer.sites import Site, lies_in, work_for
from pyopt.transforms.fusion.reads import Read, trace_back
from pyopt.transforms.fusion.uses import Reshaped
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling.tilable import Tilable


class SlicePlanner:
    """For one slice. `around` are the ops that lie around it and not around the producer, outermost first."""

    def __init__(
        self, producer: Tilable, read: ExtractSlice, of: Reshaped, around: Sequence[Operation], context: Context
    ) -> None:
        self._producer = producer
        self._read = read
        self._of = of
        self._path = [*around, read]
        self._context = context
        self._values = context.values
        self._box = context.values.box(read)
        self._shape = context.values.shape(of.result)

    def deepest_site(self, recompute: bool) -> Site | Refusal:
        """The refusal is that of the outermost loop, the easiest to enter."""
        deepest = next(at for at, op in enumerate(self._path) if not isinstance(op, (LoopLike, Branch)))
        planned: Site | Refusal = refusals.in_other_op(self._path[deepest])
        for depth in range(deepest, 0, -1):
            if any(isinstance(op, LoopLike) for op in self._path[:depth]):
                planned = self.site_at(depth, recompute)
                if isinstance(planned, Site):
                    break
        return planned

    def site_at(self, depth: int, recompute: bool, is_in_bounds: bool = False) -> Site | Refusal:
        """The site inside the first `depth` ops around the slice. The caller may vouch that its tile is in bounds."""
        anchor, result = self._path[depth], self._of.result
        traced = self._traced_back(anchor)
        if isinstance(traced, Refusal):
            return traced
        wanted = traced.part
        if not is_in_bounds and anchor is not self._read:
            safe = tuple([span and self._kept_in_bounds(span, n) for span, n in zip(wanted, self._shape, strict=True)])
            wanted = wanted if safe == wanted or self._is_taken_whenever_run(depth) else safe
        work = work_for(self._producer, result, wanted)
        if isinstance(work, Refusal):
            return work
        read = self._traced_back(self._read) if traced.reshapes else traced
        read = traced if isinstance(read, Refusal) else read
        made = work.results[result.index]
        box = as_box(read.part, self._shape) if read.reshapes else read.box
        if not lies_in(box, made) or any(map(_is_out_of_bounds, box, self._shape)):
            return refusals.out_of_bounds(self._read)
        loops = [op for op in self._path[:depth] if isinstance(op, LoopLike)]
        if not recompute and (loop := repeating_loop(made, self._shape, loops, self._values)):
            return refusals.repeats(loop, result)
        return Site(result, work, anchor, loops[-1], [read])

    def _traced_back(self, anchor: Operation) -> Read | Refusal:
        """Follows what is known of the slice before `anchor` runs back through the reshapes, to the result."""
        tile = _known_before(anchor, self._box, self._values.shape(self._of.value))
        if self._of.source is not None and not lies_in(self._box, tile):
            return refusals.out_of_bounds(self._read)
        return trace_back(self._read, self._of, tile, self._values)

    # A slice is in bounds where it is taken. But a branch or a loop around it may be what keeps it from being taken
    # out of bounds, so a tile that is computed further out needs care.

    def _is_taken_whenever_run(self, depth: int) -> bool:
        """Whether the slice is sure to be taken each time that the op at `depth` runs."""
        crossed = self._path[depth:-1]
        facts, progress = self._context.analysis(Facts), self._context.analysis(Progress)
        always_run = all(isinstance(op, LoopLike) and facts.always_runs(op) for op in crossed)
        return always_run and not progress.may_stop(crossed[0])

    def _kept_in_bounds(self, span: Range, extent: Expr) -> Range | None:
        """A range that is safe to take anywhere, and that equals `span` wherever that is in bounds."""
        if any(map(may_divide_by_zero, span)):
            return None
        op = self._producer.op
        ties = size_ties_around(op, self._context)
        rooms = [extent - span.offset - (size - 1) * span.stride - 1 for size in alternatives(span.size, MIN)]
        fits = any(is_nonnegative(room) or is_nonnegative(ties.simplify(room, op)) for room in rooms)
        if fits and all(map(is_nonnegative, span)):
            return span
        return span.clamped(extent) if span.stride == 1 else None


def _known_before(anchor: Operation, box: Box, shape: Sequence[Expr]) -> Tile:
    """What is known of the box before `anchor` runs. A dimension along which it moves in there is taken whole."""
    tile: list[Range | None] = []
    for span, extent in zip(box, shape, strict=True):
        is_known = not any(value.is_defined_inside(anchor) for expr in span for value in values_in(expr))
        tile.append(span if is_known and not span.is_whole(extent) else None)
    return tuple(tile)


def _is_out_of_bounds(span: Range, extent: Expr) -> bool:
    """Code that never runs may hide that in constant operands. Written as numbers, it would not verify."""
    offset, size, stride = span
    if not isinstance(offset, int):
        return False
    ends = [offset, offset + (size - 1) * stride] if isinstance(size, int) and isinstance(stride, int) else [offset]
    return offset < 0 or (isinstance(extent, int) and any(end >= extent or (end < 0 and size != 0) for end in ends))
