"""Linalg's three Winograd transforms, which together compute a convolution.

Each multiplies every tile by a fixed matrix along the height and along the width. A dimension of size 1 is left alone.
Many matrices would do. These are the ones that MLIR 22's decomposition prints, since a program can see each stage.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from pyopt.dialects.linalg.attributes import WINOGRAD_VARIANTS
from pyopt.interpreter.errors import CannotRun
from pyopt.interpreter.machine import Kernel, Machine
from pyopt.interpreter.numbers import Array, Floats, numbers_of
from pyopt.interpreter.semantics.table import computes
from pyopt.interpreter.values import Datum, Partial, check_range, computed, require_shape
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Operation


class _Matrices(NamedTuple):
    filter: Array
    input: Array
    output: Array


def _matrix(rows: str, divisor: int = 1) -> Array:
    return np.array([row.split() for row in rows.split(",")], float) / divisor


_BY_TILE_AND_FILTER_SIZE = {
    (2, 3): _Matrices(
        _matrix("-2 0 0, 1 -1 1, 1 1 1, 0 0 2", 2),
        _matrix("-1 0 1 0, 0 -1 1 0, 0 1 1 0, 0 -1 0 1"),
        _matrix("1 1 1 0, 0 -1 1 1"),
    ),
    (4, 3): _Matrices(
        _matrix("12 0 0, -4 4 -4, -4 -4 -4, 1 -2 4, 1 2 4, 0 0 12", 12),
        _matrix("4 0 -5 0 1 0, 0 4 -4 -1 1 0, 0 -4 -4 1 1 0, 0 4 -2 -4 2 0, 0 -4 -2 4 2 0, 0 4 0 -5 0 1", 16),
        _matrix("4 8 8 4 4 0, 0 -8 8 -8 8 0, 0 8 8 16 16 0, 0 -8 8 -32 32 16"),
    ),
    (2, 5): _Matrices(
        _matrix("60 0 0 0 0, 10 -10 10 -10 10, -10 -10 -10 -10 -10, -16 8 -4 2 -1, 1 2 4 8 16, 0 0 0 0 60", 60),
        _matrix("2 3 -4 -3 2 0, 0 2 1 -5 2 0, 0 -2 -5 -1 2 0, 0 4 -2 -4 2 0, 0 -2 -4 2 4 0, 0 2 3 -4 -3 2", 16),
        _matrix("8 16 16 32 16 0, 0 -16 16 -16 32 8"),
    ),
}


def _sides(matrix: Array, spans: tuple[int, ...]) -> list[Array]:
    return [np.ones((1, 1)) if span == 1 else matrix for span in spans[:2]]


def _filter(matrices: _Matrices, source: Array, shape: tuple[int, ...]) -> Array:
    left, right = _sides(matrices.filter, shape)
    require_shape("the filter", source.shape, [shape[3], left.shape[1], right.shape[1], shape[2]])
    return np.einsum("ah,bw,fhwc->abcf", left, right, source, optimize=True)


def _input(matrices: _Matrices, source: Array, shape: tuple[int, ...]) -> Array:
    positions = []
    for dim, (side, count) in enumerate(zip(_sides(matrices.output, shape), shape[2:4], strict=True), 1):
        step, span = side.shape
        check_range(0, step * (count - 1) + span - 1, dim, source.shape[dim])
        positions.append(step * np.arange(count)[:, None] + np.arange(span))
    tiles = source[:, positions[0]][:, :, :, positions[1]]
    return np.einsum("ah,bw,nphqwc->abpqnc", *_sides(matrices.input, shape), tiles, optimize=True)


def _output(matrices: _Matrices, source: Array, shape: tuple[int, ...]) -> Array:
    left, right = _sides(matrices.output, source.shape)
    require_shape("the input", source.shape[:2], [left.shape[1], right.shape[1]])
    tiles = np.einsum("ha,wb,abpqnf->nphqwf", left, right, source, optimize=True)
    sizes = tiles.shape
    return tiles.reshape(sizes[0], math.prod(sizes[1:3]), math.prod(sizes[3:5]), sizes[5])


_STAGES = {f"linalg.winograd{stage.__name__}_transform": stage for stage in (_filter, _input, _output)}


@computes(*_STAGES)
def _transform(op: Operation, machine: Machine) -> Kernel:
    variant = list(WINOGRAD_VARIANTS.values())[op.property_as("fmr", IntegerAttr).value]
    stage, matrices, n = _STAGES[op.name], _BY_TILE_AND_FILTER_SIZE[variant], numbers_of(op.result.type)
    if not isinstance(n, Floats):
        raise CannotRun(f"transforms {n.type}, which the interpreter does not support")

    def transform(source: Datum, dest: Datum) -> Datum:
        if type(source) is Partial:
            raise CannotRun("transforms undefined elements, which the interpreter does not support")
        if 0 in dest.shape:
            return dest
        machine.budget.allocate(dest.shape)
        machine.budget.allocate([9, *source.shape])  # Tiles overlap, so each stage may grow its source.
        result = stage(matrices, source, dest.shape)
        require_shape("the init", dest.shape, result.shape)
        if machine.jitter:
            magnitudes = stage(_Matrices(*map(np.abs, matrices)), np.abs(source), dest.shape)
            result = machine.jitter.disturbed(n, result, magnitudes)
        return computed(lambda old: n.fit(old + result), dest) if stage is _output else n.fit(result)

    return transform
