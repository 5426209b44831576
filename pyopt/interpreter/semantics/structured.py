"""linalg.generic and the named ops, which run by their maps and body alone.

The body runs on arrays, for a whole box of the iteration space at once, in the first of these ways that applies:

    contraction   a large `out += a * b`: einsum
    folding       each result is `combine(out, term)` or has no reduction: compute all terms, then fold them in order
    stepping      loops that revisit an output element run one iteration at a time, and the others at once
    pointwise     the body has effects or regions, or an output overlaps another operand: one point at a time
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyopt.interpreter.budget import ELEMENTS_PER_STEP, PRODUCTS_PER_STEP, STEPS_PER_ARRAY_OP
from pyopt.interpreter.machine import Frame, Machine
from pyopt.interpreter.memory import Buffer, Cells
from pyopt.interpreter.numbers import Array, Floats, numbers_of
from pyopt.interpreter.semantics import iteration_space as space
from pyopt.interpreter.semantics.affine import formula
from pyopt.interpreter.semantics.iteration_space import Box
from pyopt.interpreter.semantics.memref import load
from pyopt.interpreter.semantics.reduction import COMBINERS, fold
from pyopt.interpreter.values import Datum, Partial, checked_position, computed, rearranged, splat
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Structured
from pyopt.ir.types import MemRefType, TensorType

_STEPS_PER_OPERAND = 12
_POINTS_PER_BOX = 2**18
_POINTS_PER_EINSUM = 2**24
_STEPS_PER_EINSUM = 100
_EINSUM_ABOVE = 2**17
"""Smaller contractions are folded, which rounds exactly as the loops would."""
_CASTS = {"arith.extf", "arith.truncf", "arith.extsi", "arith.extui", "arith.trunci", "arith.sitofp", "arith.uitofp"}


class _Output(NamedTuple):
    """How one init is updated when the op is folded."""

    term: Value
    combiner: Operation | None
    """None where the term is the new value."""
    axes: list[int]


def _kind_of(combiner: Operation) -> str:
    """A complex sum is a sum of floats in each part."""
    return "addf" if combiner.name == "complex.add" else combiner.name.removeprefix("arith.")


def _plan_folding(op: Structured, maps: Sequence[AffineMap]) -> list[_Output] | None:
    outputs = []
    accumulators = op.body.arguments[len(op.inputs) :]
    for map_, accumulator, yielded in zip(maps, accumulators, op.body.terminator.operands, strict=True):
        axes = sorted(set(range(map_.dim_count)) - space.plain_loops(map_))
        if not axes:
            outputs.append(_Output(yielded, None, axes))
            continue
        combiner = yielded.op
        if combiner is None or _kind_of(combiner) not in COMBINERS or not space.is_projection(map_):
            return None
        if accumulator.uses != {combiner: 1} or yielded.uses != {op.body.terminator: 1}:
            return None
        [term] = [operand for operand in combiner.operands if operand is not accumulator]
        outputs.append(_Output(term, combiner, axes))
    return outputs


def _contracted_product(op: Structured, outputs: Sequence[_Output]) -> Operation | None:
    """The multiplication, if the body is `out += cast(a) * cast(b)` in a type that einsum has."""
    if len(outputs) != 1 or len(op.inputs) != 2:
        return None
    term, combiner, _ = outputs[0]
    product = term.op
    if combiner is None or product is None or product.parent is not op.body or term.uses != {combiner: 1}:
        return None
    n = numbers_of(term.type)
    if (combiner.name, product.name) not in (("arith.addf", "arith.mulf"), ("arith.addi", "arith.muli")):
        return None
    others = [inner for inner in op.body if inner not in (product, combiner, op.body.terminator)]
    sources = {
        factor.op.operands[0] if factor.op in others and factor.op.operands else factor for factor in product.operands
    }
    is_plain = all(inner.name in _CASTS for inner in others) and sources == set(op.body.arguments[:2])
    is_wide = n.is_native and not (isinstance(n, Floats) and n.width < 32)
    maps = op.indexing_maps
    spans_loops = space.plain_loops(maps[0]) | space.plain_loops(maps[1]) | space.plain_loops(maps[2])
    return product if is_plain and is_wide and len(spans_loops) == maps[0].dim_count else None


class StructuredRunner:
    def __init__(self, op: Structured, machine: Machine) -> None:
        self._op, self._machine = op, machine
        self._maps, self._input_count = list(op.indexing_maps), len(op.inputs)
        self._is_indexed = [isinstance(operand.type, TensorType | MemRefType) for operand in op.operands]
        self._formulas = [[formula(result, map_.dim_count) for result in map_.results] for map_ in self._maps]
        self._layouts = [
            space.layout_along_loops(map_) if all(map(space.is_linear, map_.results)) else None for map_ in self._maps
        ]
        self._body = machine.block(op.body)
        self._op_count = len(list(op.body))

        init_maps = self._maps[self._input_count :]
        self._on_arrays = bool(init_maps) and machine.is_lanewise(op.body) and all(self._layouts[self._input_count :])
        if not op.results and any(inner.name == "memref.load" for inner in op.body):
            self._on_arrays = False
        self._serial = {loop for map_ in init_maps for loop in set(range(map_.dim_count)) - space.plain_loops(map_)}
        self._outputs = _plan_folding(op, init_maps) if self._on_arrays else None
        self._factors = None
        if self._outputs is not None:
            combiners = [output.combiner for output in self._outputs if output.combiner]
            self._terms = machine.block(op.body, combiners, [output.term for output in self._outputs])
            if product := _contracted_product(op, self._outputs):
                self._factors = machine.block(op.body, [*combiners, product], product.operands)

    def run(self, frame: Frame) -> Sequence[Datum]:
        operands = [frame[operand] for operand in self._op.operands]
        inputs, inits = operands[: self._input_count], operands[self._input_count :]
        shapes = [value.shape if indexed else () for value, indexed in zip(operands, self._is_indexed, strict=True)]
        extents = space.loop_extents(self._maps, shapes)
        if 0 in extents:
            return inits if self._op.results else ()
        budget = self._machine.budget
        budget.spend(_STEPS_PER_OPERAND * len(operands))
        outputs = [init.writable() if type(init) is Buffer else Cells.copy_of(init, budget) for init in inits]
        if self._on_arrays and not self._overlaps(operands):
            self._run_on_arrays(frame, extents, inputs, outputs)
        else:
            self._run_pointwise(frame, extents, inputs, outputs)
        return [output.get() for output in outputs] if self._op.results else ()

    def _overlaps(self, operands: Sequence[Datum]) -> bool:
        """Whether a point may read or write what another point has written through a different operand."""
        buffers = [(number, value) for number, value in enumerate(operands) if type(value) is Buffer]
        is_elementwise = not self._serial and len(operands) == self._input_count + 1
        return any(
            np.may_share_memory(first.data, second.data)
            and not (is_elementwise and first is second and self._maps[earlier] is self._maps[later])
            for (earlier, first), (later, second) in itertools.combinations(buffers, 2)
            if later >= self._input_count
        )

    def _run_pointwise(
        self, frame: Frame, extents: Sequence[int], inputs: Sequence[Datum], outputs: Sequence[Cells]
    ) -> None:
        self._machine.budget.spend(math.prod(extents) * len(self._maps) * 2)
        operands = [*inputs, *outputs]
        for point in itertools.product(*map(range, extents)):
            frame[self._op.body] = point
            places = [
                checked_position([subscript(point) for subscript in subscripts], value.shape) if indexed else None
                for subscripts, value, indexed in zip(self._formulas, operands, self._is_indexed, strict=True)
            ]
            yielded = self._body(frame, list(map(_element, operands, places)))
            for output, place, value in zip(outputs, places[self._input_count :], yielded, strict=True):
                output.set(place, value)

    def _run_on_arrays(
        self, frame: Frame, extents: Sequence[int], inputs: Sequence[Datum], outputs: Sequence[Cells]
    ) -> None:
        laid_out = [self._laid_out(number, value, extents) for number, value in enumerate(inputs)]
        targets = [self._laid_out_cells(number, cells, extents) for number, cells in enumerate(outputs, len(inputs))]
        points = math.prod(extents)
        if self._factors and points > _EINSUM_ABOVE and Partial not in map(type, laid_out):
            self._contract(frame, extents, laid_out, targets[0])
            return
        serial = self._serial if self._outputs is None else ()
        rounds = math.prod([extents[loop] for loop in serial])
        self._machine.budget.spend(
            (self._op_count + len(self._maps)) * (rounds * STEPS_PER_ARRAY_OP + points // ELEMENTS_PER_STEP)
        )
        # Every op of the body holds an array of the box's size.
        most_points = min(_POINTS_PER_BOX, max(_POINTS_PER_EINSUM // self._op_count, 1))
        for box in space.boxes(extents, serial, most_points):
            frame[self._op.body] = box
            places = [space.index_of(box, target.shape) for target in targets]
            olds = [target.get_copy(place) for target, place in zip(targets, places, strict=True)]
            arguments = [*[space.part_in(box, value) for value in laid_out], *olds]
            news = self._body(frame, arguments) if self._outputs is None else self._fold(frame, box, arguments)
            for target, place, new in zip(targets, places, news, strict=True):
                target.set(place, new)

    def _laid_out(self, number: int, value: Datum, extents: Sequence[int]) -> Datum:
        if not self._is_indexed[number]:
            return value
        if type(value) is Buffer:
            value = value.readable().get()
        layout = self._layouts[number]
        if layout is not None:
            return rearranged(lambda x: layout(x, extents), value)
        used = {loop for result in self._maps[number].results for loop in result.dims()}
        whole = tuple([range(extent if loop in used else 1) for loop, extent in enumerate(extents)])
        self._machine.budget.allocate(list(map(len, whole)))
        counters = [space.coordinate(whole, loop) for loop in range(len(whole))]
        places = checked_position([subscript(counters) for subscript in self._formulas[number]], value.shape)
        return rearranged(lambda x: x[places], value)

    def _laid_out_cells(self, number: int, cells: Cells, extents: Sequence[int]) -> Cells:
        layout = self._layouts[number]
        assert layout is not None
        return cells.viewed(lambda x: layout(x, extents))

    def _fold(self, frame: Frame, box: Box, arguments: Sequence[Datum]) -> list[Datum]:
        assert self._outputs is not None
        news = list(self._terms(frame, arguments))
        for number, (term, combiner, axes) in enumerate(self._outputs):
            if combiner is not None:
                old, terms = arguments[self._input_count + number], splat(news[number], list(map(len, box)))
                news[number] = fold(self._machine, _kind_of(combiner), numbers_of(term.type), old, terms, axes)
        return news

    def _contract(self, frame: Frame, extents: Sequence[int], inputs: Sequence[Array], target: Cells) -> None:
        assert self._factors is not None and self._outputs is not None
        [(term, _, axes)], jitter = self._outputs, self._machine.jitter
        n = numbers_of(term.type)
        self._machine.budget.spend(
            math.prod(extents) // (PRODUCTS_PER_STEP if isinstance(n, Floats) else ELEMENTS_PER_STEP)
        )
        for box in space.boxes(extents, (), _POINTS_PER_EINSUM):
            place = space.index_of(box, target.shape)
            a, b = self._factors(frame, [*[space.part_in(box, value) for value in inputs], None])
            self._machine.budget.spend(_STEPS_PER_EINSUM + (a.size + b.size) // (4 * ELEMENTS_PER_STEP))
            total = _sum_of_products(a, b, box, axes)
            if jitter and isinstance(n, Floats):
                count = math.prod([len(box[axis]) for axis in axes])
                total = jitter.disturbed_sum(n, total, _sum_of_products(np.abs(a), np.abs(b), box, axes), count)
            target.set(place, computed(np.add, target.get(place), total))


def _element(operand: Datum, place: tuple[Array, ...] | None) -> Datum:
    if place is None:
        return operand
    if type(operand) is Buffer:
        return load(operand, *place)
    return operand.get(place) if isinstance(operand, Cells) else rearranged(lambda x: x[place], operand)


def _sum_of_products(a: Array, b: Array, box: Box, axes: Sequence[int]) -> Array:
    """The factors and the result are laid out along the loops."""
    loops = range(len(box))
    a, b = [x.reshape(x.shape or [1] * len(box)) for x in (a, b)]
    shape = [1 if loop in axes else max(a.shape[loop], b.shape[loop]) for loop in loops]
    a_loops, b_loops, kept = [[loop for loop in loops if sizes[loop] > 1] for sizes in (a.shape, b.shape, shape)]
    return np.einsum(a.squeeze(), a_loops, b.squeeze(), b_loops, kept, optimize=True).reshape(shape)
