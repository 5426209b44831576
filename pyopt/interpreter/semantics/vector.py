"""The ops of the vector dialect that move elements about, make masks, and print."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence

import numpy as np

from pyopt.dialects.vector.views import Transfer
from pyopt.interpreter.budget import ELEMENTS_PER_STEP
from pyopt.interpreter.errors import CannotRun
from pyopt.interpreter.in_place import settler
from pyopt.interpreter.machine import Frame, Kernel, Machine, Step
from pyopt.interpreter.numbers import Array, numbers_of, truth
from pyopt.interpreter.semantics.table import computes, indices_reader, integer_list, runs
from pyopt.interpreter.semantics.tensor import part_of, updated
from pyopt.interpreter.values import (
    Datum,
    computed,
    data_of,
    never_written,
    partial,
    rearranged,
    selected,
    splat,
    undefined_in,
)
from pyopt.ir.attributes import StringAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import join_indices
from pyopt.ir.types import VectorType


def shape_of(value: Value) -> tuple[int, ...]:
    return value.type.shape if isinstance(value.type, VectorType) else ()


# Moving elements


def _moves(name: str) -> Callable[[Callable[[Operation], Callable[..., Array]]], None]:
    """Enter a function `(op) -> move`, for an op whose result holds elements of its operands."""

    def enter(make_move: Callable[[Operation], Callable[..., Array]]) -> None:
        @computes(name)
        def compile_(op: Operation, machine: Machine) -> Kernel:
            move, shape = make_move(op), shape_of(op.result)

            is_large = math.prod(shape) > ELEMENTS_PER_STEP

            def kernel(*operands: Datum) -> Datum:
                if is_large:
                    machine.budget.allocate(shape)
                return rearranged(move, *operands)

            return kernel

    return enter


_moves("vector.shape_cast")(lambda op: operator.methodcaller("reshape", shape_of(op.result)))
_moves("vector.transpose")(lambda op: operator.methodcaller("transpose", integer_list(op, "permutation")))
_moves("vector.interleave")(lambda op: lambda a, b: np.stack([a, b], axis=-1).reshape(shape_of(op.result)))


@_moves("vector.extract_strided_slice")
def _extract_strided_slice(op: Operation) -> Callable[..., Array]:
    pairs = zip(integer_list(op, "offsets"), integer_list(op, "sizes"), strict=True)
    box = tuple([slice(offset, offset + size) for offset, size in pairs])
    return lambda x: x[box]


@computes("vector.broadcast")
def _broadcast(op: Operation, machine: Machine) -> Kernel:
    shape = shape_of(op.result)
    if math.prod(shape) > ELEMENTS_PER_STEP:
        return lambda value: splat(value, shape)

    def fill(x: Array) -> Array:
        """For a small vector, this is faster than a view that repeats elements."""
        filled = np.empty(shape, x.dtype)
        filled[...] = x
        return filled

    return lambda value: rearranged(fill, value)


@computes("vector.bitcast")
def _bitcast(op: Operation, machine: Machine) -> Kernel:
    """Each row is read as one little-endian string of bits."""
    source, target, shape = numbers_of(op.operands[0].type), numbers_of(op.result.type), shape_of(op.result)
    source_places, target_places = np.arange(source.width, dtype=np.uint64), np.arange(target.width, dtype=np.uint64)

    def bitcast(value: Datum) -> Datum:
        machine.budget.allocate([*shape, target.width])
        bits = source.to_bits(data_of(value)).astype(np.uint64)[..., None] >> source_places & np.uint64(1)
        patterns = (bits.reshape(*shape, target.width) << target_places).sum(axis=-1, dtype=np.uint64)
        undefined = np.repeat(undefined_in(value), source.width).reshape(*shape, target.width).any(axis=-1)
        return partial(target.from_bits(patterns), undefined)

    return bitcast


@computes("vector.deinterleave", gives_sequence=True)
def _deinterleave(op: Operation, machine: Machine) -> Kernel:
    return lambda value: [rearranged(lambda x: x[..., ::2], value), rearranged(lambda x: x[..., 1::2], value)]


@computes("vector.to_elements", gives_sequence=True)
def _to_elements(op: Operation, machine: Machine) -> Kernel:
    def to_elements(value: Datum) -> list[Datum]:
        machine.budget.spend(len(op.results))
        return [part_of(value, position) for position in np.ndindex(value.shape)]

    return to_elements


@computes("vector.shuffle")
def _shuffle(op: Operation, machine: Machine) -> Kernel:
    picks, shape = np.array(integer_list(op, "mask")), shape_of(op.result)
    poison = partial(np.int8(0), (picks < 0).reshape(-1, *[1] * (len(shape) - 1)))

    def shuffle(first: Datum, second: Datum) -> Datum:
        machine.budget.allocate([len(picks) + sum(first.shape[:1] + second.shape[:1]), *shape[1:]])
        picked = rearranged(lambda *x: np.concatenate(np.atleast_1d(*x))[picks], first, second)
        return computed(lambda x, _: x, picked, poison)

    return shuffle


@computes("vector.insert_strided_slice")
def _insert_strided_slice(op: Operation, machine: Machine) -> Kernel:
    offsets, sizes = integer_list(op, "offsets"), shape_of(op.operands[0])
    padded = [1] * (len(offsets) - len(sizes)) + list(sizes)
    box = tuple([slice(offset, offset + size) for offset, size in zip(offsets, padded, strict=True)])
    return lambda part, dest: updated(machine, dest, box, part)


def _at_position(op: Operation, vector: Value, access: Callable[[Frame, tuple[int, ...]], Datum]) -> Step:
    """A position out of bounds makes the whole result poison."""
    dynamic = op.operands[1 if op.name == "vector.extract" else 2 :]
    read, shape = indices_reader(join_indices(integer_list(op, "static_position"), dynamic)), shape_of(vector)
    poison = never_written(shape_of(op.result), numbers_of(vector.type).dtype)

    def step(frame: Frame) -> Datum:
        position = tuple(read(frame))
        in_bounds = min(position, default=0) >= 0 and all(map(operator.lt, position, shape))
        return access(frame, position) if in_bounds else poison

    return step


@runs("vector.extract")
def _extract(op: Operation, machine: Machine) -> Step:
    vector = op.operands[0]
    return _at_position(op, vector, lambda frame, position: part_of(frame[vector], position))


@runs("vector.insert")
def _insert(op: Operation, machine: Machine) -> Step:
    part, vector = op.operands[:2]
    return _at_position(op, vector, lambda frame, position: updated(machine, frame[vector], position, frame[part]))


# Masks


@computes("vector.step")
def _step(op: Operation, machine: Machine) -> Kernel:
    machine.budget.allocate(shape_of(op.result))
    lanes = np.arange(shape_of(op.result)[0], dtype=np.int64)
    return lambda: lanes


@computes("vector.create_mask", "vector.constant_mask")
def _make_mask(op: Operation, machine: Machine) -> Kernel:
    shape, static = shape_of(op.result), integer_list(op, "mask_dim_sizes")

    def make(*sizes: Datum) -> Datum:
        machine.budget.allocate(shape)
        mask = np.zeros(shape or 1, bool)
        mask[tuple([slice(max(int(size), 0)) for size in sizes or static])] = True
        return truth(mask.reshape(shape))

    return make


def enclosing_mask(op: Operation) -> Value | None:
    parent = op.parent_op
    return parent.operands[0] if parent is not None and parent.name == "vector.mask" else None


def _is_in_order(dims: Sequence[int] | None) -> bool:
    return dims is not None and list(dims) == sorted(dims)


@runs("vector.mask", gives_sequence=True)
def _mask(op: Operation, machine: Machine) -> Step:
    """The op inside applies the mask itself. It finds the mask through `enclosing_mask`."""
    body, passthru = machine.region(op.regions[0]), op.optional_operand("passthru")
    if passthru is None:
        as_results = settler(op.results)
        return lambda frame: as_results(body(frame, ()))
    mask, masked = op.operands[0], op.regions[0].entry.terminator.previous
    if isinstance(masked, Transfer) and not _is_in_order(masked.permutation_map.selected_dims()):
        raise CannotRun("has a pass-through value for a permuted read, which the interpreter does not support")
    return lambda frame: [selected(frame[mask], body(frame, ())[0], frame[passthru])]


# Printing


@computes("vector.print")
def _print(op: Operation, machine: Machine) -> Kernel:
    literal = op.properties.get("stringLiteral")

    def record(*values: Datum) -> None:
        if values:
            machine.budget.allocate(values[0].shape)
            machine.printed.append((op.operands[0].type, values[0]))
        elif isinstance(literal, StringAttr):
            machine.printed.append(str(literal))

    return record
