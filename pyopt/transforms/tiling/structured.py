"""Tiles of linalg.generic and the named ops, worked out from their indexing maps."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.boxes import Range, Tile
from pyopt.analysis.index_expr import Expr, bounds, ceildiv, divide_exactly, maximum
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.linalg.views import Generic, IndexOp, LinalgOp, loop_shape
from pyopt.ir.affine_expr import AffineExpr, Binary, Constant, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.core import Value
from pyopt.ir.interfaces import Structured
from pyopt.ir.types import DYNAMIC
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.emit import TileBuilder
from pyopt.transforms.tiling.positions import count_from_tile_start
from pyopt.transforms.tiling.subscripts import SlicedSubscript, only_loop, slice_for
from pyopt.transforms.tiling.tilable import Tilable, operand_name


class _Window(NamedTuple):
    """The subscript `shift + sum(factor * loop)`, in which nothing is negative."""

    factors: dict[int, int]
    shift: int


class StructuredTiling(Tilable):
    op: Structured

    def __init__(self, op: Structured, values: IndexValues) -> None:
        super().__init__(op, values, len(op.operands) - len(op.inits), len(op.inits))
        self._maps = op.indexing_maps
        self._sliced = functools.cache(self._slice_subscript)
        """Remembered, since an operand may itself have become a tile by the time that `become_tile` asks again."""

    def extents(self) -> Sequence[Expr]:
        found: dict[int, Expr] = {}
        for operand, indexing in zip(self.op.operands, self._maps, strict=True):
            for dim, subscript in enumerate(indexing.results if loop_shape(operand.type) else ()):
                if isinstance(subscript, Dim) and not isinstance(found.get(subscript.position), int):
                    size = self.values.size(operand, dim)
                    if isinstance(size, int) or subscript.position not in found:
                        found[subscript.position] = size
        return [found[loop] for loop in range(self._maps[0].dim_count)]

    def result_extents(self) -> Sequence[Expr]:
        extents = list(self.extents())
        for init, indexing in reversed(list(zip(self.op.inits, self._maps[self.first_init :], strict=True))):
            for subscript, size in zip(indexing.results, self.values.shape(init), strict=True):
                if isinstance(subscript, Dim):
                    extents[subscript.position] = size
        return extents

    def loops_for(self, operand: int, tile: Tile) -> Tile | Refusal:
        indexing = self._maps[operand]
        loops: list[Range | None] = [None] * indexing.dim_count
        spoken_for: set[int] = set()
        for dim, (subscript, span) in enumerate(zip(indexing.results, tile, strict=True)):
            if span is None:
                continue
            is_plain = isinstance(subscript, Dim)
            found = (subscript.position, span) if isinstance(subscript, Dim) else self._windows_in(operand, dim, span)
            if isinstance(found, Refusal):
                return found
            involved = {found[0]} if is_plain else subscript.dims()
            if spoken_for & involved:
                return self._refusal(operand, dim, "and the same loop runs along another dimension that is tiled")
            spoken_for |= involved
            loops[found[0]] = found[1]
        return tuple(loops)

    def _windows_in(self, operand: int, dim: int, span: Range) -> tuple[int, Range] | Refusal:
        """The loop that steps from window to window along `dim`, and the range of it whose windows are in `span`."""
        window = _as_window(self._maps[operand].results[dim])
        if window is None or span.stride != 1:
            return self._refusal(operand, dim, "which does not map a tile to a range of its loops")
        if not window.factors:
            return self._refusal(operand, dim, "which lies in only one of the tiles")
        extents, accumulating = self.extents(), self.accumulating_loops()
        for loop in sorted(window.factors, key=lambda loop: loop in accumulating):
            stride = window.factors[loop]
            reach = window.shift + sum([(extents[at] - 1) * by for at, by in window.factors.items() if at != loop])
            if bounds(reach)[1] < stride and (first := divide_exactly(span.offset, stride)) is not None:
                return loop, Range(first, ceildiv(span.size, stride)).cut_off_at(extents[loop])
        return self._refusal(operand, dim, "so a window reaches across the edge of a tile", code="window-crosses-tiles")

    def _refusal(self, operand: int, dim: int, why: str, code: str = "compound-subscript") -> Refusal:
        name, subscript = operand_name(self.op, operand), self._maps[operand].results[dim]
        return Refusal(
            code,
            f"dimension {dim} of {name} is tiled, but its subscript here is '{subscript}', {why}",
            remedy=f"leave dimension {dim} whole",
        )

    def operand_tiles(self, loops: Tile) -> list[Tile] | Refusal:
        if refusal := self._indices_are_implied(loops):
            return refusal
        tiles = []
        for operand, indexing in enumerate(self._maps):
            plain = _plain_loops(indexing)
            tile = tuple([loops[loop] for loop in plain]) if plain is not None else self._with_halos(operand, loops)
            if isinstance(tile, Refusal):
                return tile
            tiles.append(tile)
        return tiles

    def _indices_are_implied(self, loops: Tile) -> Refusal | None:
        """MLIR makes a named op's body anew from its name, so a tile's offset cannot be added there."""
        op = self.op
        if isinstance(op, LinalgOp) and op.has_implied_body and any(loops[index.dim] for index in self._index_ops()):
            reason = f"what {op.name} computes depends on the position, and a named op cannot be told where its tile is"
            return Refusal("implied-index", reason, remedy="run --linalg-generalize-named-ops first")
        return None

    def _with_halos(self, operand: int, loops: Tile) -> Tile | Refusal:
        tile: list[Range | None] = []
        for dim, subscript in enumerate(self._maps[operand].results):
            tiled = [span for loop in subscript.dims() if (span := loops[loop]) is not None]
            if not tiled or isinstance(subscript, Dim):
                tile.append(tiled[0] if tiled else None)
                continue
            window = _as_window(subscript) if operand < self.first_init else None
            if window is None or any(span.stride != 1 for span in tiled):
                sliced = self._sliced(operand, dim, loops)
                if sliced is None:
                    return self._no_slice(operand, subscript)
                is_whole = sliced.span.is_whole(self.values.size(self.op.operands[operand], dim))
                tile.append(None if is_whole and operand < self.first_init else sliced.span)
                continue
            extents = self.extents()
            spans = [(loops[loop] or Range(0, extents[loop]), factor) for loop, factor in window.factors.items()]
            halo = Range(
                sum([span.offset * factor for span, factor in spans]),
                sum([(span.size - 1) * factor for span, factor in spans]) + window.shift + 1,
            )
            if not all(span.is_never_empty for span, _ in spans):
                halo = Range(halo.offset, maximum(halo.size, 0))
                halo = halo.cut_off_at(self.values.size(self.op.operands[operand], dim))
            tile.append(halo)
        return tuple(tile)

    def _slice_subscript(self, operand: int, dim: int, loops: Tile) -> SlicedSubscript | None:
        """For a subscript that the tile has to spell differently, which only linalg.generic can."""
        subscript = self._maps[operand].results[dim]
        extents, size = self.extents(), self.values.size(self.op.operands[operand], dim)
        # The tiles of a result must not overlap or leave gaps, and only a reversal of the whole dimension ensures that.
        loop = only_loop(subscript)
        is_reversal = loop is not None and extents[loop] == size == subscript.evaluate([0] * len(loops)) + 1
        if not isinstance(self.op, Generic) or (operand >= self.first_init and not is_reversal):
            return None
        return slice_for(subscript, [span or Range(0, end) for span, end in zip(loops, extents, strict=True)], size)

    def _no_slice(self, operand: int, subscript: AffineExpr) -> Refusal:
        name = operand_name(self.op, operand)
        reason = f"the subscript '{subscript}' of {name} does not map a tile of its loops to a slice"
        remedy = "leave the loops in that subscript whole"
        divisions = [each for each in subscript.walk() if isinstance(each, Binary) and each.kind not in ("+", "*")]
        if divisions and operand < self.first_init:
            remedy = f"tile by a multiple or a divisor of {divisions[0].rhs}, or {remedy}"
        return Refusal("compound-subscript", reason, remedy=remedy)

    def _maps_of_tile(self, loops: Tile) -> list[AffineMap]:
        maps = []
        for operand, indexing in enumerate(self._maps):
            results = list(indexing.results)
            for dim, subscript in enumerate(results if _plain_loops(indexing) is None else ()):
                is_kept = isinstance(subscript, Dim) or (operand < self.first_init and _as_window(subscript))
                if not is_kept and any(loops[loop] for loop in subscript.dims()):
                    sliced = self._sliced(operand, dim, loops)
                    assert sliced is not None
                    results[dim] = sliced.subscript
            maps.append(AffineMap(indexing.dim_count, 0, results))
        return maps

    def accumulating_loops(self) -> Sequence[int]:
        return _loops_missing_from(*self._maps[self.first_init :])

    def accumulates_across(self, loops: Tile, result: int) -> bool:
        return any(loops[loop] for loop in _loops_missing_from(self._maps[self.first_init + result]))

    def writes_diagonal(self, loops: Tile, result: int) -> bool:
        subscripts = self._maps[self.first_init + result].results
        tiled = [loop for subscript in subscripts for loop in subscript.dims() if loops[loop] is not None]
        return len(set(tiled)) < len(tiled)

    def overwrites(self, result: int) -> bool:
        operand, arguments = self.first_init + result, self.op.body.arguments
        is_read = operand < len(arguments) and arguments[operand].uses
        return not is_read and _is_permutation(self._maps[operand])

    def can_overwrite_input(self, operand: int, result: int) -> bool:
        return len(self.op.results) == 1 and self._maps[operand] is self._maps[self.first_init + result]

    def works_in_place(self, operand: int, result: int) -> bool:
        return self._maps[operand] is self._maps[self.first_init + result] and _is_permutation(self._maps[operand])

    def become_tile(self, loops: Tile, operands: Sequence[Value], tiles: TileBuilder) -> Sequence[Value]:
        for index in self._index_ops():
            if (span := loops[index.dim]) is not None:
                count_from_tile_start(index.result, span, tiles)
        if not isinstance(self.op, Generic):
            operands = self._equally_static(operands, tiles)
        elif not all(_plain_loops(indexing) is not None for indexing in self._maps):
            self._maps = self._maps_of_tile(loops)
            self.op.set_property("indexing_maps", ArrayAttr(self._maps))
        return super().become_tile(loops, operands, tiles)

    def _equally_static(self, operands: Sequence[Value], tiles: TileBuilder) -> list[Value]:
        """linalg.map, linalg.transpose and the like are not valid if a size is static in only some operands."""
        shaped = [
            (at, list(zip(indexing.results, loop_shape(operand.type), strict=True)))
            for at, (operand, indexing) in enumerate(zip(operands, self._maps, strict=True))
            if loop_shape(operand.type)
        ]
        known: dict[AffineExpr, int] = {
            loop: size for _, dims in shaped for loop, size in dims if isinstance(loop, Dim) and size != DYNAMIC
        }
        result = list(operands)
        for at, dims in shaped:
            shape = [known.get(loop, size) if size == DYNAMIC else size for loop, size in dims]
            result[at] = tiles.cast(operands[at], shape)
        return result

    def _index_ops(self) -> list[IndexOp]:
        return [op for op in self.op.body if isinstance(op, IndexOp)]


@functools.cache
def _plain_loops(indexing: AffineMap) -> list[int] | None:
    return indexing.selected_dims()


@functools.cache
def _is_permutation(indexing: AffineMap) -> bool:
    return indexing.is_permutation


@functools.cache
def _loops_missing_from(*maps: AffineMap) -> Sequence[int]:
    loops = range(maps[0].dim_count)
    return [loop for loop in loops if not all(loop in map(only_loop, indexing.results) for indexing in maps)]


def _as_window(subscript: AffineExpr) -> _Window | None:
    match subscript:
        case Dim(position):
            return _Window({position: 1}, 0)
        case Constant(value) if value >= 0:
            return _Window({}, value)
        case Binary("*", lhs, Constant(factor)) if factor > 0 and (scaled := _as_window(lhs)):
            return _Window({loop: by * factor for loop, by in scaled.factors.items()}, scaled.shift * factor)
        case Binary("+", lhs, rhs) if (left := _as_window(lhs)) and (right := _as_window(rhs)):
            both = {loop: left.factors.get(loop, 0) + by for loop, by in right.factors.items()}
            return _Window(left.factors | both, left.shift + right.shift)
    return None
