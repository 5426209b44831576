"""The inputs of one call: described in a few numbers, so that they can be shown, and made afresh for each run."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Final, NamedTuple

import numpy as np

from pyopt.dialects.func.views import Function
from pyopt.dialects.memref.views import Global
from pyopt.interpreter.comparison.fillings import FILLINGS, Filling, filled
from pyopt.interpreter.errors import CannotRun
from pyopt.interpreter.machine import Machine, require_supported
from pyopt.interpreter.memory import Buffer, memref_type_for
from pyopt.interpreter.numbers import Integers, numbers_of
from pyopt.interpreter.values import Datum
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.elements import element_bytes
from pyopt.ir.types import DYNAMIC, I1, ComplexType, ContainerType, FloatType, MemRefType, ShapedType, Type, element_of

DEFAULT_INTEGER: Final = 3
DEFAULT_EXTENT: Final = 6
_COST_OF_FILLING = 2

Argument = int | float | tuple[int, ...] | None
"""A scalar's value, or a container's shape. None leaves a float to the call's `filling`."""


class Call(NamedTuple):
    arguments: tuple[Argument, ...]
    filling: Filling = "mixed"
    constants: tuple[float, ...] = ()
    """Numbers to place among the elements."""
    shared: Mapping[int, int | SymbolRefAttr] = MappingProxyType({})
    """For a buffer argument, the earlier one or the global whose memory it shares."""
    shifts: Mapping[int, int] = MappingProxyType({})
    """For a buffer argument that shares the memory of an earlier one, how many elements later it starts."""
    has_gaps: bool = False
    """Whether buffers with a dynamic offset or dynamic strides leave gaps before and between their elements."""
    after: tuple[tuple[str, Call], ...] = ()
    """Calls that run first, each with its function's name, and leave their state in the globals."""

    def integers_and_sizes(self) -> list[int]:
        shapes = [argument if isinstance(argument, tuple) else [argument] for argument in self.arguments]
        return [number for shape in shapes for number in shape if isinstance(number, int)]

    def spell(self, function: Function) -> str:
        """As an ARGS line has it."""
        items = list(map(_spell_argument, function.type.inputs, self.arguments))
        for number, other in self.shared.items():
            items[number] += f" = %{other}" if isinstance(other, int) else f" = {other}"
            if shift := self.shifts.get(number):
                items[number] += f" {'+' if shift > 0 else '-'} {abs(shift)}"
        return f"{SymbolRefAttr(function.symbol)}({', '.join(items)})"

    def describe(self, name: str, functions: Mapping[str, Function]) -> str:
        """The call of `functions[name]`, with all that its spelling leaves out."""
        text = self.spell(functions[name]) + FILLINGS[self.filling]
        if self.has_gaps:
            text += " with gaps in the dynamic layouts"
        runs = itertools.groupby([call.spell(functions[other]) for other, call in self.after])
        counts = [(spelled, len(list(run))) for spelled, run in runs]
        earlier = [spelled if count == 1 else f"{count:,} calls of {spelled}" for spelled, count in counts]
        return f"{text} after {' and '.join(earlier)}" if earlier else text


def default_argument(type_: Type) -> Argument:
    if isinstance(type_, ContainerType):
        return tuple([DEFAULT_EXTENT if size == DYNAMIC else size for size in declared_shape(type_)])
    return None if isinstance(type_, FloatType | ComplexType) else DEFAULT_INTEGER


def declared_shape(type_: ContainerType) -> Sequence[int]:
    """A container of unknown rank is tried as a matrix."""
    return type_.shape if isinstance(type_, ShapedType) else (DYNAMIC, DYNAMIC)


def can_share_memory(first: Type, second: Type | None) -> bool:
    if not isinstance(first, MemRefType) or not isinstance(second, MemRefType):
        return False
    return first.element is second.element and first.space is second.space


def _spell_argument(type_: Type, argument: Argument) -> str:
    if isinstance(argument, tuple) and isinstance(type_, ContainerType):
        if isinstance(type_, ShapedType) and type_.is_static:
            return "_"
        return f"{str(type_).partition('<')[0]}<{''.join([f'{size}x' for size in argument])}{type_.element}>"
    if isinstance(argument, int) and type_ is I1:
        return str(argument & 1)
    return "_" if argument is None else str(argument)


def make_arguments(call: Call, function: Function, machine: Machine) -> list[Datum]:
    values: list[Datum] = []
    for number, (type_, argument) in enumerate(zip(function.type.inputs, call.arguments, strict=True)):
        require_supported(type_)
        n = numbers_of(type_)
        if isinstance(argument, tuple):
            machine.budget.allocate(argument, cost=_COST_OF_FILLING)
            value = filled(n, argument, call.filling, number, call.constants)
            if memref_type := memref_type_for(type_, argument):
                data, value = value, Buffer.allocate(memref_type, argument, machine.budget, has_gaps=call.has_gaps)
                value.set(..., data)
            values.append(value)
        elif argument is None:
            values.append(filled(n, (), call.filling, number, call.constants)[()])
        else:
            with np.errstate(all="ignore"):
                values.append(n.of(int(argument)) if isinstance(n, Integers) else n.fit(np.float64(argument))[()])
    for target in dict.fromkeys(call.shared.values()):
        numbers = [number for number, other in call.shared.items() if other == target]
        if isinstance(target, int):
            _overlap(values, {number: call.shifts.get(number, 0) for number in [target, *numbers]}, function, machine)
        else:
            _place_on_global(values, numbers, target, function, machine)
    for value in values:
        if isinstance(value, Buffer):
            machine.address_of(value)  # Given now, the addresses are the same in both modules.
    return values


def _overlap(values: list[Datum], shifts: Mapping[int, int], function: Function, machine: Machine) -> None:
    """Move the buffer arguments named in `shifts` into one allocation, each that many elements from a common place."""
    starts = {number: shift - min(shifts.values()) for number, shift in shifts.items()}
    size = max([start + values[number].base.data.size for number, start in starts.items()])
    element = element_of(function.type.inputs[min(shifts)])
    whole = Buffer.allocate(MemRefType([size], element, None, None), [size], machine.budget)
    for number in sorted(starts, reverse=True):
        old, start = values[number], starts[number]
        base = whole.viewed(operator.itemgetter(slice(start, None)))
        new = Buffer(whole.allocation, base, old.offset, old.shape, old.strides, start * _stored_bytes(element))
        new.set(..., old.get())
        values[number] = new


def _stored_bytes(element: Type) -> int:
    """In compiled code, each element takes up a power of two."""
    return 1 << (element_bytes(element) - 1).bit_length()


def _place_on_global(
    values: list[Datum], numbers: list[int], target: SymbolRefAttr, function: Function, machine: Machine
) -> None:
    definition = machine.symbols.lookup(function, target)
    if not isinstance(definition, Global) or not can_share_memory(function.type.inputs[numbers[0]], definition.type):
        raise CannotRun(f"cannot be given {target}, which is no longer a global of that element type")
    owner = machine.global_buffer(definition)
    for number in numbers:
        buffer = values[number]
        values[number] = owner.view(buffer.offset, buffer.shape, buffer.strides)
