"""The tensor dialect, and the questions about shape that memrefs answer in the same way."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pyopt.dialects.memref.views import SubView
from pyopt.dialects.shaped.reshapes import Expansion, Regrouping, collapsed_shape
from pyopt.dialects.tensor.views import Pad, TensorSlice
from pyopt.interpreter.errors import SizeMismatch, Trap
from pyopt.interpreter.in_place import stays_writable
from pyopt.interpreter.machine import Frame, Kernel, Machine, Step
from pyopt.interpreter.memory import Buffer, Cells
from pyopt.interpreter.numbers import numbers_of
from pyopt.interpreter.semantics.table import computes, indices_reader, runs
from pyopt.interpreter.values import (
    Datum,
    Partial,
    checked_box,
    checked_position,
    data_of,
    defined,
    never_written,
    partial,
    rearranged,
    require_shape,
    splat,
    without_repeats,
)
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.interfaces import Slice, join_indices
from pyopt.ir.types import DYNAMIC, ShapedType, Type


def shape_reader(type_: Type, dynamic_sizes: Sequence[Value]) -> Callable[[Frame], list[int]]:
    assert isinstance(type_, ShapedType)
    return indices_reader(join_indices(type_.shape, dynamic_sizes))


def conforming(value: Datum, type_: Type) -> Datum:
    """`value`, whose shape must be one that the type allows."""
    if isinstance(type_, ShapedType):
        require_shape(f"the value that becomes a {type_}", value.shape, type_.shape)
    return value


def reshaped(machine: Machine, value: Datum, shape: Sequence[int]) -> Datum:
    count = math.prod(value.shape)
    if math.prod(shape) != count:
        raise SizeMismatch("the number of elements", count, math.prod(shape))
    stored = without_repeats(data_of(value))
    machine.budget.allocate(stored.shape if stored.size == 1 else shape)
    return rearranged(lambda x: x.reshape(shape), value)


# Shapes


@computes("tensor.dim", "memref.dim")
def _dim(op: Operation, machine: Machine) -> Kernel:
    def dim(value: Datum, index: Datum) -> Datum:
        if not 0 <= int(index) < len(value.shape):
            raise Trap(f"asks for dimension {index} of a value of rank {len(value.shape)}")
        return np.int64(value.shape[index])

    return dim


@computes("tensor.rank", "memref.rank")
def _rank(op: Operation, machine: Machine) -> Kernel:
    return lambda value: np.int64(len(value.shape))


@computes("tensor.cast")
def _cast(op: Operation, machine: Machine) -> Kernel:
    return lambda value: conforming(value, op.result.type)


@computes("tensor.reshape")
def _reshape(op: Operation, machine: Machine) -> Kernel:
    return lambda value, shape: conforming(reshaped(machine, value, defined(shape).tolist()), op.result.type)


def expanded_shape_reader(op: Expansion) -> Callable[[Frame], list[int]]:
    read, groups = indices_reader(op.output_shape), op.reassociation

    def checked(frame: Frame) -> list[int]:
        shape = read(frame)
        require_shape("the source", frame[op.operands[0]].shape, collapsed_shape(shape, groups))
        return shape

    return checked


@computes("tensor.collapse_shape")
def _collapse_shape(op: Regrouping, machine: Machine) -> Kernel:
    groups = op.reassociation
    return lambda value: reshaped(machine, value, collapsed_shape(value.shape, groups))


@runs("tensor.expand_shape")
def _expand_shape(op: Expansion, machine: Machine) -> Step:
    source, shape = op.operands[0], expanded_shape_reader(op)
    return lambda frame: reshaped(machine, frame[source], shape(frame))


# Making tensors


@runs("tensor.empty")
def _empty(op: Operation, machine: Machine) -> Step:
    shape, dtype = shape_reader(op.result.type, op.operands), numbers_of(op.result.type).dtype
    return lambda frame: never_written(shape(frame), dtype)


@runs("tensor.splat")
def _splat(op: Operation, machine: Machine) -> Step:
    scalar, shape = op.operands[0], shape_reader(op.result.type, op.operands[1:])
    return lambda frame: splat(frame[scalar], shape(frame))


@computes("tensor.from_elements", "vector.from_elements")
def _from_elements(op: Operation, machine: Machine) -> Kernel:
    shape, dtype = op.result.type_as(ShapedType).shape, numbers_of(op.result.type).dtype
    return lambda *elements: rearranged(lambda *x: np.array(x, None if x else dtype).reshape(shape), *elements)


def _filler(body: Block, machine: Machine) -> Callable[[Frame, Cells, Any], None]:
    """Sets the cells that a mask marks to what `body` yields for their indices."""
    run, at_once = machine.block(body), machine.is_lanewise(body)
    ignores_indices = not any(argument.uses for argument in body.arguments)

    def fill(frame: Frame, cells: Cells, mask: Any) -> None:
        if not mask.any():
            return
        if at_once and ignores_indices:
            cells.set(mask, run(frame, [None] * len(body.arguments))[0])
        elif at_once:
            for _ in [*body.arguments, *body]:
                machine.budget.allocate(cells.shape)
            cells.set(mask, run(frame, np.nonzero(mask))[0])
        else:
            for position in np.argwhere(mask):
                cells.set(tuple(position), run(frame, list(position))[0])

    return fill


@runs("tensor.generate")
def _generate(op: Operation, machine: Machine) -> Step:
    shape, fill = shape_reader(op.result.type, op.operands), _filler(op.regions[0].entry, machine)
    dtype = numbers_of(op.result.type).dtype

    def generate(frame: Frame) -> Datum:
        cells = Cells.copy_of(never_written(shape(frame), dtype), machine.budget)
        fill(frame, cells, np.ones(cells.shape, bool))
        return cells.get()

    return generate


@runs("tensor.pad")
def _pad(op: Pad, machine: Machine) -> Step:
    lows, highs, fill = indices_reader(op.low), indices_reader(op.high), _filler(op.body, machine)
    source, dtype = op.operands[0], numbers_of(op.result.type).dtype

    def pad(frame: Frame) -> Datum:
        value, low = frame[source], lows(frame)
        shape = [sum(parts) for parts in zip(low, value.shape, highs(frame), strict=True)]
        cells = Cells.copy_of(never_written(shape, dtype), machine.budget)
        inside = checked_box(shape, low, value.shape, [1] * len(shape))
        cells.set(inside, value)
        border = np.ones(shape, bool)
        border[inside] = False
        fill(frame, cells, border)
        return conforming(cells.get(), op.result.type)

    return pad


@computes("tensor.concat")
def _concat(op: Operation, machine: Machine) -> Kernel:
    axis = op.property_as("dim", IntegerAttr).value

    def concat(*parts: Datum) -> Datum:
        shape = [DYNAMIC if dim == axis else size for dim, size in enumerate(parts[0].shape)]
        for part in parts:
            require_shape("an operand", part.shape, shape)
        shape[axis] = sum([part.shape[axis] for part in parts])
        machine.budget.allocate(shape)
        return conforming(rearranged(lambda *x: np.concatenate(x, axis), *parts), op.result.type)

    return concat


# Elements and slices


def part_of(source: Datum, index: Any) -> Datum:
    """What a tensor or a buffer holds at `index` now. Later writes to the source do not show in it."""
    if isinstance(source, Cells):
        return (source.readable() if type(source) is Buffer else source).get_copy(index)
    return partial(source.data[index], source.undefined[index]) if type(source) is Partial else source[index]


@computes("tensor.extract", lanewise=True)
def _extract(op: Operation, machine: Machine) -> Kernel:
    return lambda value, *indices: part_of(value, checked_position(indices, value.shape))


def updated(machine: Machine, value: Datum, index: Any, part: Datum) -> Datum:
    """A copy of `value` with `part` at `index`."""
    cells = Cells.copy_of(value, machine.budget)
    cells.set(index, part)
    return cells.get()


def updater(op: Operation, machine: Machine) -> Callable[[Datum, Any, Datum], Datum]:
    """Like `updated` for the result of `op`, but it writes in place to a buffer, and to a tensor where it may."""
    keeps_cells = bool(op.results) and stays_writable(op.result)

    def update(dest: Datum, index: Any, part: Datum) -> Datum:
        if type(dest) is Buffer:
            return dest.writable().set(index, part)
        cells = dest if type(dest) is Cells else Cells.copy_of(dest, machine.budget)
        cells.set(index, part)
        return cells if keeps_cells else cells.get()

    return update


@computes("tensor.insert")
def _insert(op: Operation, machine: Machine) -> Kernel:
    update = updater(op, machine)
    return lambda scalar, value, *indices: update(value, checked_position(indices, value.shape), scalar)


def kept_dims(op: TensorSlice | SubView) -> list[int]:
    dropped = op.dropped_dims
    return [dim for dim in range(len(op.sizes)) if dim not in dropped]


def slice_reader(op: Slice) -> Callable[[Frame], tuple[list[int], list[int], list[int]]]:
    offsets, sizes, strides = map(indices_reader, (op.offsets, op.sizes, op.strides))
    return lambda frame: (offsets(frame), sizes(frame), strides(frame))


@runs("tensor.extract_slice")
def _extract_slice(op: TensorSlice, machine: Machine) -> Step:
    source, read, kept = op.operands[0], slice_reader(op), kept_dims(op)

    def extract(frame: Frame) -> Datum:
        value, (offsets, sizes, strides) = frame[source], read(frame)
        box, shape = checked_box(value.shape, offsets, sizes, strides), [sizes[dim] for dim in kept]
        machine.budget.allocate(shape if isinstance(value, Cells) else ())
        return rearranged(lambda x: x.reshape(shape), part_of(value, box))

    return extract


def inserted_tile(op: TensorSlice) -> Callable[[Frame], tuple[Any, Datum]]:
    """For `insert_slice` and `parallel_insert_slice`: where the source goes, and the source reshaped to fit there."""
    source, dest = op.operands[:2]
    read, kept = slice_reader(op), kept_dims(op)

    def tile_of(frame: Frame) -> tuple[Any, Datum]:
        tile, (offsets, sizes, strides) = frame[source], read(frame)
        box = checked_box(frame[dest].shape, offsets, sizes, strides)
        require_shape("the source", tile.shape, [sizes[dim] for dim in kept])
        return box, rearranged(lambda x: x.reshape(sizes), tile)

    return tile_of


@runs("tensor.insert_slice")
def _insert_slice(op: TensorSlice, machine: Machine) -> Step:
    dest, tile_of = op.operands[1], inserted_tile(op)
    update = updater(op, machine)

    def insert(frame: Frame) -> Datum:
        box, tile = tile_of(frame)
        machine.budget.allocate(tile.shape)
        return update(frame[dest], box, tile)

    return insert
