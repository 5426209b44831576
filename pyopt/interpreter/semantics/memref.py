"""The memref dialect, except its DMA ops. `dim` and `rank` are entered with tensor's."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Sequence

import numpy as np

from pyopt.dialects.atomic_kinds import ATOMIC_KINDS
from pyopt.dialects.memref.layout import strides_and_offset
from pyopt.dialects.memref.views import Global, ReinterpretCast, SubView
from pyopt.dialects.shaped.reshapes import Expansion, Regrouping, collapsed_shape
from pyopt.interpreter.budget import STEPS_PER_ARRAY_OP
from pyopt.interpreter.errors import Abort, CannotRun, SizeMismatch, Trap
from pyopt.interpreter.machine import Frame, Kernel, Machine, Step
from pyopt.interpreter.memory import Buffer, Cells, row_major_strides
from pyopt.interpreter.numbers import integers_of, numbers_of
from pyopt.interpreter.semantics.arithmetic import BINARY
from pyopt.interpreter.semantics.table import computes, indices_reader, runs, values_reader
from pyopt.interpreter.semantics.tensor import (
    conforming,
    expanded_shape_reader,
    kept_dims,
    shape_reader,
    slice_reader,
)
from pyopt.interpreter.values import Datum, Partial, checked_box, checked_position, computed, defined, require_shape
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import IntegerAttr, SymbolRefAttr
from pyopt.ir.core import Operation
from pyopt.ir.types import DYNAMIC, INDEX, MemRefType


def arith_name(kind: str) -> str:
    """What arith calls the operation of an atomic update, or of a reduction of affine.parallel."""
    return f"{kind}i" if kind in ("maxs", "maxu", "mins", "minu") else kind


# Lifetimes


@runs("memref.alloc", "memref.alloca")
def _alloc(op: Operation, machine: Machine) -> Step:
    type_, is_on_heap = op.result.type_as(MemRefType), op.name == "memref.alloc"
    shape = shape_reader(type_, op.operands)

    def alloc(frame: Frame) -> Buffer:
        buffer = Buffer.allocate(type_, shape(frame), machine.budget)
        if not is_on_heap:
            buffer.allocation.is_on_heap = False
            machine.stack_allocations.append(buffer.allocation)
        return buffer

    return alloc


@runs("memref.alloca_scope", gives_sequence=True)
def _alloca_scope(op: Operation, machine: Machine) -> Step:
    body = machine.region(op.regions[0])

    def run(frame: Frame) -> Sequence[Datum]:
        with machine.allocation_scope():
            return body(frame, ())

    return run


@computes("memref.dealloc")
def _dealloc(op: Operation, machine: Machine) -> Kernel:
    return Buffer.free


@runs("memref.realloc")
def _realloc(op: Operation, machine: Machine) -> Step:
    type_ = op.result.type_as(MemRefType)
    shape = shape_reader(type_, op.operands[1:])

    def realloc(frame: Frame) -> Buffer:
        old, new = frame[op.operands[0]], Buffer.allocate(type_, shape(frame), machine.budget)
        old.free()
        common = slice(min(old.shape[0], new.shape[0]))
        new.set(common, old.get(common))
        return new

    return realloc


@computes("memref.get_global")
def _get_global(op: Operation, machine: Machine) -> Kernel:
    definition = machine.symbols.require(op, op.property_as("name", SymbolRefAttr))
    assert isinstance(definition, Global)
    return lambda: machine.global_buffer(definition)


# Reading and writing


def _position(buffer: Buffer, indices: Sequence[Datum]) -> tuple[int, ...]:
    """A faster `checked_position` for single indices, since every load and store of a scalar loop calls it."""
    position, shape = tuple(map(int, indices)), buffer.data.shape
    if position and (min(position) < 0 or not all(map(operator.lt, position, shape))):
        checked_position(position, shape)
    return position


def load(buffer: Buffer, *indices: Datum) -> Datum:
    position = _position(buffer.readable(), indices)
    return Partial(buffer.data[position], np.True_) if buffer.undefined[position] else buffer.data[position]


def store(value: Datum, buffer: Buffer, *indices: Datum) -> None:
    buffer.set(_position(buffer.writable(), indices), value)


def copy_into(machine: Machine, value: Datum, target: Buffer) -> None:
    require_shape("the source", value.shape, target.shape)
    machine.budget.allocate(value.shape)
    target.writable().set(..., value)


@computes("memref.load", lanewise=True)
def _load(op: Operation, machine: Machine) -> Kernel:
    if op.parent is not None and op.parent.terminator.name in ("linalg.yield", "tensor.yield"):
        return lambda buffer, *indices: buffer.readable().get(checked_position(indices, buffer.shape))
    return load


computes("memref.store")(lambda op, machine: store)
computes("memref.prefetch", "affine.prefetch")(lambda op, machine: lambda *operands: None)


@computes("memref.copy")
def _copy(op: Operation, machine: Machine) -> Kernel:
    return lambda source, target: copy_into(machine, source.readable().get(), target)


@computes("memref.atomic_rmw")
def _atomic_update(op: Operation, machine: Machine) -> Kernel:
    kind, n = arith_name(ATOMIC_KINDS[op.property_as("kind", IntegerAttr).value]), numbers_of(op.result.type)

    def update(value: Datum, buffer: Buffer, *indices: Datum) -> Datum:
        old = load(buffer, *indices)
        store(value if kind == "assign" else computed(functools.partial(BINARY[kind], n), old, value), buffer, *indices)
        return old

    return update


@runs("memref.generic_atomic_rmw")
def _generic_atomic_update(op: Operation, machine: Machine) -> Step:
    body, place = machine.region(op.regions[0]), values_reader(op.operands)

    def update(frame: Frame) -> Datum:
        old = load(*place(frame))
        store(body(frame, [old])[0], *place(frame))
        return old

    return update


# Views


@computes("memref.cast", "memref.memory_space_cast", "memref.assume_alignment")
def _cast(op: Operation, machine: Machine) -> Kernel:
    type_ = op.result.type
    layout = strides_and_offset(type_) if isinstance(type_, MemRefType) else None

    def cast(buffer: Buffer) -> Buffer:
        conforming(buffer, type_)
        if layout is not None:
            # The strides of an empty view, and that of a dimension of size 1, are never used.
            described = zip(buffer.shape, buffer.strides, layout[0], strict=True)
            pairs = [pair for size, *pair in described if size > 1 and buffer.data.size]
            if any(declared not in (actual, DYNAMIC) for actual, declared in [*pairs, (buffer.offset, layout[1])]):
                raise Trap(f"casts a view with strides {list(buffer.strides)} and offset {buffer.offset} to {type_}")
        return buffer

    return cast


@computes("memref.distinct_objects", gives_sequence=True)
def _distinct_objects(op: Operation, machine: Machine) -> Kernel:
    def promise(*buffers: Buffer) -> Sequence[Buffer]:
        for number, buffer in enumerate(buffers):
            if any(np.shares_memory(buffer.data, other.data) for other in buffers[:number]):
                raise Abort("is given buffers that overlap")
        return buffers

    return promise


@runs("memref.subview")
def _subview(op: SubView, machine: Machine) -> Step:
    source, read, kept = op.operands[0], slice_reader(op), kept_dims(op)

    def subview(frame: Frame) -> Datum:
        buffer, (offsets, sizes, steps) = frame[source], read(frame)
        checked_box(buffer.shape, offsets, sizes, steps)
        machine.budget.spend(STEPS_PER_ARRAY_OP)
        offset = buffer.offset + sum([at * stride for at, stride in zip(offsets, buffer.strides, strict=True)])
        return buffer.view(offset, [sizes[dim] for dim in kept], [steps[dim] * buffer.strides[dim] for dim in kept])

    return subview


@runs("memref.reinterpret_cast")
def _reinterpret_cast(op: ReinterpretCast, machine: Machine) -> Step:
    source, readers = op.viewed, [indices_reader(indices) for indices in ([op.offset], op.sizes, op.strides)]

    def reinterpret(frame: Frame) -> Datum:
        [offset], sizes, strides = [read(frame) for read in readers]
        return frame[source].view(offset, sizes, strides)

    return reinterpret


@computes("memref.extract_strided_metadata", gives_sequence=True)
def _strided_metadata(op: Operation, machine: Machine) -> Kernel:
    def metadata(buffer: Buffer) -> Sequence[Datum]:
        base = buffer.view(0, (), ()) if buffer.base.data.size else buffer
        return [base, *map(integers_of(INDEX).of, (buffer.offset, *buffer.shape, *buffer.strides))]

    return metadata


@computes("memref.extract_aligned_pointer_as_index")
def _aligned_pointer(op: Operation, machine: Machine) -> Kernel:
    return lambda buffer: np.int64(machine.address_of(buffer))


@computes("memref.transpose")
def _transpose(op: Operation, machine: Machine) -> Kernel:
    order = op.property_as("permutation", AffineMap)
    return lambda buffer: buffer.view(buffer.offset, order.evaluate(buffer.shape), order.evaluate(buffer.strides))


@runs("memref.expand_shape")
def _expand_shape(op: Expansion, machine: Machine) -> Step:
    source, read_shape, groups = op.operands[0], expanded_shape_reader(op), op.reassociation

    def expand(frame: Frame) -> Datum:
        buffer, shape = frame[source], read_shape(frame)
        strides = [
            stride * inner
            for stride, group in zip(buffer.strides, groups, strict=True)
            for inner in row_major_strides([shape[dim] for dim in group])
        ]
        return buffer.view(buffer.offset, shape, strides or [1] * len(shape))

    return expand


def _merged_stride(buffer: Buffer, dims: Sequence[int]) -> int:
    """The stride of one dimension that runs through all of `dims`."""
    moving = [dim for dim in dims if buffer.shape[dim] != 1] or list(dims)[-1:]
    stride = buffer.strides[moving[-1]] if moving else 1
    contiguous = [stride * inner for inner in row_major_strides([buffer.shape[dim] for dim in moving])]
    if buffer.data.size and [buffer.strides[dim] for dim in moving] != contiguous:
        raise Trap("merges dimensions that are not contiguous")
    return stride


@computes("memref.collapse_shape")
def _collapse_shape(op: Regrouping, machine: Machine) -> Kernel:
    groups = op.reassociation
    return lambda buffer: buffer.view(
        buffer.offset, collapsed_shape(buffer.shape, groups), [_merged_stride(buffer, group) for group in groups]
    )


@computes("memref.reshape")
def _reshape(op: Operation, machine: Machine) -> Kernel:
    def reshape(buffer: Buffer, sizes: Buffer) -> Datum:
        shape = defined(sizes.readable().get()).tolist()
        if math.prod(shape) != buffer.data.size:
            raise SizeMismatch("the number of elements", buffer.data.size, math.prod(shape))
        return conforming(buffer.view(buffer.offset, shape, row_major_strides(shape)), op.result.type)

    return reshape


@runs("memref.view")
def _view_bytes(op: Operation, machine: Machine) -> Step:
    source, shift, *sizes = op.operands
    read_shape, n = shape_reader(op.result.type, sizes), numbers_of(op.result.type)
    if not n.is_native or n.width > 64:
        raise CannotRun(f"views bytes as {n.type}, which the interpreter does not support")

    def view(frame: Frame) -> Buffer:
        buffer, shape = frame[source], read_shape(frame)
        box = checked_box(buffer.shape, [int(frame[shift])], [math.prod(shape) * n.dtype.itemsize], [1])
        start = buffer.base_bytes + buffer.offset + int(frame[shift])
        # An element is undefined if one of its bytes is, so their flags are read as one number too.
        base = Cells(buffer.data[box].view(n.dtype), buffer.undefined[box].view(f"u{n.dtype.itemsize}"))
        return Buffer(buffer.allocation, base, 0, shape, row_major_strides(shape), start)

    return view
