"""The ops that cut the loops of an op into pieces."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.build import as_value
from pyopt.dialects.linalg.views import Pack, Unpack
from pyopt.dialects.transform.properties import integer_of, integers_of, is_set
from pyopt.dialects.vector.ops import DIALECT as VECTOR
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import counted
from pyopt.ir.interfaces import Index
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.split import split
from pyopt.transforms.scheduling.tile import Tiled, tile
from pyopt.transforms.scheduling.tile_plan import LoopKind, sliceable
from pyopt.transforms.scheduling.tile_reduction import tile_reduction
from pyopt.transforms.tiling.packing import UnpackElementTiling
from pyopt.transforms.tiling.tilable import Tilable
from pyopt.transforms.transform_interpreter.step import Results, Step
from pyopt.transforms.transform_interpreter.table import runs


def _mapping(step: Step) -> ArrayAttr | None:
    mapping = step.op.properties.get("mapping")
    return mapping if isinstance(mapping, ArrayAttr) else None


def tile_as_asked(
    step: Step,
    op: Operation,
    sizes: Sequence[Index],
    loop: LoopKind,
    order: Sequence[int],
    threads: Sequence[Index] = (),
) -> Tiled:
    def primitive() -> Tiled | Refusal:
        tilable = _upstream_loops(step, op)
        if isinstance(tilable, Refusal):
            return tilable
        count = len(tilable.extents())
        if loop == "for" and len(sizes) > count:
            return Refusal("bad-size", f"it has {counted(count, 'loop')}, but {counted(len(sizes), 'size')} given")
        if sorted(order) != list(range(len(order))):
            return Refusal("bad-order", f"the interchange {list(order)} is not a permutation")
        context, mapping = step.context, _mapping(step)
        # A script counts the loops of a linalg.pack as its result does, and the primitive as its source does.
        ours = op.outer_permutation if isinstance(op, Pack) else range(count)
        nesting = [ours[at] for at in (*order, *range(len(order), count))] if len(order) <= count else order
        steps, parts = (_placed(listed, ours) for listed in (sizes, threads))
        return tile(context, tilable, steps, loop=loop, interchange=nesting, num_threads=parts, mapping=mapping)

    return step.apply(op, primitive)


def _placed(sizes: Sequence[Index], positions: Sequence[int]) -> Sequence[Index]:
    if not sizes or list(positions) == sorted(positions):
        return sizes
    placed = dict(zip(positions, sizes, strict=False))
    return [placed.get(position, 0) for position in range(len(positions))]


def _upstream_loops(step: Step, op: Operation) -> Tilable | Refusal:
    """A script counts the loops of a linalg.unpack in elements of its result, where --linalg-tile counts blocks."""
    tilable = sliceable(op, step.context.values)
    if isinstance(op, Unpack) and not isinstance(tilable, Refusal):
        return UnpackElementTiling(op, step.context.values)
    return tilable


def handles_of_loops(step: Step, tiled: Tiled) -> Results:
    """A size that a parameter made 0 leaves the last handle empty."""
    return [[tiled.op], *[tiled.loops[at : at + 1] for at in range(len(step.op.results) - 1)]]


@runs("structured.tile_using_for", "tiled", consumes="target")
def _tile_using_for(step: Step) -> Results:
    def apply(op: Operation) -> Results:
        sizes, builder = step.sizes("sizes", op), step.context.rewriter.before(op)
        for at, is_scalable in enumerate(integers_of(step.op, "scalable_sizes")[: len(sizes)]):
            if is_scalable:
                size, scale = as_value(builder, sizes[at]), builder.build(VECTOR["vscale"]).result
                sizes[at] = builder.build(arith.MULI, lhs=size, rhs=scale).result
        return handles_of_loops(step, tile_as_asked(step, op, sizes, "for", integers_of(step.op, "interchange")))

    return step.each(apply)


@runs("structured.tile_using_forall", "tiled", consumes="target")
def _tile_using_forall(step: Step) -> Results:
    def apply(op: Operation) -> Results:
        threads = step.sizes("num_threads", op)
        sizes = [] if threads else step.sizes("tile_sizes", op)
        return handles_of_loops(step, tile_as_asked(step, op, sizes, "forall", (), threads))

    return step.each(apply)


@runs("structured.tile_reduction_using_for", "tiled", consumes="target")
@runs("structured.tile_reduction_using_forall", "tiled", consumes="target")
def _tile_reduction(step: Step) -> Results:
    loop: LoopKind = "forall" if step.op.name.endswith("forall") else "for"
    threads = integers_of(step.op, "num_threads")
    sizes = () if threads else integers_of(step.op, "tile_sizes")

    def apply(op: Operation) -> Results:
        made = step.apply(
            op, lambda: tile_reduction(step.context, op, sizes, loop=loop, num_threads=threads, mapping=_mapping(step))
        )
        return [[each] for each in (*made.inits, made.op, *made.merges, made.loops[0])]

    return step.each(apply)


@runs("structured.split", "split", consumes="target")
def _split(step: Step) -> Results:
    """The result holds all the first parts, and then all the second ones."""
    dim, handle = integer_of(step.op, "dimension"), step.op.optional_operand("chunk_sizes")
    is_multiway = is_set(step.op, "multiway")
    firsts: list[Operation] = []
    lasts: list[Operation] = []

    def cut(op: Operation, point: Index) -> Operation | None:
        parts = step.apply(op, lambda: split(step.context, op, dim, point))
        firsts.append(parts.first)
        return parts.second

    for target in [step.one_op()] if is_multiway else step.ops():
        if handle is None:
            points: list[Index] = [integer_of(step.op, "static_chunk_sizes")]
        else:
            points = list(map(step.size, step.held_by(handle) if is_multiway else [step.item_for(target, handle)]))
        rest: Operation | None = target
        for point in points:
            rest = rest and cut(rest, point)
        lasts += [rest] if rest else []
    return [firsts + lasts]
