"""The table from op names to their semantics, and the ways to write an entry.

An entry compiles an op: it reads properties and types once, and returns the closure that runs at each execution.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pyopt.interpreter.budget import ELEMENTS_PER_STEP
from pyopt.interpreter.machine import Frame, Kernel, Machine, Semantics, Step
from pyopt.interpreter.values import Datum, Partial, computed, require_shape
from pyopt.ir.attributes import ArrayAttr, DenseArrayAttr, EnumAttr, IntegerAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Index
from pyopt.ir.types import ContainerType, VectorType

_Compiler = TypeVar("_Compiler", bound=Callable[..., Any])

SEMANTICS: dict[str, Semantics] = {}


def runs(*names: str, gives_sequence: bool = False, lanewise: bool = False) -> Callable[[_Compiler], _Compiler]:
    """Enter a function `(op, machine) -> Step`."""

    def enter(compile_: _Compiler) -> _Compiler:
        SEMANTICS.update(dict.fromkeys(names, Semantics(compile_, gives_sequence, lanewise)))
        return compile_

    return enter


def computes(*names: str, gives_sequence: bool = False, lanewise: bool = False) -> Callable[[_Compiler], _Compiler]:
    """Enter a function `(op, machine) -> Kernel`, for an op that needs nothing of the frame but its operands."""

    def enter(make_kernel: _Compiler) -> _Compiler:
        @runs(*names, gives_sequence=gives_sequence, lanewise=lanewise)
        def compile_(op: Operation, machine: Machine) -> Step:
            kernel, operands = make_kernel(op, machine), op.operands
            return lambda frame: kernel(*map(frame.__getitem__, operands))

        return make_kernel

    return enter


def elementwise(*names: str, gives_sequence: bool = False) -> Callable[[_Compiler], _Compiler]:
    """Enter a function `(op, machine) -> Kernel` whose kernel sees only NumPy data, of any shape."""

    def enter(make_kernel: _Compiler) -> _Compiler:
        @runs(*names, gives_sequence=gives_sequence, lanewise=True)
        def compile_(op: Operation, machine: Machine) -> Step:
            return elementwise_step(op, machine, make_kernel(op, machine))

        return make_kernel

    return enter


def elementwise_step(op: Operation, machine: Machine, kernel: Kernel) -> Step:
    operands = op.operands

    def step(frame: Frame) -> Datum:
        return computed(kernel, *[frame[operand] for operand in operands])

    if isinstance(op.results[0].type, ContainerType) or len(operands) != 2:
        return with_one_shape(op, machine, step)
    left, right = operands

    def scalar_binary_step(frame: Frame) -> Datum:
        a, b = frame[left], frame[right]
        return computed(kernel, a, b) if type(a) is Partial or type(b) is Partial else kernel(a, b)

    return scalar_binary_step


def with_one_shape(op: Operation, machine: Machine, step: Step) -> Step:
    """Before an elementwise op on tensors or vectors, check that their shapes agree, and pay for the result."""
    shaped = [operand for operand in op.operands if isinstance(operand.type, ContainerType)]
    if not shaped:
        return step
    if isinstance(shaped[0].type, VectorType) and shaped[0].type.element_count <= ELEMENTS_PER_STEP:
        return step  # The verifier has compared the shapes, and the fixed cost of the op covers a small vector.

    def checked(frame: Frame) -> Datum:
        shape = frame[shaped[0]].shape
        for operand in shaped[1:]:
            require_shape("an operand", frame[operand].shape, shape)
        machine.budget.allocate(shape)
        return step(frame)

    return checked


def values_reader(values: Sequence[Value]) -> Callable[[Frame], list[Datum]]:
    return lambda frame: [frame[value] for value in values]


def indices_reader(indices: Sequence[Index]) -> Callable[[Frame], list[int]]:
    return lambda frame: [index if isinstance(index, int) else int(frame[index]) for index in indices]


def integer_list(op: Operation, name: str) -> list[int]:
    """A property that lists integers, in either of MLIR's two ways. Empty if it is absent."""
    listed = op.properties.get(name)
    if isinstance(listed, ArrayAttr):
        return [item.value for item in listed.items if isinstance(item, IntegerAttr)]
    return list(listed.values) if isinstance(listed, DenseArrayAttr) else []


def enum_case(op: Operation, name: str, default: str = "") -> str:
    found = op.properties.get(name)
    return found.value if isinstance(found, EnumAttr) else default
