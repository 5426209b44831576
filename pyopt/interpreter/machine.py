"""Compiles each block to a list of closures, once, and runs them. What an op does is in `semantics`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from pyopt.dialects.func.views import Function
from pyopt.dialects.memref.views import Global
from pyopt.interpreter.budget import MAX_CALL_DEPTH, MAX_RANK, MAX_STEPS, STEPS_PER_OTHER_OP, Budget
from pyopt.interpreter.constants import constant_value
from pyopt.interpreter.errors import CannotRun, OverLimit, Stop
from pyopt.interpreter.jitter import Jitter
from pyopt.interpreter.memory import Allocation, Buffer, Cells
from pyopt.interpreter.numbers import numbers_of
from pyopt.interpreter.values import Datum, data_of, without_repeats
from pyopt.ir.attributes import UNIT
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.symbols import Symbols
from pyopt.ir.traits import Trait
from pyopt.ir.types import F32, F64, I32, I64, INDEX, ContainerType, FunctionType, ShapedType, Type, VectorType

Frame = dict[Any, Datum]
"""The values of one call, by their Value."""
Step = Callable[[Frame], Datum]
"""A compiled op."""
Routine = Callable[[Frame, Sequence[Datum]], Sequence[Datum]]
"""A compiled block or region, from its arguments to what it yields."""
Kernel = Callable[..., Datum]
"""A function from an op's operands to its result."""

_PAGE = 4096
_SIMPLE_OPS = {
    *[f"arith.{name}" for name in ("addi", "subi", "muli", "addf", "subf", "mulf", "divf", "select")],
    *("memref.load", "affine.load", "affine.apply"),
}
_SIMPLE_TYPES = {INDEX, I32, I64, F32, F64}


class Semantics(NamedTuple):
    """How to run one kind of op."""

    compile: Callable[[Any, Machine], Step]
    gives_sequence: bool
    """Whether the step returns a sequence of results, rather than the only one or nothing."""
    lanewise: bool
    """Whether the step, given arrays where it has scalar operands, does its work for each element of them."""


class Reached(NamedTuple):
    """The parts of a module that have run."""

    blocks: set[Block]
    repeated_loops: set[Operation]
    """Those that made more than one trip."""
    choices: set[tuple[Operation, bool]]
    """Each `arith.select` on a single condition, with the value that this had."""

    def include(self, other: Reached) -> None:
        self.blocks.update(other.blocks)
        self.repeated_loops.update(other.repeated_loops)
        self.choices.update(other.choices)


