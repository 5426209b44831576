"""Which elements of a larger buffer a subview shows, so that accesses through different subviews can be compared."""

from __future__ import annotations

from math import inf
from typing import Final, NamedTuple

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.boxes import Box, Range
from pyopt.analysis.facts import Facts
from pyopt.analysis.footprints import Footprint
from pyopt.dialects.memref.layout import strides_and_offset
from pyopt.dialects.memref.views import Cast, SubView
from pyopt.ir.core import Value
from pyopt.ir.interfaces import Scope, constant_integer
from pyopt.ir.types import DYNAMIC, MemRefType

_MAX_VIEWS: Final = 8
"""How many views of views are looked through."""


class Window(NamedTuple):
    base: Value
    box: Box | None = None
    """The elements of `base` that the view shows. None if it shows all, under the same subscripts."""
    dims: tuple[int, ...] = ()
    """For each dimension of the view, that of `base`."""

    def in_base(self, inner: Box) -> Box:
        """A box of the view, in the subscripts of `base`."""
        if self.box is None:
            return inner
        box = list(self.box)
        for dim, (offset, size, stride) in zip(self.dims, inner, strict=True):
            start, _, step = box[dim]
            box[dim] = Range(start + offset * step, size, stride * step)
        return tuple(box)


def window_of(view: Value, facts: Facts, aliasing: Aliasing, views_left: int = _MAX_VIEWS) -> Window:
    """Its base is the outermost buffer whose subscripts can be compared, which may be `view` itself."""
    source = _selected_from(view)
    if source is None or not views_left or not has_separate_elements(source):
        return Window(view)
    if aliasing.roots(source) != aliasing.roots(view):
        return Window(view)  # More is promised of the view than of its source.
    outer, op = window_of(source, facts, aliasing, views_left - 1), view.op
    if not isinstance(op, SubView):
        return outer
    dropped = op.dropped_dims
    dims = outer.dims if outer.box is not None else range(len(op.sizes))
    kept = tuple([dim for at, dim in enumerate(dims) if at not in dropped])
    return Window(outer.base, outer.in_base(facts.values_in(op.parent).box(op)), kept)


def _selected_from(view: Value) -> Value | None:
    """The ranked memref of which `view` is a cast, or a subview with known positive strides."""
    op = view.op
    if isinstance(op, SubView) and all((constant_integer(stride) or 0) > 0 for stride in op.strides):
        return op.viewed
    is_ranked_cast = isinstance(op, Cast) and all(isinstance(each.type, MemRefType) for each in (view, op.viewed))
    return op.operands[0] if op is not None and is_ranked_cast else None


def has_separate_elements(buffer: Value) -> bool:
    """Whether different subscripts are sure to name different addresses, which a stride of 0 would not."""
    for _ in range(_MAX_VIEWS):
        if isinstance(buffer.type, MemRefType) and _has_separating_layout(buffer.type):
            return True
        source = buffer.op.passed_on(buffer) if isinstance(buffer.op, Scope) else _selected_from(buffer)
        if source is None:
            break
        buffer = source
    return False


def has_separate_lanes(access: Footprint) -> bool:
    """Whether the elements of one access have different addresses, so that it reads back what it has written."""
    long_dims = [dim for dim, span in enumerate(access.box) if span.size != 1]
    if not long_dims or has_separate_elements(access.whole):
        return True
    layout = strides_and_offset(access.whole.type_as(MemRefType))
    return len(long_dims) == 1 and layout is not None and layout.strides[long_dims[0]] not in (0, DYNAMIC)


def _has_separating_layout(memref: MemRefType) -> bool:
    if memref.layout is None:
        return True
    layout = strides_and_offset(memref)
    if layout is None or DYNAMIC in layout.strides:
        return False
    reach: float = 0
    for stride, size in sorted(zip(map(abs, layout.strides), memref.shape, strict=True)):
        if size != 1 and stride <= reach:
            return False
        reach += inf if size == DYNAMIC else stride * (size - 1)
    return True
