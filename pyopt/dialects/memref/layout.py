"""Where a memref's elements lie: its strides and offset, and those of the views that can be taken of it.

Every number here is static, or DYNAMIC.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects.shaped.reshapes import Reassociation
from pyopt.dialects.shaped.sizes import static_sum
from pyopt.ir.affine_expr import ADD, MUL, AffineExpr, Binary, Constant, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import StridedLayoutAttr
from pyopt.ir.types import DYNAMIC, MemRefType


class Strided(NamedTuple):
    """Element (i, j, ...) lies at `offset + i * strides[0] + j * strides[1] + ...`."""

    strides: tuple[int, ...]
    offset: int

    def __str__(self) -> str:
        return str(StridedLayoutAttr(*self))


def strides_and_offset(type_: MemRefType) -> Strided | None:
    """None where the layout is not of that form, or belongs to another dialect."""
    match type_.layout:
        case None:
            return Strided(_row_major_strides(type_.shape), 0)
        case StridedLayoutAttr(strides, offset):
            return Strided(strides, offset)
        case AffineMap(_, _, [position]):
            return _linear_form(position, type_.rank)
    return None


def has_foreign_layout(type_: MemRefType) -> bool:
    return not isinstance(type_.layout, StridedLayoutAttr | AffineMap | None)


def has_identity_layout(type_: MemRefType) -> bool:
    """As MLIR judges it: by the layout's affine map, which for `strided<[1]>` is the identity too."""
    return type_.layout is None or type_.layout is StridedLayoutAttr([1])


def symbol_count(type_: MemRefType) -> int:
    """How many values an allocation needs to settle the layout."""
    match type_.layout:
        case StridedLayoutAttr(strides, offset):
            return (*strides, offset).count(DYNAMIC)
        case AffineMap(_, count, _):
            return count
    return 0


def _times(first: int, second: int) -> int:
    if 0 in (first, second):
        return 0
    return DYNAMIC if DYNAMIC in (first, second) else first * second


def _row_major_strides(shape: Sequence[int]) -> tuple[int, ...]:
    strides, stride = [], 1
    for size in reversed(shape):
        strides.append(stride)
        # MLIR leaves the strides outside an empty dimension open.
        stride = _times(stride, size or DYNAMIC)
    return tuple(reversed(strides))


def _linear_form(position: AffineExpr, rank: int) -> Strided | None:
    coefficients: list[AffineExpr] = [Constant(0)] * (rank + 1)
    pending: list[tuple[AffineExpr, AffineExpr]] = [(position, Constant(1))]
    while pending:
        term, factor = pending.pop()
        match term:
            case Binary(kind, lhs, rhs) if kind == ADD:
                pending += [(lhs, factor), (rhs, factor)]
            case Binary(kind, lhs, rhs) if kind == MUL:
                pending.append((lhs, factor * rhs) if rhs.is_symbolic else (rhs, factor * lhs))
            case Binary():
                return None
            case Dim(dimension):
                coefficients[dimension] += factor
            case _:
                coefficients[rank] += term * factor
    *strides, offset = [number.value if isinstance(number, Constant) else DYNAMIC for number in coefficients]
    return Strided(tuple(strides), offset)


def sliced(source: Strided, offsets: Sequence[int], steps: Sequence[int]) -> Strided:
    """The layout of a subview, before any dimension is dropped."""
    shifts = [_times(offset, stride) for offset, stride in zip(offsets, source.strides, strict=True)]
    strides = [_times(step, stride) for step, stride in zip(steps, source.strides, strict=True)]
    return Strided(tuple(strides), static_sum([source.offset, *shifts]))


def expanded(source: Strided, groups: Reassociation, shape: Sequence[int]) -> Strided:
    """The layout after each dimension is split into a group of the dimensions of `shape`."""
    strides = [1] * len(shape)
    for group, stride in zip(groups, source.strides, strict=True):
        for member in reversed(group):
            strides[member] = stride
            stride = _times(stride, shape[member])
    return Strided(tuple(strides), source.offset)


def collapsed(source: Strided, groups: Reassociation, shape: Sequence[int]) -> Strided:
    """The layout after each group of the dimensions of `shape` is merged, if the groups are contiguous."""
    return Strided(tuple([_group_stride(source, group, shape) for group in groups]), source.offset)


def _group_stride(source: Strided, group: Sequence[int], shape: Sequence[int]) -> int:
    """That of the innermost dimension that is not 1. A dynamic one may be 1 at run time, and then settles nothing."""
    innermost = next((member for member in reversed(group) if shape[member] != 1), group[0])
    return DYNAMIC if shape[innermost] == DYNAMIC and innermost != group[0] else source.strides[innermost]


def is_contiguous(source: Strided, group: Sequence[int], shape: Sequence[int]) -> bool | None:
    """Whether one stride can step through all the group's dimensions. None if only the run can tell."""
    answer: bool | None = True
    wanted = _group_stride(source, group, shape)
    for inner in reversed(group[1:]):
        wanted, found = _times(wanted, shape[inner]), source.strides[inner - 1]
        if shape[inner - 1] == 1:
            continue
        if DYNAMIC in (wanted, found):
            answer = None
        elif wanted != found:
            return False
    return answer
