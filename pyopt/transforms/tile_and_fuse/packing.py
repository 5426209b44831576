"""Prepares the operands of a contraction, so that its innermost loop only loads, multiplies and adds.

Each function puts an elementwise op for the whole operand in front of the contraction. Fusing that op into the
contraction's outer loop then makes it a panel that stays in the cache.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.analysis.index_expr import floordiv
from pyopt.dialects.arith import build as arith_build
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.linalg import build as linalg_build
from pyopt.dialects.linalg.views import Generic
from pyopt.dialects.rewriting import has_one_use, producer
from pyopt.dialects.shaped.folding import static_part
from pyopt.dialects.tensor import build
from pyopt.dialects.tensor.views import ExtractSlice
from pyopt.ir.affine_expr import AffineExpr, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.interfaces import Index
from pyopt.ir.types import I32, IntegerType, TensorType, Type
from pyopt.transforms.normalize.generics import index_ops, operands_of, set_operands
from pyopt.transforms.normalize.reshaping import reshape
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.structured import copied, work_of
from pyopt.transforms.vectorize import pairs
from pyopt.transforms.vectorize.nest import Access, Nest
from pyopt.transforms.vectorize.register_tile import LEAST_REUSE, reuse_of

_WIDENINGS = (arith.EXTF, arith.EXTSI, arith.EXTUI)


def convert_operands(context: Context, op: Generic, nest: Nest) -> list[Generic]:
    """Widen each narrow operand once, rather than each time that it is used. Gives the ops that do that."""
    widenings = {access: cast for access in nest.reads if (cast := _widening(op, access))}
    often_used = {access: cast for access, cast in widenings.items() if reuse_of(nest, access) >= LEAST_REUSE}
    if (
        len(often_used) == len(nest.reads) == 2
        and (loop := _loop_of_pairs(nest, list(often_used.values()))) is not None
    ):
        made = [_widen(context, op, access, cast, loop) for access, cast in often_used.items()]
        [product, _] = work_of(op)
        words = pairs.multiply_words(Builder.before(product), *product.operands)
        product.replace_with([words])
        return made
    return [_widen(context, op, access, cast, None) for access, cast in often_used.items()]


def _widening(op: Generic, access: Access) -> Operation | None:
    argument = op.body.arguments[access.position]
    user = argument.users[0]
    return user if has_one_use(argument) and user.definition in _WIDENINGS and user.parent is op.body else None


def _loop_of_pairs(nest: Nest, casts: Sequence[Operation]) -> int | None:
    """For a sum of products of numbers that fit 16 bits: a reduction loop whose steps can be taken two at a time."""
    op = nest.op
    total = producer(op.body.terminator.operands[0], arith.ADDI)
    if not nest.combiners or total is None or total.result.type is not I32 or len(work_of(op)) != 4 or index_ops(op):
        return None
    factors = {cast.result for cast in casts}
    if not any((product := producer(term, arith.MULI)) and set(product.operands) == factors for term in total.operands):
        return None
    for cast in casts:
        if cast.operands[0].type_as(IntegerType).width + (cast.definition is arith.EXTUI) > 16:
            return None
    for loop in nest.accumulating:
        extent = nest.extents[loop]
        is_plain = all(access.strides.get(loop) and Dim(loop) in access.indexing.results for access in nest.reads)
        if isinstance(extent, int) and extent % 2 == 0 and is_plain:
            return loop
    return None


def _widen(context: Context, op: Generic, access: Access, cast: Operation, paired: int | None) -> Generic:
    """With a `paired` loop, each two of its steps share one word."""
    tiles, source, wide = context.tiles_before(op), op.operands[access.position], cast.result.type
    sizes = tiles.sizes_of(source)
    reads: list[list[AffineExpr]] = [[Dim(dim) for dim in range(len(sizes))]]
    if paired is not None:
        dim = access.indexing.results.index(Dim(paired))
        sizes[dim] = tiles.index(floordiv(context.values.size(source, dim), 2))
        reads = [[*reads[0][:dim], Dim(dim) * 2 + half, *reads[0][dim + 1 :]] for half in (0, 1)]

    def convert(builder: Builder, elements: Sequence[Value]) -> Value:
        widened = [arith_build.cast(builder, cast.definition, element, wide) for element in elements]
        return widened[0] if paired is None else pairs.make_word(builder, *widened)

    made = _elementwise(tiles.builder, source, reads, sizes, wide, convert)
    argument = op.body.arguments[access.position]
    argument.type = wide
    cast.replace_with([argument])
    context.rewriter.set_operand(op, access.position, made.result)
    return made


def _elementwise(
    builder: Builder,
    source: Value,
    reads: Sequence[Sequence[AffineExpr]],
    sizes: Sequence[Index],
    element: Type,
    compute: Callable[[Builder, Sequence[Value]], Value],
) -> Generic:
    body = Block([*[source.type_as(TensorType).element] * len(reads), element], builder.location)
    inside = Builder(body, None, builder.location)
    linalg_build.yield_op(inside, [compute(inside, body.arguments[:-1])])
    maps = [*[AffineMap(len(sizes), 0, subscripts) for subscripts in reads], AffineMap.identity(len(sizes))]
    init = build.empty(builder, sizes, element)
    return linalg_build.generic(builder, [source] * len(reads), [init], maps, [False] * len(sizes), Region([body]))


def _panel_order(nest: Nest, access: Access, lanes: int) -> list[int]:
    """The operand's loops in the order in which the kernel walks them."""
    return [loop for loop in (*nest.parallel, *nest.accumulating) if loop in access.strides and loop != lanes] + [lanes]


