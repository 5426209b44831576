"""The inputs of one call: described in a few numbers, so that they can be shown, and made afresh for each run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Final, Literal, NamedTuple

import numpy as np

from pyopt.dialects.func.views import Function
from pyopt.dialects.memref.views import Global
from pyopt.interpreter.errors import CannotRun
from pyopt.interpreter.machine import Machine, require_supported
from pyopt.interpreter.memory import Buffer, memref_type_for
from pyopt.interpreter.numbers import Array, Integers, Numbers, numbers_of
from pyopt.interpreter.values import Datum
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.types import DYNAMIC, I1, ContainerType, FloatType, MemRefType, ShapedType, Type

DEFAULT_INTEGER: Final = 3
DEFAULT_EXTENT: Final = 6

Argument = int | float | tuple[int, ...] | None
"""A scalar's value, or a container's shape. None leaves a float to the call's `filling`."""

Filling = Literal["mixed", "positive", "whole"]
"""mixed: floats between -1 and 1, integers from 1 to 5, which can serve as subscripts and divisors.
positive: floats between 0 and 2, for roots and logarithms, and integers from 0 to 2.
whole: whole numbers around 0, for ties, zeros and signs."""
FILLINGS: Final[tuple[Filling, ...]] = ("mixed", "positive", "whole")


class Call(NamedTuple):
    arguments: tuple[Argument, ...]
    filling: Filling = "mixed"
    shared: Mapping[int, int | SymbolRefAttr] = MappingProxyType({})
    """For a buffer argument, the earlier one or the global that starts at the same place in memory."""

    def spell(self, function: Function) -> str:
        """As an ARGS line has it."""
        items = list(map(_spell_argument, function.type.inputs, self.arguments))
        for number, other in self.shared.items():
            items[number] += f" = %{other}" if isinstance(other, int) else f" = {other}"
        return f"{SymbolRefAttr(function.symbol)}({', '.join(items)})"


def default_argument(type_: Type) -> Argument:
    if isinstance(type_, ContainerType):
        return tuple([DEFAULT_EXTENT if size == DYNAMIC else size for size in declared_shape(type_)])
    return None if isinstance(type_, FloatType) else DEFAULT_INTEGER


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
        n, random = numbers_of(type_), np.random.default_rng([FILLINGS.index(call.filling), number])
        if isinstance(argument, tuple):
            machine.budget.allocate(argument)
            data, memref_type = _noise(random, n, argument, call.filling), memref_type_for(type_, argument)
            values.append(data if memref_type is None else Buffer.holding(memref_type, data, machine.budget))
        elif argument is None:
            values.append(_noise(random, n, (), call.filling)[()])
        else:
            with np.errstate(all="ignore"):
                values.append(n.of(int(argument)) if isinstance(n, Integers) else n.fit(np.float64(argument)))
    for target in dict.fromkeys(call.shared.values()):
        _share_memory(
            values, [number for number, other in call.shared.items() if other == target], target, function, machine
        )
    return values


def _noise(random: np.random.Generator, n: Numbers, shape: Sequence[int], filling: Filling) -> Array:
    if isinstance(n, Integers):
        lowest, highest = (0, 1) if n.width == 1 else {"mixed": (1, 5), "positive": (0, 2), "whole": (-9, 9)}[filling]
        return n.fit(random.integers(lowest, highest, shape, np.int8, endpoint=True))
    if filling == "whole":
        return n.fit(random.integers(-3, 3, shape, np.int8, endpoint=True))
    # Odd multiples of 1/1024: never 0, and short enough to read in a message.
    steps = random.integers(0, 1024, shape, np.int16) * 2 + (1 if filling == "positive" else -1023)
    return n.fit(np.asarray(steps / 1024))


def _share_memory(
    values: list[Datum], numbers: list[int], target: int | SymbolRefAttr, function: Function, machine: Machine
) -> None:
    """Make the arguments `numbers` views of one allocation with `target`."""
    if isinstance(target, int):
        numbers = [target, *numbers]
        owner = max([values[number] for number in numbers], key=lambda buffer: buffer.base.data.size)
    else:
        definition = machine.symbols.lookup(function, target)
        if not isinstance(definition, Global) or not can_share_memory(
            function.type.inputs[numbers[0]], definition.type
        ):
            raise CannotRun(f"cannot be given {target}, which is no longer a global of that element type")
        owner = machine.global_buffer(definition)
    for number in numbers:
        buffer = values[number]
        values[number] = owner.view(buffer.offset, buffer.shape, buffer.strides)
