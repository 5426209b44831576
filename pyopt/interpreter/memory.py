"""Memory that can be written: buffers, which alias as their views say, and tensors while they are being built."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from pyopt.dialects.memref.layout import strides_and_offset
from pyopt.interpreter.budget import Budget, checked_count
from pyopt.interpreter.errors import Trap
from pyopt.interpreter.numbers import Array, numbers_of
from pyopt.interpreter.values import Datum, Partial, data_of, partial
from pyopt.ir.types import DYNAMIC, MemRefType, Type, UnrankedMemRefType


class Cells:
    """Elements, and for each a flag that is nonzero while it is undefined."""

    __slots__ = ("data", "undefined")

    def __init__(self, data: Array, undefined: Array) -> None:
        self.data = data
        self.undefined = undefined

    @staticmethod
    def copy_of(value: Datum, budget: Budget) -> Cells:
        budget.allocate(value.shape)
        undefined = np.array(value.undefined, order="C") if type(value) is Partial else np.zeros(value.shape, bool)
        return Cells(np.array(data_of(value), order="C"), undefined)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.data.shape)

    def viewed(self, view: Callable[[Array], Array]) -> Cells:
        return Cells(view(self.data), view(self.undefined))

    def get(self, index: Any = ...) -> Datum:
        """Like NumPy's indexing, it may give a view that later writes show through."""
        return partial(self.data[index], self.undefined[index])

    def get_copy(self, index: Any = ...) -> Datum:
        return partial(self.data[index].copy(), self.undefined[index].copy())

    def set(self, index: Any, value: Datum) -> None:
        if type(value) is Partial:
            self.data[index], self.undefined[index] = value.data, value.undefined
        else:
            self.data[index], self.undefined[index] = value, False


class Allocation:
    """What all views of one block of memory share."""

    __slots__ = ("address", "ended", "is_constant", "is_on_heap", "nbytes", "was_written")

    def __init__(self, nbytes: int) -> None:
        self.nbytes = nbytes
        self.address: int | None = None
        self.is_constant = False
        self.is_on_heap = True
        self.was_written = False
        self.ended = ""
        """Empty while the memory exists. Afterwards, the words that complete "uses a buffer that ..."."""


class Buffer(Cells):
    """A memref: a strided view of the one-dimensional `base`. Offset and strides count elements."""

    __slots__ = ("allocation", "base", "base_bytes", "offset", "strides")

    def __init__(
        self,
        allocation: Allocation,
        base: Cells,
        offset: int,
        shape: Sequence[int],
        strides: Sequence[int],
        base_bytes: int = 0,
    ) -> None:
        """`base_bytes` is how far into the allocation `base` starts."""
        self.base_bytes = base_bytes
        is_empty = not checked_count(shape)
        first, last = _reach(offset, shape, strides)
        if not is_empty and (first < 0 or last >= base.data.size):
            raise Trap(f"is out of bounds: it spans elements {first} to {last} of a buffer of {base.data.size}")

        def view(flat: Array) -> Array:
            if is_empty:
                return flat[:0].reshape(shape)
            steps = [stride * flat.itemsize if size > 1 else 0 for size, stride in zip(shape, strides, strict=True)]
            return np.ndarray(shape, flat.dtype, flat, offset * flat.itemsize, steps)

        super().__init__(view(base.data), view(base.undefined))
        self.allocation, self.base, self.offset, self.strides = allocation, base, offset, tuple(strides)

    @classmethod
    def allocate(cls, type_: MemRefType, shape: Sequence[int], budget: Budget, *, has_gaps: bool = False) -> Self:
        """New memory in the layout of `type_`, none of it written yet."""
        offset, strides = _layout(type_, shape, int(has_gaps))
        budget.allocate(shape)
        size = max(_reach(offset, shape, strides)[1] + 1, 0) if math.prod(shape) else 0
        if size > math.prod(shape):
            budget.allocate([size])
        base = Cells(np.zeros(size, numbers_of(type_).dtype), np.ones(size, bool))
        return cls(Allocation(base.data.nbytes + size), base, offset, shape, strides)

    @classmethod
    def holding(cls, type_: MemRefType, value: Datum, budget: Budget) -> Self:
        buffer = cls.allocate(type_, value.shape, budget)
        buffer.set(..., value)
        return buffer

    def view(self, offset: int, shape: Sequence[int], strides: Sequence[int]) -> Buffer:
        return Buffer(self.allocation, self.base, offset, shape, strides, self.base_bytes)

    def readable(self) -> Self:
        if self.allocation.ended:
            raise Trap(f"uses a buffer that {self.allocation.ended}")
        return self

    def writable(self) -> Self:
        if self.allocation.is_constant:
            raise Trap("writes to a constant")
        self.allocation.was_written = True
        return self.readable()

    def free(self) -> None:
        if not self.readable().allocation.is_on_heap:
            raise Trap("frees memory that is not on the heap")
        self.allocation.ended = "was freed"


def memref_type_for(type_: Type, shape: Sequence[int]) -> MemRefType | None:
    """The type in which to allocate a value of `type_`, if that is a memref."""
    if isinstance(type_, UnrankedMemRefType):
        return MemRefType(shape, type_.element, None, type_.space)
    return type_ if isinstance(type_, MemRefType) else None


def row_major_strides(shape: Sequence[int]) -> list[int]:
    return [math.prod(shape[dim + 1 :]) for dim in range(len(shape))]


def _reach(offset: int, shape: Sequence[int], strides: Sequence[int]) -> tuple[int, int]:
    """The lowest and the highest element of a view that is not empty."""
    spans = [(size - 1) * stride for size, stride in zip(shape, strides, strict=True)]
    return offset + sum([span for span in spans if span < 0]), offset + sum([span for span in spans if span > 0])


def _layout(type_: MemRefType, shape: Sequence[int], gap: int) -> tuple[int, list[int]]:
    """An offset and strides that fit the type. Each dynamic one is `gap` more than it needs to be.

    A layout that is not strided is held row-major, which looks the same to the program.
    """
    declared = None if type_.layout is None else strides_and_offset(type_)
    if declared is None:
        return 0, row_major_strides(shape)
    strides, offset = list(declared[0]), declared[1]
    span = 1 + sum(
        [abs(stride) * max(size - 1, 0) for size, stride in zip(shape, strides, strict=True) if stride != DYNAMIC]
    )
    for dim in reversed(range(len(shape))):
        if strides[dim] == DYNAMIC:
            strides[dim] = span + gap
            span = strides[dim] * max(shape[dim], 1)
    return (gap - _reach(0, shape, strides)[0] if offset == DYNAMIC else offset), strides