def _read_instead(context: Context, op: Generic, access: Access, value: Value, loops: Sequence[int]) -> None:
    inputs, inits = operands_of(op)
    indexing = AffineMap.selecting(access.indexing.dim_count, loops)
    inputs[access.position] = inputs[access.position]._replace(value=value, indexing=indexing)
    set_operands(op, inputs, inits, context.rewriter)


def copy_for_lanes(context: Context, op: Generic, nest: Nest, access: Access, lanes: int) -> Generic:
    """Make the op read a copy of that operand in which the lanes lie side by side. Gives the op that copies."""
    tiles, source, order = context.tiles_before(op), op.operands[access.position], _panel_order(nest, access, lanes)
    loops = access.indexing.selected_dims() or []
    sizes = dict(zip(loops, tiles.sizes_of(source), strict=True))
    empty = build.empty(tiles.builder, [sizes[loop] for loop in order], access.element)
    copy = copied(tiles.builder, source, empty, AffineMap.selecting(len(order), map(order.index, loops)))
    _read_instead(context, op, access, copy, order)
    assert isinstance(copy.op, Generic)
    return copy.op


def read_from_panels(context: Context, op: Generic, nest: Nest, access: Access, lanes: int, loop: Operation) -> None:
    """`op` is a tile in `loop` that reads a slice of a constant. Make it read a panel packed before the loop."""
    part = op.operands[access.position].op
    assert isinstance(part, ExtractSlice)
    loops, order = access.indexing.selected_dims() or [], _panel_order(nest, access, lanes)
    dim, shape = loops.index(lanes), part.source.type_as(TensorType).shape
    width = part.result.type_as(TensorType).shape[dim]
    above, count = context.tiles_before(loop), shape[dim] // width
    split = reshape(above, part.source, [*shape[:dim], count, width, *shape[dim + 1 :]])
    dims = [loops.index(each) for each in order]
    empty = build.empty(above.builder, [count, *[shape[each] for each in dims[:-1]], width], access.element)
    subscripts = [order.index(each) + 1 for each in loops]
    subscripts.insert(dim, 0)
    panels = copied(above.builder, split, empty, AffineMap.selecting(len(subscripts), subscripts))

    inside, box = context.tiles_before(op), context.values.box(part)
    number = inside.index(floordiv(box[dim].offset, width))
    offsets, sizes = [number, *[part.offsets[each] for each in dims[:-1]], 0], [part.sizes[each] for each in dims]
    type_ = TensorType(static_part(sizes), access.element)
    _read_instead(
        context, op, access, build.extract_slice(inside.builder, panels, offsets, [1, *sizes], None, type_), order
    )
    context.finish_edit()
