"""The ops of the vector dialect that read or write a memref or a tensor."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from pyopt.dialects.vector.views import Transfer, TransferRead
from pyopt.interpreter.budget import ELEMENTS_PER_STEP, STEPS_PER_ARRAY_OP
from pyopt.interpreter.machine import Frame, Kernel, Machine, Step
from pyopt.interpreter.memory import Buffer, row_major_strides
from pyopt.interpreter.numbers import Array
from pyopt.interpreter.semantics.table import computes, indices_reader, runs
from pyopt.interpreter.semantics.tensor import part_of, updated, updater
from pyopt.interpreter.semantics.vector import enclosing_mask, shape_of
from pyopt.interpreter.values import Datum, checked_position, defined, rearranged, splat
from pyopt.ir.affine_expr import Dim
from pyopt.ir.core import Operation

_STEPS_PER_BOX = 2
_STEPS_PER_PARTIAL_ACCESS = 4 * STEPS_PER_ARRAY_OP


class _Access:
    """A box of lanes in a tensor or a buffer. Its axes run along the dimensions `dims`, in increasing order."""

    def __init__(
        self, machine: Machine, dims: Sequence[int], sizes: Sequence[int], clipped: Sequence[int] = ()
    ) -> None:
        """In the dimensions `clipped`, a lane past the end is inactive. In the others it is an error."""
        self._machine, self._dims, self._clipped = machine, dims, clipped
        self.sizes = tuple(sizes)
        self._size_along = dict(zip(dims, sizes, strict=True))
        self._count = math.prod(sizes)

    def locate(self, source: Datum, start: Sequence[int], mask: Datum) -> tuple[Any, Array | None]:
        """The NumPy index of the active lanes, and a boolean array that marks them, or None if all are active."""
        budget, shape = self._machine.budget, source.shape
        if self._count > ELEMENTS_PER_STEP:
            budget.allocate(self.sizes)
        budget.spend(_STEPS_PER_BOX)
        if mask is None or np.count_nonzero(defined(mask)) == self._count:
            box: list[Any] = []
            for dim, first in enumerate(start):
                size = self._size_along.get(dim)
                if first < 0 or first + (size or 1) > shape[dim]:
                    break
                box.append(first if size is None else slice(first, first + size))
            else:
                return tuple(box), None
        budget.spend(_STEPS_PER_PARTIAL_ACCESS + 8 * self._count // ELEMENTS_PER_STEP)
        active = np.ones(self.sizes, bool) if mask is None else np.array(mask.reshape(self.sizes), bool)
        for axis, dim in enumerate(self._dims):
            if dim in self._clipped:
                active.swapaxes(0, axis)[max(shape[dim] - start[dim], 0) :] = False
        lanes = np.argwhere(active)
        along = dict(zip(self._dims, lanes.T, strict=True))
        subscripts = [first + along.get(dim, np.zeros(len(lanes), np.int64)) for dim, first in enumerate(start)]
        return checked_position(subscripts, shape), active

    def read(self, source: Datum, start: Sequence[int], mask: Datum = None, otherwise: Datum = None) -> Datum:
        index, active = self.locate(source, start, mask)
        found = part_of(source, index)
        return found if active is None else updated(self._machine, splat(otherwise, self.sizes), active, found)

    def placed(self, vector: Datum, dest: Datum, start: Sequence[int], mask: Datum = None) -> tuple[Any, Datum]:
        """For a write: the NumPy index into `dest`, and the lanes that go there."""
        index, active = self.locate(dest, start, mask)
        if active is None:
            return index, vector
        return (index or active), rearranged(lambda x: np.asarray(x)[active], vector)


# Loads and stores, whose lanes run along the last dimensions of a buffer


def _trailing(machine: Machine, buffer: Buffer, shape: Sequence[int]) -> _Access:
    """A vector may have more dimensions than the buffer if the leading ones have size 1."""
    machine.budget.spend(_STEPS_PER_BOX)
    rank = len(buffer.shape)
    sizes = shape[max(len(shape) - rank, 0) :]
    return _Access(machine, range(rank - len(sizes), rank), sizes)


def _reshaped(vector: Datum, shape: Sequence[int]) -> Datum:
    return rearranged(lambda x: x.reshape(shape), vector)


def load_vector(machine: Machine, buffer: Buffer, start: Sequence[Datum], shape: Sequence[int]) -> Datum:
    return _reshaped(_trailing(machine, buffer, shape).read(buffer, list(map(int, start))), shape)


def store_vector(machine: Machine, vector: Datum, buffer: Buffer, start: Sequence[Datum], mask: Datum = None) -> None:
    access = _trailing(machine, buffer, vector.shape)
    buffer.writable().set(*access.placed(_reshaped(vector, access.sizes), buffer, list(map(int, start)), mask))


@computes("vector.load")
def _load(op: Operation, machine: Machine) -> Kernel:
    shape = shape_of(op.result)
    return lambda buffer, *start: load_vector(machine, buffer, start, shape)


@computes("vector.store")
def _store(op: Operation, machine: Machine) -> Kernel:
    return lambda vector, buffer, *start: store_vector(machine, vector, buffer, start)


@computes("vector.maskedload")
def _masked_load(op: Operation, machine: Machine) -> Kernel:
    def load(buffer: Buffer, *operands: Datum) -> Datum:
        *start, mask, otherwise = operands
        access = _trailing(machine, buffer, mask.shape)
        lanes = access.read(buffer, list(map(int, start)), mask, _reshaped(otherwise, access.sizes))
        return _reshaped(lanes, mask.shape)

    return load


@computes("vector.maskedstore")
def _masked_store(op: Operation, machine: Machine) -> Kernel:
    return lambda buffer, *operands: store_vector(machine, operands[-1], buffer, operands[:-2], operands[-2])


# Transfers. Their masks follow the source's order of dimensions, and have no broadcast ones.


def _transfer_dims(op: Transfer) -> list[int | None]:
    """For each dimension of the vector, that of the source, or None where it is broadcast."""
    return [result.position if isinstance(result, Dim) else None for result in op.permutation_map.results]


def _transfer_access(op: Transfer, machine: Machine) -> _Access:
    described = zip(_transfer_dims(op), shape_of(op.vector), op.in_bounds, strict=True)
    moving = sorted([(dim, size, in_bounds) for dim, size, in_bounds in described if dim is not None])
    clipped = [dim for dim, _, in_bounds in moving if not in_bounds]
    return _Access(machine, [dim for dim, _, _ in moving], [size for _, size, _ in moving], clipped)


@runs("vector.transfer_read")
def _transfer_read(op: TransferRead, machine: Machine) -> Step:
    access, start, mask = _transfer_access(op, machine), indices_reader(op.indices), op.mask or enclosing_mask(op)
    shape, dims, base, padding = shape_of(op.result), _transfer_dims(op), op.base, op.padding
    in_source_order = sorted([dim for dim in dims if dim is not None])
    order = [in_source_order.index(dim) for dim in dims if dim is not None]
    spread = (*[None if dim is None else slice(None) for dim in dims], ...)

    def read(frame: Frame) -> Datum:
        return access.read(frame[base], start(frame), frame.get(mask), frame[padding])

    def read_and_arrange(frame: Frame) -> Datum:
        machine.budget.spend(STEPS_PER_ARRAY_OP // 2)
        lanes = rearranged(lambda x: x.transpose(order)[spread], read(frame))
        return lanes if lanes.shape == shape else splat(lanes, shape)

    return read if dims == in_source_order else read_and_arrange


@runs("vector.transfer_write")
def _transfer_write(op: Transfer, machine: Machine) -> Step:
    access, start, mask = _transfer_access(op, machine), indices_reader(op.indices), op.mask or enclosing_mask(op)
    vector, base, update = op.vector, op.base, updater(op, machine)
    order = np.argsort([dim for dim in _transfer_dims(op) if dim is not None]).tolist()

    def write(frame: Frame) -> Datum:
        lanes = rearranged(lambda x: x.transpose(order), frame[vector])
        return update(frame[base], *access.placed(lanes, frame[base], start(frame), frame.get(mask)))

    return write


# Gathers and scatters. Their offsets count elements in memory, and so may run on into later rows.


def _offsets(machine: Machine, base: Datum, start: Sequence[Datum], lanes: Datum, active: Array) -> Array:
    """Where the active lanes are: in the flat memory of a buffer, or in the row-major order of a tensor."""
    machine.budget.spend(_STEPS_PER_PARTIAL_ACCESS)
    machine.budget.allocate(active.shape)
    is_buffer = type(base) is Buffer
    first, strides = (base.offset, base.strides) if is_buffer else (0, row_major_strides(base.shape))
    first += sum([int(index) * stride for index, stride in zip(start, strides, strict=True)])
    offsets = first + defined(part_of(lanes, active)).astype(np.int64)
    return checked_position([offsets], base.base.shape if is_buffer else [math.prod(base.shape)])[0]


def _unravelled(offsets: Array, tensor: Datum) -> Any:
    return np.unravel_index(offsets, tensor.shape)


@runs("vector.gather")
def _gather(op: Operation, machine: Machine) -> Step:
    operands, outer_mask = op.operands, enclosing_mask(op)

    def gather(frame: Frame) -> Datum:
        base, *start, lanes, mask, otherwise = [frame[operand] for operand in operands]
        active = (defined(mask) & defined(frame.get(outer_mask, mask))) != 0
        if not active.any():
            return otherwise
        at = _offsets(machine, base, start, lanes, active)
        found = base.readable().base.get(at) if type(base) is Buffer else part_of(base, _unravelled(at, base))
        return updated(machine, otherwise, active, found)

    return gather


@computes("vector.scatter")
def _scatter(op: Operation, machine: Machine) -> Kernel:
    def scatter(base: Datum, *operands: Datum) -> Datum:
        *start, lanes, mask, vector = operands
        active = defined(mask) != 0
        at, values = _offsets(machine, base, start, lanes, active), part_of(vector, active)
        if type(base) is Buffer:
            return base.writable().base.set(at, values)
        return updated(machine, base, _unravelled(at, base), values) if at.size else base

    return scatter
