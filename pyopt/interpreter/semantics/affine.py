"""The affine dialect, except its DMA ops."""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Callable, Sequence

import numpy as np

from pyopt.dialects.affine.views import Linearize, MixedRadix, Parallel
from pyopt.interpreter.errors import CannotRun, Trap
from pyopt.interpreter.machine import Frame, Kernel, Machine, Step
from pyopt.interpreter.numbers import Array, numbers_of
from pyopt.interpreter.semantics.arithmetic import BINARY
from pyopt.interpreter.semantics.memref import arith_name, load, store
from pyopt.interpreter.semantics.reduction import identity
from pyopt.interpreter.semantics.scf import iterations, points, sequential_step, two_way_step
from pyopt.interpreter.semantics.table import elementwise, runs
from pyopt.interpreter.semantics.vector_memory import load_vector, store_vector
from pyopt.interpreter.values import Datum, computed, defined, partial
from pyopt.ir.affine_expr import ADD, CEILDIV, FLOORDIV, MOD, MUL, AffineExpr, Binary, Constant, Dim, Symbol
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import AffineAccess, AffineLoop, AppliedMap

_Formula = Callable[[Sequence[Array]], Array]
"""A compiled affine expression. It takes the dimensions and then the symbols, each one index or an array of them."""

_OPERATORS: dict[str, Callable[[Array, Array], Array]] = {
    ADD: operator.add,
    MUL: operator.mul,
    MOD: operator.mod,
    FLOORDIV: operator.floordiv,
    CEILDIV: lambda a, b: -(-a // b),
}


def formula(expr: AffineExpr, dim_count: int) -> _Formula:
    match expr:
        case Dim(position):
            return operator.itemgetter(position)
        case Symbol(position):
            return operator.itemgetter(dim_count + position)
        case Constant(value):
            number = np.int64((value + 2**63) % 2**64 - 2**63)
            return lambda inputs: number
    assert isinstance(expr, Binary)
    left, right, apply = formula(expr.lhs, dim_count), formula(expr.rhs, dim_count), _OPERATORS[expr.kind]
    if expr.kind in (ADD, MUL) or (isinstance(expr.rhs, Constant) and expr.rhs.value > 0):
        return lambda inputs: apply(left(inputs), right(inputs))
    return lambda inputs: apply(left(inputs), _positive(right(inputs)))


def _positive(divisor: Array) -> Array:
    if (divisor <= 0).any():
        lowest = divisor.min()
        raise Trap(f"divides by {lowest}, which is not positive" if lowest else "divides by zero")
    return divisor


def _results_reader(applied: AppliedMap) -> Callable[[Frame], list[Array]]:
    selected = applied.map.selected_dims()
    if selected is not None:
        picked = [applied.operands[dim] for dim in selected]
        return lambda frame: [defined(frame[operand]) for operand in picked]
    formulas, operands = [formula(result, applied.map.dim_count) for result in applied.map.results], applied.operands

    def read(frame: Frame) -> list[Array]:
        inputs = [defined(frame[operand]) for operand in operands]
        return [result(inputs) for result in formulas]

    return read


@elementwise("affine.apply", "affine.min", "affine.max")
def _apply(op: Operation, machine: Machine) -> Kernel:
    map_ = op.property_as("map", AffineMap)
    formulas = [formula(result, map_.dim_count) for result in map_.results]
    pick = np.minimum if op.name == "affine.min" else np.maximum
    return lambda *inputs: functools.reduce(pick, [result(inputs) for result in formulas])


def _basis_reader(op: MixedRadix) -> Callable[[Sequence[Array]], list[Array]]:
    """Gives a function that takes the dynamic sizes of the basis and returns the whole basis."""
    written = op.basis

    def read(dynamic: Sequence[Array]) -> list[Array]:
        given = iter(dynamic)
        return [np.int64(size) if isinstance(size, int) else next(given) for size in written]

    return read


@elementwise("affine.delinearize_index", gives_sequence=True)
def _delinearize(op: MixedRadix, machine: Machine) -> Kernel:
    basis, inner_count = _basis_reader(op), len(op.inner_basis)

    def delinearize(linear: Array, *dynamic: Array) -> tuple[Array, ...]:
        digits = []
        for size in basis(dynamic)[::-1][:inner_count]:
            linear, digit = np.divmod(linear, _positive(size))
            digits.append(digit)
        return linear, *reversed(digits)

    return delinearize


@elementwise("affine.linearize_index")
def _linearize(op: Linearize, machine: Machine) -> Kernel:
    """Poison if a size of the basis is not positive, or if an index is out of the range that `disjoint` promises.

    That promise gives the first index no lower bound.
    """
    basis, count, is_disjoint = _basis_reader(op), len(op.multi_index), op.is_disjoint

    def linearize(*operands: Array) -> Datum:
        total, weight, broken = np.int64(0), np.int64(1), np.False_
        digits = itertools.zip_longest(operands[:count][::-1], basis(operands[count:])[::-1])
        for place, (digit, size) in enumerate(digits, 1):
            total = total + digit * weight
            if size is not None:
                weight = weight * size
                broken = broken | (size <= 0)
                if is_disjoint:
                    broken = broken | (digit >= size) | ((digit < 0) & (place < count))
        return partial(total, broken)

    return linearize


# Control flow


def _iterations_reader(op: AffineLoop) -> Callable[[Frame], list[range]]:
    lowers, uppers = [list(map(_results_reader, bounds)) for bounds in (op.lower_bounds, op.upper_bounds)]
    steps = op.steps
    return lambda frame: iterations(
        [int(max(bound(frame))) for bound in lowers], [int(min(bound(frame))) for bound in uppers], steps
    )


@runs("affine.for", gives_sequence=True)
def _for(op: AffineLoop, machine: Machine) -> Step:
    return sequential_step(op, machine, _iterations_reader(op), np.int64)


@runs("affine.parallel", gives_sequence=True)
def _parallel(op: Parallel, machine: Machine) -> Step:
    body, ranges = machine.block(op.body), _iterations_reader(op)
    kinds = list(map(arith_name, op.reductions))
    if "assign" in kinds:
        raise CannotRun("reduces by assignment, which has no one result")
    numbers = [numbers_of(result.type) for result in op.results]

    def run(frame: Frame) -> Sequence[Datum]:
        totals = [identity(kind, n) for kind, n in zip(kinds, numbers, strict=True)]
        for point in points(op, machine, ranges(frame)):
            for number, term in enumerate(body(frame, point)):
                combine = functools.partial(BINARY[kinds[number]], numbers[number])
                totals[number] = computed(combine, totals[number], term)
        return totals

    return run


@runs("affine.if", gives_sequence=True)
def _if(op: Operation, machine: Machine) -> Step:
    condition = op.property_as("condition", IntegerSet)
    sides = AffineMap(condition.dim_count, condition.symbol_count, [expr for expr, _ in condition.constraints])
    read, is_equality = _results_reader(AppliedMap(sides, op.operands)), [flag for _, flag in condition.constraints]

    def holds(frame: Frame) -> bool:
        return all(side == 0 if equal else side >= 0 for side, equal in zip(read(frame), is_equality, strict=True))

    return two_way_step(op, machine, holds)


# Memory


@runs("affine.load")
def _load(op: AffineAccess, machine: Machine) -> Step:
    memref, subscripts = op.memref, _results_reader(op.subscripts)
    return lambda frame: load(frame[memref], *subscripts(frame))


@runs("affine.store")
def _store(op: AffineAccess, machine: Machine) -> Step:
    value, memref, subscripts = op.operands[0], op.memref, _results_reader(op.subscripts)
    return lambda frame: store(frame[value], frame[memref], *subscripts(frame))


@runs("affine.vector_load")
def _vector_load(op: AffineAccess, machine: Machine) -> Step:
    memref, subscripts, shape = op.memref, _results_reader(op.subscripts), op.extent
    return lambda frame: load_vector(machine, frame[memref], subscripts(frame), shape)


@runs("affine.vector_store")
def _vector_store(op: AffineAccess, machine: Machine) -> Step:
    value, memref, subscripts = op.operands[0], op.memref, _results_reader(op.subscripts)
    return lambda frame: store_vector(machine, frame[value], frame[memref], subscripts(frame))
