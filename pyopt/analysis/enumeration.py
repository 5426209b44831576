"""Decides whether a constant tiling partitions a tensor by visiting every tile, and names what a tiling can lack."""

from __future__ import annotations

import enum
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Final, NamedTuple

from pyopt.analysis.boxes import Box, Range
from pyopt.analysis.index_expr import Atom, Counter, Expr, Unknown, atoms_in, substitute

MAX_TILES: Final = 4096
MAX_CELLS: Final = 200_000


class FailureKind(enum.Enum):
    REPEATED = enum.auto()
    """`counter` does not move the tile."""
    OVERLAP = enum.auto()
    """`element` is in two tiles."""
    UNCOVERED = enum.auto()
    """`element` is in no tile; or only `covered` is written of the `extent` of `dim`."""
    MAYBE_UNCOVERED = enum.auto()
    """No tiles overlap, but `covered` is not known to be the whole `extent` of `dim`."""
    IRREGULAR = enum.auto()
    """Nothing could be proved."""


class PartitionFailure(NamedTuple):
    kind: FailureKind
    counter: Counter | None = None
    element: tuple[int, ...] | None = None
    dim: int = 0
    covered: Range | None = None
    extent: Expr = 0


_IRREGULAR: Final = PartitionFailure(FailureKind.IRREGULAR)


def enumerate_tiling(box: Box, extents: Sequence[Expr], counters: Sequence[Counter]) -> PartitionFailure | None:
    """None if the boxes partition the tensor, in every iteration of the loops around them too."""
    # A dimension that is whole in every tile may have any size, even 0, without hiding a failure in the others.
    dims = [dim for dim, span in enumerate(box) if span != Range(0, extents[dim])]
    exprs = [expr for dim in dims for expr in (*box[dim], extents[dim])] + [counter.trips for counter in counters]
    around = _counters_around(exprs, counters)
    if around is None or prod(counter.high + 1 for counter in [*around, *counters]) > MAX_TILES:
        return _IRREGULAR
    try:
        for outer in _points(around, {}):
            sizes = [_number(extents[dim], outer) for dim in dims]
            tiles = [[_positions(box[dim], point) for dim in dims] for point in _points(counters, outer)]
            if failure := _paint(tiles, sizes):
                if failure.element is None:
                    return failure
                at = dict(zip(dims, failure.element, strict=True))
                return failure._replace(element=tuple(at.get(dim, 0) for dim in range(len(box))))
    except _Undefined:
        return _IRREGULAR
    return None


def _counters_around(exprs: list[Expr], own: Sequence[Counter]) -> list[Counter] | None:
    """The other counters in `exprs`, each after those that its trip count needs. None if there is an unknown."""
    found: dict[Counter, None] = {}
    for atom in [atom for expr in exprs for atom in atoms_in(expr)]:
        if isinstance(atom, Unknown):
            return None
        if isinstance(atom, Counter) and atom not in own and atom not in found:
            earlier = _counters_around([atom.trips], own)
            if earlier is None:
                return None
            found.update(dict.fromkeys([*earlier, atom]))
    return list(found)


class _Undefined(Exception):
    """A divisor or a stride is not positive."""


def _number(expr: Expr, point: dict[Atom, int]) -> int:
    number = substitute(expr, point.get)
    if not isinstance(number, int):
        raise _Undefined
    return number


def _points(counters: Sequence[Counter], fixed: dict[Atom, int]) -> Iterator[dict[Atom, int]]:
    if not counters:
        yield fixed
        return
    for count in range(_number(counters[0].trips, fixed)):
        yield from _points(counters[1:], {**fixed, counters[0]: count})


def _positions(span: Range, point: dict[Atom, int]) -> range:
    offset, size, stride = (_number(expr, point) for expr in span)
    if stride < 1:
        raise _Undefined
    return range(offset, offset + size * stride, stride)


def _paint(tiles: list[list[range]], sizes: list[int]) -> PartitionFailure | None:
    """Cut the tensor into cells at every edge of a tile, and see that each cell is in exactly one tile."""
    tiles = [tile for tile in tiles if all(tile)]
    is_inside = all(span[0] >= 0 and span[-1] < size for tile in tiles for span, size in zip(tile, sizes, strict=True))
    if not is_inside or sum(len(span) for tile in tiles for span in tile if span.step > 1) > MAX_CELLS:
        return _IRREGULAR
    cuts = [sorted({0}.union(*[_edges(tile[dim]) for tile in tiles]) - {size}) for dim, size in enumerate(sizes)]
    if prod(map(len, cuts)) > MAX_CELLS:
        return _IRREGULAR
    painted: set[tuple[int, ...]] = set()
    for tile in tiles:
        for cell in product(*map(_cell_starts, tile, cuts)):
            if cell in painted:
                return PartitionFailure(FailureKind.OVERLAP, element=cell)
            painted.add(cell)
    missed = next((cell for cell in product(*cuts) if cell not in painted), None)
    return None if missed is None else PartitionFailure(FailureKind.UNCOVERED, element=missed)


def _edges(span: range) -> list[int]:
    return [span.start, span.stop] if span.step == 1 else [edge for at in span for edge in (at, at + 1)]


def _cell_starts(span: range, cuts: list[int]) -> Sequence[int]:
    return cuts[bisect_left(cuts, span.start) : bisect_left(cuts, span.stop)] if span.step == 1 else span
