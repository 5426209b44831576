"""The iteration space of a structured op: its extents, its operands laid out along its loops, and its pieces."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterator, Sequence

import numpy as np

from pyopt.interpreter.budget import MAX_RANK
from pyopt.interpreter.errors import CannotRun, SizeMismatch
from pyopt.interpreter.numbers import Array
from pyopt.interpreter.values import Datum, check_range, rearranged
from pyopt.ir.affine_expr import ADD, MUL, AffineExpr, Binary, Constant, Dim
from pyopt.ir.affine_map import AffineMap

Box = tuple[range, ...]
"""A part of the iteration space: a range for each loop."""


def loop_extents(maps: Sequence[AffineMap], shapes: Sequence[Sequence[int]]) -> list[int]:
    """Each loop's extent is the size of the operand dimensions that it indexes alone, and those must agree."""
    extents: dict[int, int] = {}
    for number, (map_, shape) in enumerate(zip(maps, shapes, strict=True)):
        for dim, (result, size) in enumerate(zip(map_.results, shape, strict=True)):
            if type(result) is Dim and extents.setdefault(result.position, size) != size:
                raise SizeMismatch(f"dimension {dim} of operand {number}", size, extents[result.position])
    rank = maps[0].dim_count if maps else 0
    if rank > MAX_RANK:
        raise CannotRun(f"has {rank} loops, over the limit of {MAX_RANK}")
    if len(extents) < rank:
        raise CannotRun("has a loop whose extent no operand gives")
    return [extents[loop] for loop in range(rank)]


def along_loops(array: Array, loops: Sequence[int], rank: int) -> Array:
    """A view with one axis for each of `rank` loops, of size 1 for those that are not among the array's `loops`."""
    order = sorted(range(len(loops)), key=loops.__getitem__)
    return array.transpose(order)[(*[slice(None) if loop in loops else None for loop in range(rank)], ...)]


def is_linear(expr: AffineExpr) -> bool:
    return all(part.kind in (ADD, MUL) for part in expr.walk() if isinstance(part, Binary))


def layout_along_loops(map_: AffineMap) -> Callable[[Array, Sequence[int]], Array]:
    """For a map that is linear: from an operand and the extents to a view like `along_loops`, with bounds checked."""
    rank, loops = map_.dim_count, map_.selected_dims()
    if loops is not None and map_.is_projected_permutation:
        order = sorted(range(len(loops)), key=loops.__getitem__)
        spread = (*[slice(None) if loop in loops else None for loop in range(rank)], ...)
        return lambda array, extents: array.transpose(order)[spread]
    origin = map_.evaluate([0] * rank)
    # moves[dim, loop] is how far one iteration of the loop moves along that dimension of the operand.
    unit_points = [map_.evaluate([int(other == loop) for other in range(rank)]) for loop in range(rank)]
    moves = [[point[dim] - start for point in unit_points] for dim, start in enumerate(origin)]

    def strided(array: Array, extents: Sequence[int]) -> Array:
        for dim, (start, row) in enumerate(zip(origin, moves, strict=True)):
            spans = [move * (extent - 1) for move, extent in zip(row, extents, strict=True)]
            lowest, highest = (
                start + sum([min(span, 0) for span in spans]),
                start + sum([max(span, 0) for span in spans]),
            )
            check_range(lowest, highest, dim, array.shape[dim])
        shape = [extent if any(row[loop] for row in moves) else 1 for loop, extent in enumerate(extents)]
        strides = [
            sum([row[loop] * stride for row, stride in zip(moves, array.strides, strict=True)]) if size > 1 else 0
            for loop, size in enumerate(shape)
        ]
        return np.lib.stride_tricks.as_strided(array[(*[slice(start, None) for start in origin], ...)], shape, strides)

    return strided


def plain_loops(map_: AffineMap) -> set[int]:
    """The loops that are a subscript by themselves. Points that differ in one of them touch different elements."""
    return {result.position for result in map_.results if isinstance(result, Dim)}


def is_projection(map_: AffineMap) -> bool:
    """Whether points touch the same element exactly when they agree in the `plain_loops`."""
    return all(isinstance(result, Dim | Constant) for result in map_.results)


def boxes(extents: Sequence[int], serial: Collection[int], most_points: int) -> Iterator[Box]:
    """Cover the space in row-major order, with one iteration of each `serial` loop in a box."""
    sizes, room = [1] * len(extents), most_points
    for loop in reversed(range(len(extents))):
        if loop not in serial:
            sizes[loop] = min(extents[loop], room)
            room = room // extents[loop] or 1
    for corner in itertools.product(*[range(0, extent, size) for extent, size in zip(extents, sizes, strict=True)]):
        yield tuple(
            [range(at, min(at + size, extent)) for at, size, extent in zip(corner, sizes, extents, strict=True)]
        )


def index_of(box: Box, shape: Sequence[int]) -> tuple[object, ...]:
    """Where a box lies in an array that is laid out along the loops."""
    return (*[slice(None) if size == 1 else slice(r.start, r.stop) for r, size in zip(box, shape, strict=False)], ...)


def part_in(box: Box, value: Datum) -> Datum:
    index = index_of(box, value.shape)
    return rearranged(lambda x: x[index], value)


def coordinate(box: Box, loop: int) -> Array:
    """The value of one loop's counter throughout a box."""
    return along_loops(np.arange(box[loop].start, box[loop].stop, dtype=np.int64), [loop], len(box))
