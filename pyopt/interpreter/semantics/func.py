"""The func dialect. A value of function type is the function's op."""

from __future__ import annotations

from pyopt.dialects.func.views import Function
from pyopt.interpreter.errors import CannotRun
from pyopt.interpreter.machine import Kernel, Machine, Step
from pyopt.interpreter.semantics.table import computes, runs, values_reader
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.core import Operation


def _function_named(op: Operation, name: str, machine: Machine) -> Function:
    reference = op.property_as(name, SymbolRefAttr)
    function = machine.symbols.lookup(op, reference)
    if not isinstance(function, Function):
        raise CannotRun(f"needs {reference}, which is not a func.func")
    return function


@runs("func.call", gives_sequence=True)
def _call(op: Operation, machine: Machine) -> Step:
    function, arguments = _function_named(op, "callee", machine), values_reader(op.operands)
    return lambda frame: machine.call(function, arguments(frame))


@runs("func.call_indirect", gives_sequence=True)
def _call_indirect(op: Operation, machine: Machine) -> Step:
    function, arguments = op.operands[0], values_reader(op.operands[1:])
    return lambda frame: machine.call(frame[function], arguments(frame))


@computes("func.constant")
def _constant(op: Operation, machine: Machine) -> Kernel:
    function = _function_named(op, "value", machine)
    return lambda: function
