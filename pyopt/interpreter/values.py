"""Scalars, vectors and tensors at run time: NumPy data that is never written to, wrapped where some is undefined.

An element is undefined if it comes from memory that was never written, or is poison. It may be copied and computed
with, which makes more undefined elements. Only deciding something by it, such as a branch or an address, traps.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np

from pyopt.interpreter.budget import checked_count
from pyopt.interpreter.errors import OutOfBounds, SizeMismatch, Trap
from pyopt.interpreter.numbers import Array

Datum = Any
"""What an SSA value holds: an Array, a Partial, a Buffer, a function, or the Cells of `in_place`."""

_FEW = 4096
"""Up to this many flags are quicker to count than to search."""


class Partial:
    """Data of which at least one element is undefined. The two arrays have one shape."""

    __slots__ = ("data", "undefined")

    def __init__(self, data: Array, undefined: Array) -> None:
        self.data = data
        self.undefined = undefined

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.data.shape)

    def __index__(self) -> NoReturn:
        raise Trap("depends on a value that was never written, or is poison")

    __int__ = __bool__ = __index__


def partial(data: Array, undefined: Array) -> Datum:
    """`data`, marked where `undefined` is set. Either may be broadcast to the other."""
    if not np.count_nonzero(undefined if undefined.size <= _FEW else without_repeats(undefined).any()):
        return data
    if undefined.shape != data.shape:
        data, undefined = np.broadcast_arrays(data, undefined)
    return Partial(data, undefined.astype(bool, copy=False))


def without_repeats(array: Array) -> Array:
    """A broadcast array cut down to the elements that it stores."""
    if 0 not in array.strides:
        return array
    return array[tuple([slice(None if stride else 1) for stride in array.strides])]


def splat(scalar: Datum, shape: Sequence[int]) -> Datum:
    """Takes no memory, whatever the shape."""
    checked_count(shape)
    return rearranged(lambda x: np.broadcast_to(x, shape), scalar)


def never_written(shape: Sequence[int], dtype: np.dtype[Any]) -> Datum:
    return splat(Partial(dtype.type(0), np.True_), shape)


def data_of(value: Datum) -> Array:
    return value.data if type(value) is Partial else value


def undefined_in(value: Datum) -> Array:
    return value.undefined if type(value) is Partial else np.broadcast_to(False, value.shape)


def defined(value: Datum) -> Array:
    """The data of a value that an op must know in full, such as a divisor or a mask."""
    if type(value) is Partial:
        value.__index__()
    return value


def rearranged(move: Callable[..., Array], *values: Datum) -> Datum:
    """Apply a function that only moves elements about, so that undefined ones stay so in their new places."""
    if Partial not in map(type, values):
        return move(*values)
    return partial(move(*map(data_of, values)), move(*map(undefined_in, values)))


def computed(kernel: Callable[..., Datum], *values: Datum) -> Datum:
    """Apply an elementwise function. An element of its result is undefined where that of any operand is."""
    if Partial not in map(type, values):
        return kernel(*values)
    undefined: Array = np.False_
    for value in values:
        if type(value) is Partial:
            undefined = undefined | value.undefined
    result = kernel(*map(data_of, values))
    if isinstance(result, tuple):
        return tuple([partial(part, undefined) for part in result])
    return partial(data_of(result), undefined | undefined_in(result))


def selected(condition: Datum, if_true: Datum, if_false: Datum) -> Datum:
    """What is not chosen does not matter, even if it is undefined."""
    chosen = rearranged(lambda a, b: np.where(data_of(condition), a, b), if_true, if_false)
    return computed(lambda _, x: x, condition, chosen)


def require_shape(what: str, found: Sequence[int], expected: Sequence[int]) -> None:
    """A negative expected size stands for any."""
    if len(found) != len(expected):
        raise Trap(f"has ranks that disagree: {what} has rank {len(found)}, not {len(expected)}")
    for dim, (size, wanted) in enumerate(zip(found, expected, strict=True)):
        if size != wanted and wanted >= 0:
            raise SizeMismatch(f"dimension {dim} of {what}", size, wanted)


def checked_position(indices: Sequence[Datum], shape: Sequence[int]) -> tuple[Array, ...]:
    """Subscripts that are in bounds. Each is one index, or an array of them."""
    for dim, index in enumerate(indices):
        if type(index) is np.ndarray:
            if index.size:
                check_range(int(index.min()), int(index.max()), dim, shape[dim])
        elif not 0 <= int(index) < shape[dim]:
            raise OutOfBounds(int(index), dim, shape[dim])
    return tuple(indices)


def check_range(first: int, last: int, dim: int, size: int) -> None:
    for position in (first, last):
        if not 0 <= position < size:
            raise OutOfBounds(position, dim, size)


def checked_box(
    shape: Sequence[int], offsets: Sequence[int], sizes: Sequence[int], strides: Sequence[int]
) -> tuple[Any, ...]:
    """The NumPy index of a strided box that is in bounds. A dimension of size 0 may start anywhere."""
    box: list[Any] = []
    for dim, (offset, size, stride) in enumerate(zip(offsets, sizes, strides, strict=True)):
        if size < 0:
            raise Trap(f"has the negative size {size}")
        if size == 0:
            box.append(slice(0))
            continue
        last = offset + (size - 1) * stride
        check_range(offset, last, dim, shape[dim])
        if stride == 0 and size > 1:
            raise Trap(f"has the stride 0 in dimension {dim}")
        box.append(
            slice(offset, last + 1, stride or 1) if stride >= 0 else slice(offset, last - 1 if last else None, stride)
        )
    return (*box, ...)
