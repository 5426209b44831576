"""Compiles each block to a list of closures, once, and runs them. What an op does is in `semantics`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from pyopt.dialects.func.views import Function
from pyopt.dialects.memref.views import Global
from pyopt.interpreter.budget import MAX_CALL_DEPTH, MAX_RANK, MAX_STEPS, Budget
from pyopt.interpreter.constants import constant_value
from pyopt.interpreter.errors import CannotRun, OverLimit, Stop
from pyopt.interpreter.memory import Allocation, Buffer
from pyopt.interpreter.numbers import numbers_of
from pyopt.interpreter.semantics import BRANCHES, SEMANTICS
from pyopt.interpreter.semantics.reduction import Jitter
from pyopt.interpreter.semantics.table import Frame, Routine, Step
from pyopt.interpreter.values import Datum, data_of, without_repeats
from pyopt.ir.attributes import UNIT
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.symbols import Symbols
from pyopt.ir.types import FunctionType, ShapedType, Type, VectorType


class Machine:
    """Runs the functions of one module, which must not change meanwhile. `start` clears all but the compiled code."""

    def __init__(self, jitter: Jitter | None = None) -> None:
        self.jitter = jitter
        self.symbols = Symbols()
        self._functions: dict[Function, Routine] = {}
        self.start()

    def start(self, steps: int = MAX_STEPS) -> None:
        self.budget = Budget(steps, self._live_bytes)
        self.globals: dict[Global, Buffer] = {}
        """Those that have been used since the start."""
        self.printed: list[tuple[Type, Datum] | str] = []
        self.entered: set[Block] = set()
        self.stack_allocations: list[Allocation] = []
        self._frames: list[Frame] = []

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

    def _live_bytes(self) -> int:
        held = [*self.globals.values(), *[item[1] for item in self.printed if isinstance(item, tuple)]]
        sizes: dict[int, int] = {}
        for value in held + [value for frame in self._frames for value in frame.values()]:
            if isinstance(value, Buffer):
                sizes[id(value.allocation)] = value.allocation.nbytes
            elif isinstance(array := data_of(value), np.ndarray):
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
        if last.name in BRANCHES:
            steps.append((last, BRANCHES[last.name](last)))
        elif last.name in SEMANTICS or last.definition.dialect is None or last.successors:
            steps.append(self._compile(last))
        parameters, cost = block.arguments, len(steps) + 1
        given = last.operands if gives is None else gives

        def run(frame: Frame, arguments: Sequence[Datum]) -> Sequence[Datum]:
            self.budget.spend(cost)
            self.entered.add(block)
            frame.update(zip(parameters, arguments, strict=True))
            try:
                for key, step in steps:
                    frame[key] = step(frame)
            except Stop as stop:
                stop.op = stop.op or (key.op if isinstance(key, Value) else key)
                raise
            return [frame[value] for value in given]

        return run

    def _compile(self, op: Operation) -> tuple[Value | Operation, Step]:
        """The op's step, and the key under which the frame keeps what it returns."""
        try:
            semantics = SEMANTICS.get(op.name)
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
