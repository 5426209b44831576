"""The linalg dialect. Ops with maps and a body run through `structured`, and the Winograd ones in `winograd`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from pyopt.dialects.linalg.views import IndexOp, Pack, Relayout, Softmax
from pyopt.interpreter.errors import SizeMismatch, Trap
from pyopt.interpreter.machine import Frame, Machine, Step
from pyopt.interpreter.memory import Buffer
from pyopt.interpreter.numbers import numbers_of
from pyopt.interpreter.semantics.iteration_space import coordinate
from pyopt.interpreter.semantics.memref import copy_into
from pyopt.interpreter.semantics.reduction import fold, identity
from pyopt.interpreter.semantics.structured import StructuredRunner
from pyopt.interpreter.semantics.table import indices_reader, runs
from pyopt.interpreter.semantics.tensor import updated
from pyopt.interpreter.values import Datum, computed, never_written, rearranged, require_shape, splat
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import Structured


@runs("linalg.generic", gives_sequence=True)
def _structured(op: Structured, machine: Machine) -> Step:
    return StructuredRunner(op, machine).run


@runs("linalg.index", lanewise=True)
def _index(op: IndexOp, machine: Machine) -> Step:
    """The runner keeps the current point, or box of points, in the frame, with the op's body as the key."""
    body, loop = next(around.body for around in op.ancestors() if isinstance(around, Structured)), op.dim

    def index(frame: Frame) -> Datum:
        where = frame[body]
        return coordinate(where, loop) if type(where[loop]) is range else np.int64(where[loop])

    return index


def _into_destination(op: Operation, machine: Machine, compute: Callable[[Frame, Datum, Sequence[int]], Datum]) -> Step:
    """For an op from a source to a whole destination, on tensors or on buffers. `compute` gets the latter's shape."""
    source, dest = op.operands[:2]

    def run(frame: Frame) -> Sequence[Datum]:
        value, target = frame[source], frame[dest]
        machine.budget.allocate(value.shape)
        result = compute(frame, value.readable().get_copy() if isinstance(value, Buffer) else value, target.shape)
        if isinstance(target, Buffer):
            copy_into(machine, result, target)
        return [result for _ in op.results]

    return run


@runs("linalg.softmax", gives_sequence=True)
def _softmax(op: Softmax, machine: Machine) -> Step:
    n, axis = numbers_of(op.operands[0].type), op.dimension

    def softmax(frame: Frame, value: Datum, shape: Sequence[int]) -> Datum:
        require_shape("the input", value.shape, shape)
        rows = [1 if dim == axis else size for dim, size in enumerate(shape)]
        largest = fold(machine, "maxnumf", n, splat(identity("maxnumf", n), rows), value, [axis])
        powers = computed(lambda x, top: n.fit(np.exp(n.fit(x - top), dtype=np.float64)), value, largest)
        total = fold(machine, "addf", n, splat(identity("addf", n), rows), powers, [axis])
        return computed(lambda x, y: n.fit(x / y), powers, total)

    return _into_destination(op, machine, softmax)


class _Packing:
    """How a plain shape and a packed one relate, for one run of a pack or an unpack."""

    def __init__(self, op: Relayout, tiles: Sequence[int], plain: Sequence[int], packed: Sequence[int]) -> None:
        if any(tile <= 0 for tile in tiles):
            raise Trap(f"has the tile size {min(tiles)}, which is not positive")
        rank, tile_of = len(plain), dict(zip(op.inner_dims, tiles, strict=True))
        outer_order = op.outer_permutation
        counts = [-(-size // tile_of.get(dim, 1)) for dim, size in enumerate(plain)]
        if not isinstance(op, Pack):  # An unpack may leave whole tiles out.
            counts = [max(count, packed[outer_order.index(dim)]) for dim, count in enumerate(counts)]
        require_shape("the packed operand", packed, [*[counts[dim] for dim in outer_order], *tiles])
        self.split = [size for dim, count in enumerate(counts) for size in (count, tile_of.get(dim, 1))]
        """The padded shape with each dimension split in two: the number of tiles, and the size of a tile."""
        self.padded = [math.prod(self.split[2 * dim : 2 * dim + 2]) for dim in range(rank)]
        untiled = [dim for dim in range(rank) if dim not in tile_of]
        self.order = [2 * dim for dim in outer_order] + [2 * dim + 1 for dim in [*op.inner_dims, *untiled]]
        """The transposition from `split` to the packed shape. The size-1 tiles of untiled dimensions come last."""
        self.unpadded = tuple([slice(size) for size in plain])


@runs("linalg.pack", gives_sequence=True)
def _pack(op: Pack, machine: Machine) -> Step:
    tiles, padding = indices_reader(op.tiles), op.padding_value
    dtype = numbers_of(op.operands[0].type).dtype

    def pack(frame: Frame, value: Datum, shape: Sequence[int]) -> Datum:
        packing = _Packing(op, tiles(frame), value.shape, shape)
        if padding is None:
            for dim, (size, padded) in enumerate(zip(value.shape, packing.padded, strict=True)):
                if size != padded:
                    raise SizeMismatch(f"without a padding value, dimension {dim} of the source", size, padded)
        background = never_written((), dtype) if padding is None else frame[padding]
        whole = updated(machine, splat(background, packing.padded), packing.unpadded, value)
        return rearranged(lambda x: x.reshape(packing.split).transpose(packing.order).reshape(shape), whole)

    return _into_destination(op, machine, pack)


@runs("linalg.unpack", gives_sequence=True)
def _unpack(op: Relayout, machine: Machine) -> Step:
    tiles = indices_reader(op.tiles)

    def unpack(frame: Frame, value: Datum, shape: Sequence[int]) -> Datum:
        packing = _Packing(op, tiles(frame), shape, value.shape)
        permuted, back = [packing.split[dim] for dim in packing.order], np.argsort(packing.order)
        return rearranged(
            lambda x: x.reshape(permuted).transpose(back).reshape(packing.padded)[packing.unpadded], value
        )

    return _into_destination(op, machine, unpack)