class Machine:
    """Runs the functions of one module, which must not change meanwhile. `start` clears all but the compiled code."""

    def __init__(self, semantics_of: Callable[[Operation], Semantics | None], jitter: Jitter | None = None) -> None:
        self._semantics_of = semantics_of
        self.jitter = jitter
        self.symbols = Symbols()
        self._functions: dict[Function, Routine] = {}
        self.start()

    def start(self, steps: int = MAX_STEPS) -> None:
        self.budget = Budget(steps, self._live_bytes)
        self.globals: dict[Global, Buffer] = {}
        """Those that have been used since the start."""
        self.printed: list[tuple[Type, Datum] | str] = []
        self.reached = Reached(set(), set(), set())
        self.gaps: dict[Operation, float] = {}
        """For each comparison of scalars, how far apart its operands were the first time that it ran."""
        self.stack_allocations: list[Allocation] = []
        self._frames: list[Frame] = []
        self._next_address = _PAGE

    # Running

    def run(self, function: Function, arguments: Sequence[Datum]) -> Sequence[Datum]:
        """The outermost call. Raises Stop."""
        try:
            with np.errstate(all="ignore"):
                return self.call(function, arguments)
        except RecursionError:
            raise OverLimit("has calls and regions that nest too deeply") from None
        except MemoryError:
            raise OverLimit("needs more memory than there is") from None

    def call(self, function: Function, arguments: Sequence[Datum]) -> Sequence[Datum]:
        if not function.body.blocks:
            raise CannotRun(f"needs @{function.symbol}, which has no body")
        if len(self._frames) >= MAX_CALL_DEPTH:
            raise OverLimit(f"exceeds the limit of {MAX_CALL_DEPTH:,} nested calls")
        if function not in self._functions:
            self._functions[function] = self.region(function.body)
        frame: Frame = {}
        self._frames.append(frame)
        with self.allocation_scope():
            results = self._functions[function](frame, arguments)
        self._frames.pop()
        return results

    @contextmanager
    def allocation_scope(self) -> Iterator[None]:
        outer, self.stack_allocations = self.stack_allocations, []
        yield
        for allocation in self.stack_allocations:
            allocation.ended = "was on the stack of a scope that has ended"
        self.stack_allocations = outer

    def global_buffer(self, definition: Global) -> Buffer:
        if definition not in self.globals:
            type_, initial = definition.type, definition.initial_value
            if initial is None:
                raise CannotRun(f"needs @{definition.symbol}, which is defined in another module")
            buffer = Buffer.allocate(type_, type_.shape, self.budget)
            if initial is not UNIT:
                buffer.set(..., constant_value(initial, self.budget))
            buffer.allocation.is_constant = definition.is_constant
            buffer.allocation.is_on_heap = False
            self.globals[definition] = buffer
        return self.globals[definition]

    def address_of(self, buffer: Buffer) -> int:
        """The aligned pointer of a memref. An allocation gets its address when first asked, and overlaps no other."""
        allocation = buffer.allocation
        if allocation.address is None:
            allocation.address = self._next_address
            self._next_address += (allocation.nbytes // _PAGE + 1) * _PAGE
        return allocation.address + buffer.base_bytes

    def _live_bytes(self) -> int:
        held = [*self.globals.values(), *[item[1] for item in self.printed if isinstance(item, tuple)]]
        sizes: dict[int, int] = {}
        for value in held + [value for frame in self._frames for value in frame.values()]:
            if isinstance(value, Buffer):
                sizes[id(value.allocation)] = value.allocation.nbytes
            elif isinstance(array := value.data if type(value) is Cells else data_of(value), np.ndarray):
                owner = array.base if isinstance(array.base, np.ndarray) else array
                sizes[id(owner)] = without_repeats(owner).nbytes
        return sum(sizes.values())

    # Compiling

    def region(self, region: Region) -> Routine:
        """Follows branches from the entry block until a terminator leaves the region."""
        if not region.entry.successors:
            return self.block(region.entry)
        routines = {block: self.block(block) for block in region.blocks}

        def run(frame: Frame, arguments: Sequence[Datum]) -> Sequence[Datum]:
            block = region.entry
            while True:
                arguments = routines[block](frame, arguments)
                if not block.successors:
                    return arguments
                block, arguments = frame[block.terminator]

        return run

    def block(
        self, block: Block, skipping: Collection[Operation] = (), gives: Sequence[Value] | None = None
    ) -> Routine:
        """The routine returns the terminator's operands, or `gives`."""
        last = block.terminator
        steps = [self._compile(op) for op in block if op is not last and op not in skipping]
        if self._semantics_of(last) or last.definition.dialect is None or last.successors:
            steps.append(self._compile(last))
        parameters, cost = block.arguments, sum([_fixed_cost(op) for op in block if op not in skipping])
        given = last.operands if gives is None else gives

        def run(frame: Frame, arguments: Sequence[Datum]) -> Sequence[Datum]:
            self.budget.spend(cost)
            self.reached.blocks.add(block)
            frame.update(zip(parameters, arguments, strict=True))
            try:
                for key, step in steps:
                    frame[key] = step(frame)
            except Stop as stop:
                stop.op = stop.op or (key.op if isinstance(key, Value) else key)
                raise
            return [frame[value] for value in given]

        return run

    def is_lanewise(self, body: Block) -> bool:
        """Whether a block of scalar ops can run for many points at once, on arrays."""
        ops = list(body)[:-1]
        values = body.arguments + [result for op in ops for result in op.results]
        if any(isinstance(value.type, ContainerType) for value in values):
            return False
        return all(semantics and semantics.lanewise for semantics in map(self._semantics_of, ops))

    def _compile(self, op: Operation) -> tuple[Value | Operation, Step]:
        """The op's step, and the key under which the frame keeps what it returns."""
        try:
            semantics = self._semantics_of(op)
            if semantics is None:
                raise CannotRun("is not supported by the interpreter")
            for result in op.results:
                require_supported(result.type)
            step = semantics.compile(op, self)
        except Stop as stop:
            return op, _raising(stop)
        if not semantics.gives_sequence:
            return (op.results[0] if op.results else op), step
        results = op.results
        return op, lambda frame: frame.update(zip(results, step(frame), strict=True))


def _fixed_cost(op: Operation) -> int:
    """The steps that each execution of an op costs, apart from those that grow with the size of its arrays."""
    if not op.results or op.has(Trait.CONSTANT):
        return 1
    return 1 if op.name in _SIMPLE_OPS and op.results[0].type in _SIMPLE_TYPES else STEPS_PER_OTHER_OP


def require_supported(type_: Type) -> None:
    if isinstance(type_, VectorType) and any(type_.scalable):
        raise CannotRun(f"uses the scalable type {type_}, which the interpreter does not support")
    if isinstance(type_, ShapedType) and type_.rank > MAX_RANK:
        raise CannotRun(f"has rank {type_.rank}, over the limit of {MAX_RANK}")
    if not isinstance(type_, FunctionType):
        numbers_of(type_)


def _raising(stop: Stop) -> Callable[[Frame], Datum]:
    """An op that cannot be compiled matters only to the runs that reach it."""

    def step(frame: Frame) -> Datum:
        raise stop

    return step
