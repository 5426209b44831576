"""Strided boxes of tensor elements, with symbolic offsets and sizes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from pyopt.analysis.index_expr import (
    MIN,
    Atom,
    Expr,
    alternatives,
    atoms_in,
    bounds,
    divide_exactly,
    is_nonnegative,
    maximum,
    minimum,
    same,
)


class Range(NamedTuple):
    """The `size` positions `offset`, `offset + stride`, and so on."""

    offset: Expr
    size: Expr
    stride: Expr = 1

    def mentions(self, atom: Atom) -> bool:
        return atom in atoms_in(self.offset) or atom in atoms_in(self.size) or atom in atoms_in(self.stride)

    def rewritten(self, rewrite: Callable[[Expr], Expr]) -> Range:
        return Range(rewrite(self.offset), rewrite(self.size), rewrite(self.stride))

    def same_as(self, other: Range) -> bool:
        return self == other or all(same(mine, theirs) for mine, theirs in zip(self, other, strict=True))

    def is_whole(self, extent: Expr) -> bool:
        return self.offset == 0 and same(self.size, extent) and (self.stride == 1 or self.size == 1)

    @property
    def is_sometimes_empty(self) -> bool:
        """Whether its size is known to reach 0, as that of a spare thread's tile does."""
        return bounds(self.size)[0] == 0

    @property
    def is_never_empty(self) -> bool:
        """True only if that is proved."""
        return all(is_nonnegative(size - 1) for size in alternatives(self.size, MIN))

    def cut_off_at(self, extent: Expr, may_start_beyond: bool = True) -> Range:
        """The part of a range with stride 1 that lies below `extent`."""
        room = extent - self.offset
        offset = minimum(self.offset, extent) if may_start_beyond else self.offset
        size = minimum(self.size, room)
        return Range(offset, size if is_nonnegative(room) else maximum(size, 0))

    def clamped(self, extent: Expr) -> Range:
        """The part of a range with stride 1 that lies between 0 and `extent`. It may be empty."""
        start, end = (minimum(maximum(edge, 0), extent) for edge in (self.offset, self.offset + self.size))
        return Range(0, 0) if end == start or start == extent else Range(start, end - start)

    def within(self, window: Range) -> Range | None:
        """The same positions, counted in the slice that `window` cuts out. None if they are off its grid."""
        offset = divide_exactly(self.offset - window.offset, window.stride)
        stride = 1 if self.size == 1 else divide_exactly(self.stride, window.stride)
        return None if offset is None or stride is None else Range(offset, self.size, stride)


Box: TypeAlias = tuple[Range, ...]
"""A range in each dimension."""

Tile: TypeAlias = tuple[Range | None, ...]
"""A box that leaves the dimensions marked None whole, whatever their sizes."""


def same_tile(first: Tile, second: Tile) -> bool:
    return first == second or all(
        a is b if a is None or b is None else a.same_as(b) for a, b in zip(first, second, strict=True)
    )


def as_box(tile: Tile, shape: Sequence[Expr]) -> Box:
    return tuple([span or Range(0, extent) for span, extent in zip(tile, shape, strict=True)])


def box_within(box: Box, window: Sequence[Range | None]) -> Box | None:
    """The same elements, counted in the slice that `window` cuts out."""
    moved = [span if outer is None else span.within(outer) for span, outer in zip(box, window, strict=True)]
    return None if None in moved else tuple(span for span in moved if span is not None)
