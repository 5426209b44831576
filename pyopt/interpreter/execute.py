"""One call of a function on the caller's own arrays and numbers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyopt.dialects.func.views import Function
from pyopt.interpreter.errors import CannotRun, Stop
from pyopt.interpreter.machine import Machine, require_supported
from pyopt.interpreter.memory import Buffer, memref_type_for
from pyopt.interpreter.numbers import Array, Integers, numbers_of
from pyopt.interpreter.semantics.catalog import semantics_of
from pyopt.interpreter.values import Datum, Partial, data_of
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import counted, did_you_mean
from pyopt.ir.types import ContainerType, FunctionType, ShapedType, Type, shapes_may_match


def execute(root: Operation, name: str, arguments: Sequence[Any]) -> list[Any]:
    """The results of the function `name`. Arrays that stand for memrefs are updated in place.

    A result with undefined elements is a masked array. Raises TypeError or ValueError for arguments that do not fit,
    and DiagnosticError if the function traps or cannot be run.
    """
    functions = {op.symbol: op for op in reversed(list(root.walk())) if isinstance(op, Function)}
    function = functions.get(name.removeprefix("@"))
    if function is None:
        raise ValueError(f"there is no function @{name}{did_you_mean(name, functions)}")
    types = function.type.inputs
    if len(arguments) != len(types):
        raise TypeError(f"@{function.symbol} takes {counted(len(types), 'argument')}, not {len(arguments)}")
    machine = Machine(semantics_of)
    try:
        values = _import_all(machine, types, arguments)
        returned = zip(function.type.results, machine.run(function, values), strict=True)
        results = [_exported(machine, type_, value) for type_, value in returned]
    except Stop as stop:
        stop.op = stop.op or function
        raise stop.as_error() from None
    for type_, given, value in zip(types, arguments, values, strict=True):
        if isinstance(value, Buffer) and value.allocation.was_written:
            given[...] = numbers_of(type_).to_numpy(value.data)
    return results


def _import_all(machine: Machine, types: Sequence[Type], arguments: Sequence[Any]) -> list[Datum]:
    """An array that is given for two memrefs is one buffer."""
    values: list[Datum] = []
    for number, (type_, given) in enumerate(zip(types, arguments, strict=True)):
        data = _imported(machine, f"argument {number}", type_, given)
        memref_type = memref_type_for(type_, data.shape)
        if memref_type is None:
            values.append(data)
            continue
        if not isinstance(given, np.ndarray):
            raise TypeError(f"argument {number} is a memref, so it must be a NumPy array, not {type(given).__name__}")
        earlier = [
            at for at, value in enumerate(values) if type(value) is Buffer and np.shares_memory(arguments[at], given)
        ]
        if earlier and (arguments[earlier[0]] is not given or types[earlier[0]] is not type_):
            raise ValueError(
                f"arguments {earlier[0]} and {number} overlap, but are not the same array of the same type"
            )
        values.append(values[earlier[0]] if earlier else Buffer.holding(memref_type, data, machine.budget))
        values[-1].allocation.is_constant = not given.flags.writeable
    return values


def _imported(machine: Machine, what: str, type_: Type, given: Any) -> Array:
    require_supported(type_)
    n, array = numbers_of(type_), np.asarray(given)
    shape = type_.shape if isinstance(type_, ShapedType) else array.shape if isinstance(type_, ContainerType) else ()
    if not shapes_may_match(array.shape, shape):
        raise ValueError(f"{what} has the shape {array.shape}, which does not fit {type_}")
    if array.size and array.dtype.kind not in {"c": "biufc", "f": "biuf"}.get(n.dtype.kind, "biu"):
        raise TypeError(f"{what} holds {array.dtype}, which does not fit {type_}")
    if (
        memref_type_for(type_, shape)
        and isinstance(given, np.ndarray)
        and not np.can_cast(n.to_numpy(n.dtype.type(0)).dtype, array.dtype)
    ):
        raise TypeError(f"{what} holds {array.dtype}, which cannot take what is stored in a {type_}")
    machine.budget.allocate(array.shape)
    if isinstance(n, Integers) and array.size and not n.lowest <= int(array.min()) <= int(array.max()) < 2**n.width:
        raise ValueError(f"{what} holds a number that does not fit {n.type}")
    with np.errstate(all="ignore"):
        return n.fit(array.copy())[()]


def _exported(machine: Machine, type_: Type, value: Datum) -> Any:
    if isinstance(type_, FunctionType):
        raise CannotRun("returns a function")
    if isinstance(value, Buffer):
        value = value.readable().get()
    machine.budget.allocate(value.shape)
    array = np.array(numbers_of(type_).to_numpy(data_of(value)))
    if type(value) is Partial:
        return np.ma.masked_array(array, np.array(value.undefined))
    return array if isinstance(type_, ContainerType) else array[()]
