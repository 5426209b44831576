"""The ops of the bufferization dialect that move between tensors and buffers."""

from __future__ import annotations

from pyopt.interpreter.errors import CannotRun
from pyopt.interpreter.machine import Kernel, Machine, Step
from pyopt.interpreter.memory import Buffer
from pyopt.interpreter.numbers import numbers_of
from pyopt.interpreter.semantics.memref import copy_into
from pyopt.interpreter.semantics.table import computes, runs
from pyopt.interpreter.semantics.tensor import shape_reader
from pyopt.interpreter.values import Datum, never_written, require_shape
from pyopt.ir.core import Operation
from pyopt.ir.types import MemRefType


@runs("bufferization.alloc_tensor")
def _alloc_tensor(op: Operation, machine: Machine) -> Step:
    copied = op.optional_operand("copy")
    if copied is not None:
        return lambda frame: frame[copied]
    shape, dtype = shape_reader(op.result.type, op.operands), numbers_of(op.result.type).dtype
    return lambda frame: never_written(shape(frame), dtype)


@computes("bufferization.to_tensor")
def _to_tensor(op: Operation, machine: Machine) -> Kernel:
    def to_tensor(buffer: Buffer) -> Datum:
        machine.budget.allocate(buffer.shape)
        return buffer.readable().get_copy()

    return to_tensor


@computes("bufferization.to_buffer", "bufferization.clone")
def _to_buffer(op: Operation, machine: Machine) -> Kernel:
    type_ = op.result.type
    if not isinstance(type_, MemRefType):
        raise CannotRun(f"makes a {type_}, which the interpreter does not support")
    return lambda x: Buffer.holding(type_, x.readable().get() if isinstance(x, Buffer) else x, machine.budget)


@computes("bufferization.materialize_in_destination")
def _materialize(op: Operation, machine: Machine) -> Kernel:
    def materialize(source: Datum, dest: Datum) -> Datum:
        require_shape("the source", source.shape, dest.shape)
        if isinstance(dest, Buffer):
            copy_into(machine, source, dest)
        return source

    return materialize
