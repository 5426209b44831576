"""The ops of the vector dialect that read or write a memref or a tensor."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from pyopt.dialects.vector.views import Transfer, TransferRead
from pyopt.interpreter.memory import Buffer, Cells
from pyopt.interpreter.numbers import Array
from pyopt.interpreter.semantics.table import Frame, Kernel, Step, computes, indices_reader, runs
from pyopt.interpreter.semantics.tensor import updated
from pyopt.interpreter.semantics.vector import enclosing_mask
from pyopt.interpreter.values import Datum, checked_position, defined, rearranged, splat
from pyopt.ir.affine_expr import Dim
from pyopt.ir.core import Operation
from pyopt.ir.types import VectorType

if TYPE_CHECKING:
    from pyopt.interpreter.machine import Machine

# An access is told by the source dimensions that its lanes run along, and a boolean array of the lanes that are active.


def _places(source: Datum, start: Sequence[Datum], dims: Sequence[int], active: Array) -> tuple[Array, ...]:
    """The subscripts of the active lanes, in row-major order."""
    lanes = np.argwhere(active)
    along = dict(zip(dims, lanes.T, strict=True))
    subscripts = [int(first) + along.get(dim, np.zeros(len(lanes), np.int64)) for dim, first in enumerate(start)]
    return checked_position(subscripts, source.shape)


def _read(machine: Machine, source: Datum, places: tuple[Array, ...], active: Array, otherwise: Datum) -> Datum:
    found = source.readable().get(places) if isinstance(source, Buffer) else rearranged(lambda x: x[places], source)
    return updated(machine, splat(otherwise, active.shape), active, found)


def _write(machine: Machine, vector: Datum, dest: Datum, places: tuple[Array, ...], active: Array) -> Datum:
    machine.budget.allocate(active.shape)
    cells = dest.writable() if isinstance(dest, Buffer) else Cells.copy_of(dest, machine.budget)
    if active.any():
        cells.set(places or None, rearranged(lambda x: np.asarray(x)[active], vector))
    return None if isinstance(dest, Buffer) else cells.get()


def _every_lane(machine: Machine, shape: Sequence[int]) -> Array:
    machine.budget.allocate(shape)
    return np.ones(shape, bool)


def _trailing_places(buffer: Buffer, start: Sequence[Datum], active: Array) -> tuple[Array, ...]:
    rank = len(start)
    lanes = active.reshape(active.shape[max(active.ndim - rank, 0) :])
    return _places(buffer, start, range(rank - lanes.ndim, rank), lanes)


def load_vector(machine: Machine, buffer: Buffer, start: Sequence[Datum], shape: Sequence[int]) -> Datum:
    active = _every_lane(machine, shape)
    return _read(machine, buffer, _trailing_places(buffer, start, active), active, buffer.data.dtype.type(0))


def store_vector(machine: Machine, vector: Datum, buffer: Buffer, start: Sequence[Datum]) -> None:
    active = _every_lane(machine, vector.shape)
    _write(machine, vector, buffer, _trailing_places(buffer, start, active), active)


@computes("vector.load")
def _load(op: Operation, machine: Machine) -> Kernel:
    shape = op.result.type_as(VectorType).shape
    return lambda buffer, *start: load_vector(machine, buffer, start, shape)


@computes("vector.store")
def _store(op: Operation, machine: Machine) -> Kernel:
    return lambda vector, buffer, *start: store_vector(machine, vector, buffer, start)


@computes("vector.maskedload")
def _masked_load(op: Operation, machine: Machine) -> Kernel:
    def load(buffer: Buffer, *operands: Datum) -> Datum:
        *start, mask, otherwise = operands
        active = _every_lane(machine, mask.shape) & (defined(mask) != 0)
        return _read(machine, buffer, _trailing_places(buffer, start, active), active, otherwise)

    return load


@computes("vector.maskedstore")
def _masked_store(op: Operation, machine: Machine) -> Kernel:
    def store(buffer: Buffer, *operands: Datum) -> None:
        *start, mask, vector = operands
        active = _every_lane(machine, mask.shape) & (defined(mask) != 0)
        _write(machine, vector, buffer, _trailing_places(buffer, start, active), active)

    return store


# Transfers. Their lanes, like their masks, are in the source's order of dimensions, and have no broadcast ones.


def _transfer_dims(op: Transfer) -> list[int | None]:
    """For each dimension of the vector, that of the source, or None where it is broadcast."""
    return [result.position if isinstance(result, Dim) else None for result in op.permutation_map.results]


def _transfer_reader(
    op: Transfer, machine: Machine, shape: Sequence[int]
) -> Callable[[Frame], tuple[tuple[Array, ...], Array]]:
    """Gives the places and the active lanes. A lane past the end is inactive, unless `in_bounds` rules it out."""
    described = zip(_transfer_dims(op), shape, op.in_bounds, strict=True)
    moving = sorted([(dim, size, in_bounds) for dim, size, in_bounds in described if dim is not None])
    dims, sizes = [dim for dim, _, _ in moving], [size for _, size, _ in moving]
    base, read_start, mask = op.base, indices_reader(op.indices), op.mask or enclosing_mask(op)

    def read(frame: Frame) -> tuple[tuple[Array, ...], Array]:
        source, start, active = frame[base], read_start(frame), _every_lane(machine, sizes)
        if mask is not None:
            active &= defined(frame[mask]).reshape(sizes) != 0
        for axis, (dim, _, in_bounds) in enumerate(moving):
            if not in_bounds:
                np.moveaxis(active, axis, 0)[max(source.shape[dim] - start[dim], 0) :] = False
        return _places(source, start, dims, active), active

    return read


@runs("vector.transfer_read")
def _transfer_read(op: TransferRead, machine: Machine) -> Step:
    shape, dims = op.result.type_as(VectorType).shape, _transfer_dims(op)
    access, base, padding = _transfer_reader(op, machine, shape), op.base, op.padding
    in_source_order = sorted([dim for dim in dims if dim is not None])
    order = [in_source_order.index(dim) for dim in dims if dim is not None]
    spread = (*[None if dim is None else slice(None) for dim in dims], ...)

    def read(frame: Frame) -> Datum:
        lanes = _read(machine, frame[base], *access(frame), frame[padding])
        return splat(rearranged(lambda x: x.transpose(order)[spread], lanes), shape)

    return read


@runs("vector.transfer_write")
def _transfer_write(op: Transfer, machine: Machine) -> Step:
    vector, base = op.operands[0], op.base
    access = _transfer_reader(op, machine, vector.type_as(VectorType).shape)
    order = np.argsort([dim for dim in _transfer_dims(op) if dim is not None]).tolist()
    return lambda frame: _write(
        machine, rearranged(lambda x: x.transpose(order), frame[vector]), frame[base], *access(frame)
    )
