"""The scf dialect."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from pyopt.dialects.tensor.views import TensorSlice
from pyopt.interpreter.errors import Stop, Trap
from pyopt.interpreter.in_place import settler
from pyopt.interpreter.machine import Frame, Machine, Step
from pyopt.interpreter.memory import Cells
from pyopt.interpreter.numbers import Array, integers_of
from pyopt.interpreter.semantics.table import indices_reader, integer_list, runs, values_reader
from pyopt.interpreter.semantics.tensor import inserted_tile
from pyopt.interpreter.values import Datum
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import CountedLoop, LoopLike

_STEPS_PER_LOOP = 4


def iterations(lowers: Sequence[int], uppers: Sequence[int], steps: Sequence[int]) -> list[range]:
    """The range of each induction variable."""
    if steps and min(steps) <= 0:
        raise Trap(f"has the step {min(steps)}, which is not positive")
    return list(map(range, lowers, uppers, steps))


def trips(op: Operation, machine: Machine, ranges: Sequence[range]) -> Iterator[tuple[int, ...]]:
    """The points of a loop in row-major order, for as long as the budget lasts."""
    # len() cannot count a range that is longer than 2**63.
    count = math.prod([max(-((each.start - each.stop) // each.step), 0) for each in ranges])
    machine.budget.spend(_STEPS_PER_LOOP)
    machine.budget.require(count)
    if count > 1:
        machine.reached.repeated_loops.add(op)
    if not count:
        return iter(())
    return machine.budget.paced(zip(ranges[0]) if len(ranges) == 1 else itertools.product(*ranges), count)


def points(op: Operation, machine: Machine, ranges: Sequence[range]) -> Iterator[tuple[Array, ...]]:
    return (tuple(map(np.int64, point)) for point in trips(op, machine, ranges))


def sequential_step(
    op: LoopLike, machine: Machine, ranges: Callable[[Frame], list[range]], counter: Callable[[int], Array]
) -> Step:
    """For `scf.for` and `affine.for`. `counter` makes the value of the induction variable."""
    body, inits = machine.block(op.body), values_reader(op.inits)
    as_arguments, as_results = settler(op.iter_args), settler(op.results)

    def run(frame: Frame) -> Sequence[Datum]:
        carried: Sequence[Datum] = inits(frame)
        for (position,) in trips(op, machine, ranges(frame)):
            carried = body(frame, [counter(position), *as_arguments(carried)])
        return as_results(carried)

    return run


def _iterations_reader(op: CountedLoop) -> Callable[[Frame], list[range]]:
    lowers, uppers, steps = map(indices_reader, (op.lower_bounds, op.upper_bounds, op.steps))
    return lambda frame: iterations(lowers(frame), uppers(frame), steps(frame))


@runs("scf.for", gives_sequence=True)
def _for(op: CountedLoop, machine: Machine) -> Step:
    bounds = indices_reader([*op.lower_bounds, *op.upper_bounds, *op.steps])
    n, is_unsigned = integers_of(op.induction_variables[0].type), op.compares_unsigned

    def ranges(frame: Frame) -> list[range]:
        lower, upper, step = [bound % 2**n.width for bound in bounds(frame)] if is_unsigned else bounds(frame)
        return iterations([lower], [upper], [step])

    return sequential_step(op, machine, ranges, n.of if is_unsigned else n.dtype.type)


@runs("scf.forall", gives_sequence=True)
def _forall(op: CountedLoop, machine: Machine) -> Step:
    """Every iteration reads the shared outputs as they were at the start, and no element may be written twice."""
    body, inits, ranges = machine.block(op.body), values_reader(op.inits), _iterations_reader(op)
    insertions = [
        (insertion, op.iter_args.index(insertion.operands[1]), inserted_tile(insertion))
        for insertion in op.body.terminator.regions[0].entry
        if isinstance(insertion, TensorSlice)
    ]

    def run(frame: Frame) -> Sequence[Datum]:
        shared = inits(frame)
        outputs = [Cells.copy_of(value, machine.budget) for value in shared]
        written = [np.zeros(value.shape, bool) for value in shared]
        for point in points(op, machine, ranges(frame)):
            body(frame, [*point, *shared])
            for insertion, number, tile_of in insertions:
                try:
                    box, tile = tile_of(frame)
                    machine.budget.allocate(tile.shape)
                    _claim(written[number], box)
                except Stop as stop:
                    stop.op = insertion
                    raise
                outputs[number].set(box, tile)
        return [output.get() for output in outputs]

    return run


def _claim(written: Array, box: tuple[slice, ...]) -> None:
    if written[box].any():
        both = np.zeros_like(written)
        both[box] = written[box]
        element = np.argwhere(both)[0].tolist()
        raise Trap(f"races: element {element} is written more than once in one scf.forall")
    written[box] = True


@runs("scf.parallel", gives_sequence=True)
def _parallel(op: CountedLoop, machine: Machine) -> Step:
    body, inits, ranges = machine.block(op.body), values_reader(op.inits), _iterations_reader(op)
    combiners = [machine.region(region) for region in op.body.terminator.regions]

    def run(frame: Frame) -> Sequence[Datum]:
        totals = inits(frame)
        for point in points(op, machine, ranges(frame)):
            for number, term in enumerate(body(frame, point)):
                [totals[number]] = combiners[number](frame, [totals[number], term])
        return totals

    return run


@runs("scf.while", gives_sequence=True)
def _while(op: Operation, machine: Machine) -> Step:
    before, after, inits = machine.region(op.regions[0]), machine.region(op.regions[1]), values_reader(op.operands)

    def run(frame: Frame) -> Sequence[Datum]:
        goes_on, *passed = before(frame, inits(frame))
        while goes_on:
            goes_on, *passed = before(frame, after(frame, passed))
        return passed

    return run


def two_way_step(op: Operation, machine: Machine, holds: Callable[[Frame], Datum]) -> Step:
    then = machine.region(op.regions[0])
    otherwise = machine.region(op.regions[1]) if op.regions[1].blocks else None
    as_results = settler(op.results)
    return lambda frame: as_results(then(frame, ()) if holds(frame) else otherwise(frame, ()) if otherwise else ())


@runs("scf.if", gives_sequence=True)
def _if(op: Operation, machine: Machine) -> Step:
    condition = op.operands[0]
    return two_way_step(op, machine, lambda frame: frame[condition])


@runs("scf.index_switch", gives_sequence=True)
def _index_switch(op: Operation, machine: Machine) -> Step:
    default, *bodies = [machine.region(region) for region in op.regions]
    cases, flag = dict(zip(integer_list(op, "cases"), bodies, strict=True)), op.operands[0]
    return lambda frame: cases.get(int(frame[flag]), default)(frame, ())


@runs("scf.execute_region", gives_sequence=True)
def _execute_region(op: Operation, machine: Machine) -> Step:
    body = machine.region(op.regions[0])
    return lambda frame: body(frame, ())
