"""Gives a tensor another shape with as few ops as possible, and a linalg.generic other loops to match.

A chain of reshapes keeps the elements in row-major order, so only its first and last shapes matter.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import prod

from pyopt.analysis.index_expr import Expr, divide_exactly, values_in
from pyopt.dialects.arith import build as arith_build
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.linalg import build as linalg_build
from pyopt.dialects.linalg.views import Generic
from pyopt.dialects.shaped.folding import static_part
from pyopt.dialects.shaped.reshapes import Reassociation, Regrouping, collapsed_shape, groups_ending_at
from pyopt.dialects.tensor import build
from pyopt.dialects.tensor.views import Empty, ExtractSlice
from pyopt.ir.affine_expr import AffineExpr, Constant, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.core import Value
from pyopt.ir.interfaces import Index
from pyopt.ir.types import TensorType
from pyopt.transforms.normalize.generics import (
    Operand,
    index_ops,
    operands_of,
    set_loops,
    set_operands,
    writes_into_place,
)
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.structured import fill_value, filled
from pyopt.transforms.tiling.emit import TileBuilder


def before_reshapes(tensor: Value) -> Value:
    while isinstance(tensor.op, Regrouping):
        tensor = tensor.op.source
    return tensor


def common_groups(first: Sequence[Expr], second: Sequence[Expr]) -> tuple[Reassociation, Reassociation] | None:
    """The finest groups that collapse two shapes to one and the same. None if their sizes are not known to match."""
    shapes = (first, second)
    dims = [[dim for dim, size in enumerate(shape) if size != 1][::-1] for shape in shapes]
    ends: tuple[list[int], list[int]] = ([], [])
    while dims[0] and dims[1] and 0 not in (*first, *second):
        last = [dims[0].pop(), dims[1].pop()]
        sizes = [first[last[0]], second[last[1]]]
        while sizes[0] != sizes[1]:
            one, other = sizes
            is_less = one < other if isinstance(one, int) and isinstance(other, int) else divide_exactly(other, one)
            side = 0 if is_less else 1
            if not dims[side]:
                return None
            last[side] = dims[side].pop()
            sizes[side] *= shapes[side][last[side]]
        for side in (0, 1):
            ends[side].append(last[side] + 1)
    if dims[0] or dims[1]:
        return None
    return groups_ending_at(ends[0], len(first)), groups_ending_at(ends[1], len(second))


def can_compute(tiles: TileBuilder, size: Expr) -> bool:
    return all(map(tiles.is_available, values_in(size)))


def reshape(tiles: TileBuilder, tensor: Value, sizes: Sequence[Index], groups: Reassociation | None = None) -> Value:
    """`groups` says how the two shapes relate. It is needed only where the sizes themselves do not show that."""
    builder, values = tiles.builder, tiles.values
    wanted = tensor.type_as(TensorType).with_shape(static_part(sizes))
    if tensor.type is wanted and list(values.shape(tensor)) == [values.of(size) for size in sizes]:
        return tensor
    source = before_reshapes(tensor)
    if isinstance(source.op, Empty):
        return build.empty(builder, sizes, wanted.element)
    if scalar := fill_value(source):
        return filled(builder, scalar, build.empty(builder, sizes, wanted.element))
    found = common_groups(values.shape(source), [values.of(size) for size in sizes])
    if found is None:
        assert groups is not None
        each = [[dim] for dim in range(len(groups))]
        source, found = tensor, (groups, each) if wanted.rank == len(groups) else (each, groups)
    merged, split = found
    if len(merged) < source.type_as(TensorType).rank:
        source = _collapse(builder, source, merged)
    if len(split) < wanted.rank:
        fitting = wanted.with_shape(collapsed_shape(wanted.shape, split))
        source = build.expand_shape(builder, build.cast(builder, source, fitting), split, sizes)
    return build.cast(builder, source, wanted)


def _collapse(builder: Builder, source: Value, groups: Reassociation) -> Value:
    """A slice drops its own unit dimensions. Bufferization might copy it to collapse them."""
    type_, op = source.type_as(TensorType), source.op
    kept = [size for size in type_.shape if size != 1]
    if isinstance(op, ExtractSlice) and kept == collapsed_shape(type_.shape, groups):
        return build.extract_slice(builder, op.source, op.offsets, op.sizes, op.strides, type_.with_shape(kept))
    return build.collapse_shape(builder, source, groups)


def reshape_operands(
    context: Context, op: Generic, maps: Sequence[AffineMap], changes: Mapping[int, tuple[list[Index], Reassociation]]
) -> None:
    """Give it new maps, and some operands new sizes. The users of its results see the old shapes."""
    tiles, rewriter = context.tiles_before(op), context.rewriter
    old_sizes = {at: tiles.sizes_of(op.operands[at]) for at in changes if at >= op.input_count}
    operands = [
        Operand(reshape(tiles, value, *changes[at]) if at in changes else value, maps[at], argument)
        for at, (value, argument) in enumerate(zip(op.operands, op.body.arguments, strict=True))
    ]
    set_operands(op, operands[: op.input_count], operands[op.input_count :], rewriter)
    after = TileBuilder(rewriter.after(op), context.values)
    for at, sizes in old_sizes.items():
        result = op.results[at - op.input_count]
        users = set(result.uses)
        rewriter.redefine(result, op.operands[at].type)
        if users:
            rewriter.replace_uses(result, reshape(after, result, sizes, changes[at][1]), users.__contains__)
    context.finish_edit()


def can_split(op: Generic, loops: Sequence[int]) -> bool:
    """Whether those loops are only ever whole subscripts, and no init that they run along has to stay as it is."""
    for at, indexing in enumerate(op.indexing_maps):
        for subscript in indexing.results:
            if not subscript.dims() & set(loops):
                continue
            if not isinstance(subscript, Dim) or (at >= op.input_count and writes_into_place(op.operands[at])):
                return False
    return True


def split_loops(context: Context, op: Generic, splits: Mapping[int, Sequence[Index]]) -> list[list[int]]:
    """Each loop in `splits` becomes a nest with those extents. Gives the new loops for each old one."""
    new_loops: list[list[int]] = []
    count = 0
    for loop in range(len(op.reduces)):
        new_loops.append(list(range(count, count + len(splits.get(loop, [0])))))
        count += len(new_loops[-1])
    renamed = [Dim(loops[0]) for loops in new_loops]
    tiles, maps, changes = context.tiles_before(op), [], {}
    for at, (operand, indexing) in enumerate(zip(op.operands, op.indexing_maps, strict=True)):
        is_split = [isinstance(subscript, Dim) and subscript.position in splits for subscript in indexing.results]
        old_sizes = tiles.sizes_of(operand) if any(is_split) else [0] * len(is_split)
        subscripts: list[AffineExpr] = []
        sizes: list[Index] = []
        groups = []
        for subscript, size, splits_here in zip(indexing.results, old_sizes, is_split, strict=True):
            start = len(sizes)
            if splits_here and isinstance(subscript, Dim):
                subscripts += map(Dim, new_loops[subscript.position])
                sizes += splits[subscript.position]
            else:
                subscripts.append(subscript.replace(renamed))
                sizes.append(size)
            groups.append(list(range(start, len(sizes))))
        maps.append(AffineMap(count, 0, subscripts))
        if any(is_split):
            changes[at] = (sizes, groups)

    def old_index(builder: Builder, loop: int) -> Value:
        total = linalg_build.index(builder, new_loops[loop][0])
        for inner, extent in zip(new_loops[loop][1:], splits.get(loop, [0])[1:], strict=True):
            scaled = builder.build(arith.MULI, lhs=total, rhs=arith_build.as_value(builder, extent)).result
            total = builder.build(arith.ADDI, lhs=scaled, rhs=linalg_build.index(builder, inner)).result
        return total

    set_loops(op, [flag for flag, loops in zip(op.reduces, new_loops, strict=True) for _ in loops], old_index)
    reshape_operands(context, op, maps, changes)
    return new_loops


def can_merge(op: Generic, outer: int, inner: int) -> bool:
    """Whether the two loops walk one stretch of memory in every operand that has them, and in the same order."""
    reductions = [loop for loop, reduces in enumerate(op.reduces) if reduces]
    if op.reduces[outer] != op.reduces[inner] or any(index.dim in (outer, inner) for index in index_ops(op)):
        return False
    if op.reduces[outer] and reductions.index(inner) != reductions.index(outer) + 1:
        return False
    for operand, indexing in zip(op.operands, op.indexing_maps, strict=True):
        dims = [dim for dim, subscript in enumerate(indexing.results) if subscript.dims() & {outer, inner}]
        if dims and (
            [indexing.results[dim] for dim in dims] != [Dim(outer), Dim(inner)]
            or dims[1] != dims[0] + 1
            or isinstance(before_reshapes(operand).op, ExtractSlice)
        ):
            return False
    return can_split(op, [outer, inner])


def merge_loops(context: Context, op: Generic, outer: int, inner: int) -> None:
    """The merged loop takes the place of `outer`."""
    count = len(op.reduces) - 1
    renamed = [Constant(0) if loop == inner else Dim(loop - (loop > inner)) for loop in range(count + 1)]
    tiles, maps, changes = context.tiles_before(op), [], {}
    inputs, inits = operands_of(op)
    for at, (value, indexing, _) in enumerate((*inputs, *inits)):
        subscripts = [subscript.replace(renamed) for subscript in indexing.results if subscript is not Dim(inner)]
        maps.append(AffineMap(count, 0, subscripts))
        if Dim(outer) in indexing.results:
            dim, sizes = indexing.results.index(Dim(outer)), tiles.sizes_of(value)
            groups = [[each] for each in range(len(sizes))]
            groups[dim : dim + 2] = [[dim, dim + 1]]
            sizes[dim : dim + 2] = [tiles.index(prod(map(context.values.of, sizes[dim : dim + 2])))]
            changes[at] = (sizes, groups)
    reduces = [flag for loop, flag in enumerate(op.reduces) if loop != inner]
    set_loops(op, reduces, lambda builder, loop: linalg_build.index(builder, loop - (loop > inner)))
    reshape_operands(context, op, maps, changes)


def fold_reshape(context: Context, op: Regrouping) -> None:
    """Shorten the chain of reshapes that ends with `op`."""
    source, tiles = before_reshapes(op.result), context.tiles_before(op)
    is_direct = source is op.source and not isinstance(source.op, Empty) and not fill_value(source)
    if not is_direct and common_groups(context.values.shape(source), context.values.shape(op.result)):
        context.rewriter.replace(op, reshape(tiles, source, tiles.sizes_of(op.result)))
        context.finish_edit()
