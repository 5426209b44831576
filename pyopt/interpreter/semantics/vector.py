"""The ops of the vector dialect that work on values alone."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from pyopt.interpreter.errors import CannotRun
from pyopt.interpreter.numbers import Array, Floats, Numbers, numbers_of, truth
from pyopt.interpreter.semantics.arithmetic import BINARY
from pyopt.interpreter.semantics.iteration_space import along_loops
from pyopt.interpreter.semantics.math import fused_multiply_add
from pyopt.interpreter.semantics.reduction import fold, identity
from pyopt.interpreter.semantics.table import (
    Frame,
    Kernel,
    Step,
    computes,
    enum_case,
    indices_reader,
    integer_list,
    runs,
)
from pyopt.interpreter.semantics.tensor import updated
from pyopt.interpreter.values import Datum, computed, never_written, partial, rearranged, selected, splat
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, StringAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import join_indices
from pyopt.ir.types import VectorType

if TYPE_CHECKING:
    from pyopt.interpreter.machine import Machine


def _shape(value: Value) -> tuple[int, ...]:
    return value.type.shape if isinstance(value.type, VectorType) else ()


# Moving elements


def _moves(name: str) -> Callable[[Callable[[Operation], Callable[..., Array]]], None]:
    """Enter a function `(op) -> move`, for an op whose result holds elements of its operands."""

    def enter(make_move: Callable[[Operation], Callable[..., Array]]) -> None:
        @computes(name)
        def compile_(op: Operation, machine: Machine) -> Kernel:
            move, shape = make_move(op), _shape(op.result)

            def kernel(*operands: Datum) -> Datum:
                machine.budget.allocate(shape)
                return rearranged(move, *operands)

            return kernel

    return enter


_moves("vector.shape_cast")(lambda op: lambda x: x.reshape(_shape(op.result)))
_moves("vector.transpose")(lambda op: lambda x: x.transpose(integer_list(op, "permutation")))
_moves("vector.interleave")(lambda op: lambda a, b: np.stack([a, b], axis=-1).reshape(_shape(op.result)))


@_moves("vector.extract_strided_slice")
def _extract_strided_slice(op: Operation) -> Callable[..., Array]:
    pairs = zip(integer_list(op, "offsets"), integer_list(op, "sizes"), strict=True)
    box = tuple([slice(offset, offset + size) for offset, size in pairs])
    return lambda x: x[box]


@computes("vector.broadcast")
def _broadcast(op: Operation, machine: Machine) -> Kernel:
    shape = _shape(op.result)
    return lambda value: splat(value, shape)


@computes("vector.deinterleave", gives_sequence=True)
def _deinterleave(op: Operation, machine: Machine) -> Kernel:
    return lambda value: [rearranged(lambda x: x[..., ::2], value), rearranged(lambda x: x[..., 1::2], value)]


@computes("vector.to_elements", gives_sequence=True)
def _to_elements(op: Operation, machine: Machine) -> Kernel:
    return lambda value: [_part(value, position) for position in np.ndindex(value.shape)]


@computes("vector.shuffle")
def _shuffle(op: Operation, machine: Machine) -> Kernel:
    picks, shape = np.array(integer_list(op, "mask")), _shape(op.result)
    poison = partial(np.int8(0), (picks < 0).reshape(-1, *[1] * (len(shape) - 1)))

    def shuffle(first: Datum, second: Datum) -> Datum:
        machine.budget.allocate([len(picks) + sum(first.shape[:1] + second.shape[:1]), *shape[1:]])
        picked = rearranged(lambda *x: np.concatenate(np.atleast_1d(*x))[picks], first, second)
        return computed(lambda x, _: x, picked, poison)

    return shuffle


@computes("vector.insert_strided_slice")
def _insert_strided_slice(op: Operation, machine: Machine) -> Kernel:
    offsets, sizes = integer_list(op, "offsets"), _shape(op.operands[0])
    padded = [1] * (len(offsets) - len(sizes)) + list(sizes)
    box = tuple([slice(offset, offset + size) for offset, size in zip(offsets, padded, strict=True)])
    return lambda part, dest: updated(machine, dest, box, part)


def _part(value: Datum, position: Sequence[int]) -> Datum:
    return rearranged(lambda x: x[tuple(position)], value)


def _at_position(op: Operation, vector: Value, access: Callable[[Frame, tuple[int, ...]], Datum]) -> Step:
    """A position out of bounds makes the whole result poison."""
    dynamic = op.operands[1 if op.name == "vector.extract" else 2 :]
    read, shape = indices_reader(join_indices(integer_list(op, "static_position"), dynamic)), _shape(vector)
    poison = never_written(_shape(op.result), numbers_of(vector.type).dtype)

    def step(frame: Frame) -> Datum:
        position = tuple(read(frame))
        in_bounds = all(0 <= index < size for index, size in zip(position, shape, strict=False))
        return access(frame, position) if in_bounds else poison

    return step


@runs("vector.extract")
def _extract(op: Operation, machine: Machine) -> Step:
    vector = op.operands[0]
    return _at_position(op, vector, lambda frame, position: _part(frame[vector], position))


@runs("vector.insert")
def _insert(op: Operation, machine: Machine) -> Step:
    part, vector = op.operands[:2]
    return _at_position(op, vector, lambda frame, position: updated(machine, frame[vector], position, frame[part]))


# Masks


@computes("vector.step")
def _step(op: Operation, machine: Machine) -> Kernel:
    machine.budget.allocate(_shape(op.result))
    lanes = np.arange(_shape(op.result)[0], dtype=np.int64)
    return lambda: lanes


@computes("vector.create_mask", "vector.constant_mask")
def _make_mask(op: Operation, machine: Machine) -> Kernel:
    shape, static = _shape(op.result), integer_list(op, "mask_dim_sizes")

    def make(*sizes: Datum) -> Datum:
        machine.budget.allocate(shape)
        mask = np.zeros(shape or 1, bool)
        mask[tuple([slice(max(int(size), 0)) for size in sizes or static])] = True
        return truth(mask.reshape(shape))

    return make


def enclosing_mask(op: Operation) -> Value | None:
    parent = op.parent_op
    return parent.operands[0] if parent is not None and parent.name == "vector.mask" else None


_MASKABLE = {
    f"vector.{name}" for name in ("transfer_read", "transfer_write", "reduction", "multi_reduction", "contract")
}


@runs("vector.mask", gives_sequence=True)
def _mask(op: Operation, machine: Machine) -> Step:
    """The op inside applies the mask itself."""
    *masked, _ = op.regions[0].entry
    if len(op.operands) > 1 or any(inner.name not in _MASKABLE for inner in masked):
        raise CannotRun("has a passthru or masks an op that the interpreter cannot mask")
    body = machine.region(op.regions[0])
    return lambda frame: body(frame, ())


# Reductions


def _combiner(op: Operation, n: Numbers) -> str:
    kind = enum_case(op, "kind", "add")
    if kind in ("add", "mul", "and", "or", "xor"):
        return kind + ("f" if isinstance(n, Floats) else "i")
    return kind


def _reducing(op: Operation, machine: Machine, axes: Sequence[int]) -> Callable[[Frame, Datum, Datum], Datum]:
    """Gives a function of the frame, the accumulator (or None) and the terms."""
    n, mask = numbers_of(op.result.type), enclosing_mask(op)
    combiner = _combiner(op, n)
    neutral = identity(combiner, n)

    def reduce(frame: Frame, start: Datum, terms: Datum) -> Datum:
        machine.budget.allocate(terms.shape)
        if mask is not None:
            terms = selected(frame[mask], terms, neutral)
        return fold(machine, combiner, n, neutral if start is None else start, terms, axes)

    return reduce


@runs("vector.reduction", "vector.multi_reduction")
def _reduction(op: Operation, machine: Machine) -> Step:
    vector, start = [*op.operands, None][:2]
    axes = range(len(_shape(op.operands[0]))) if op.name == "vector.reduction" else integer_list(op, "reduction_dims")
    reduce = _reducing(op, machine, sorted(axes))
    return lambda frame: reduce(frame, frame.get(start), frame[vector])


@runs("vector.contract")
def _contract(op: Operation, machine: Machine) -> Step:
    maps = [map_ for map_ in op.property_as("indexing_maps", ArrayAttr).items if isinstance(map_, AffineMap)]
    left_dims, right_dims, kept = [map_.selected_dims() or [] for map_ in maps]
    rank, n = maps[0].dim_count, numbers_of(op.result.type)
    left, right, start = op.operands
    extents = dict(zip(left_dims + right_dims, _shape(left) + _shape(right), strict=True))
    multiply = BINARY["mulf" if isinstance(n, Floats) else "muli"]
    reduce, order = _reducing(op, machine, [dim for dim in range(rank) if dim not in kept]), np.argsort(kept)

    def contract(frame: Frame) -> Datum:
        machine.budget.allocate(list(extents.values()))
        a = rearranged(lambda x: along_loops(x, left_dims, rank), frame[left])
        b = rearranged(lambda x: along_loops(x, right_dims, rank), frame[right])
        terms = computed(lambda x, y: multiply(n, n.fit(x), n.fit(y)), a, b)
        total = reduce(frame, rearranged(lambda x: x.transpose(order), frame[start]), terms)
        return rearranged(lambda x: x.transpose(np.argsort(order)), total)

    return contract


@computes("vector.outerproduct")
def _outer_product(op: Operation, machine: Machine) -> Kernel:
    n, shape = numbers_of(op.result.type), _shape(op.result)
    multiply = functools.partial(BINARY["mulf" if isinstance(n, Floats) else "muli"], n)
    combiner = _combiner(op, n)

    def outer_product(left: Datum, right: Datum, start: Datum = None) -> Datum:
        machine.budget.allocate(shape)
        column = rearranged(lambda x: x[:, None], left) if right.shape else left
        if start is None:
            return computed(multiply, column, right)
        if combiner == "addf":
            return computed(functools.partial(fused_multiply_add, n), column, right, start)
        return computed(functools.partial(BINARY[combiner], n), computed(multiply, column, right), start)

    return outer_product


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
