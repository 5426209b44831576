"""The calls that are tried on a function that has no ARGS line."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyopt.dialects.affine.views import If as AffineIf
from pyopt.dialects.cf.views import Switch
from pyopt.dialects.func.views import Function
from pyopt.dialects.memref.views import Global
from pyopt.interpreter.comparison.calls import (
    DEFAULT_EXTENT,
    DEFAULT_INTEGER,
    FILLINGS,
    Argument,
    Call,
    can_share_memory,
    declared_shape,
)
from pyopt.interpreter.errors import OutOfBounds, SizeMismatch, Stop
from pyopt.interpreter.semantics.table import integer_list
from pyopt.ir.affine_expr import Constant
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.interfaces import AffineLoop, CountedLoop, Structured, constant_integer
from pyopt.ir.types import DYNAMIC, ContainerType, FloatType

_MOST_OF_A_KIND = 8
"""Of the calls that vary one argument, or one pair, at a time."""
_UNEQUAL_EXTENTS = (7, 5, 9, 4, 11, 8, 3, 10)
_LARGE_EXTENTS = (37, 133)
"""A little over the usual tile sizes, and a multiple of few others."""
_RANDOM_PLANS = 6


class Plan(NamedTuple):
    """A call, told by what is free to choose: the integer arguments and the dynamic sizes, each in order."""

    integers: tuple[int, ...]
    extents: tuple[int, ...]
    is_large: bool = False
    """Whether it is there to span several tiles, which may cost a finely tiled module more than it is worth."""

    def call(self, function: Function) -> Call:
        integers, extents = iter(self.integers), iter(self.extents)
        arguments: list[Argument] = []
        for type_ in function.type.inputs:
            if isinstance(type_, ContainerType):
                arguments.append(tuple([next(extents) if size == DYNAMIC else size for size in declared_shape(type_)]))
            else:
                arguments.append(None if isinstance(type_, FloatType) else next(integers))
        return Call(tuple(arguments))

    def repaired(self, stop: Stop) -> Plan | None:
        """Sizes that may get past the failure. This finds out which must be equal, and how large the others must be."""
        if isinstance(stop, SizeMismatch):
            smaller, larger = sorted(stop.sizes)
            old, new = (larger, smaller) if larger in self.extents else (smaller, larger)
        elif isinstance(stop, OutOfBounds) and stop.position >= 0 and stop.size:
            old, new = stop.size, max(stop.position + 1, 2 * stop.size)
        else:
            return None
        if old not in self.extents:
            return None
        return self._replace(extents=tuple([new if extent == old else extent for extent in self.extents]))


def plans_for(function: Function) -> list[Plan]:
    """The plain one first, and then those most likely to show a fault: empty loops, single trips, unequal sizes."""
    types = function.type.inputs
    integer_count = sum([not isinstance(type_, ContainerType | FloatType) for type_ in types])
    extent_count = sum([list(declared_shape(t)).count(DYNAMIC) for t in types if isinstance(t, ContainerType)])

    def plan(integers: Sequence[int], extents: Sequence[int]) -> Plan:
        return Plan(_cycled(integers, integer_count), _cycled(extents, extent_count))

    plain, unequal = plan([DEFAULT_INTEGER], [DEFAULT_EXTENT]), plan([2, 3, 4, 1], _UNEQUAL_EXTENTS)
    plans = [plain, plan([0], [DEFAULT_EXTENT]), unequal, plan([0], [0]), plan([1], [1]), plan([7], [7])]
    plans += [plain._replace(integers=zeroed) for zeroed in _each_zeroed(plain.integers)]
    plans += [unequal._replace(extents=zeroed) for zeroed in _each_zeroed(unequal.extents)]
    plans += [plan([5, 2, 4, 1], [8]), plan([-2], [DEFAULT_EXTENT]), plan([-7, 2], [DEFAULT_EXTENT])]
    plans += [plan([threshold], [DEFAULT_EXTENT]) for threshold in _thresholds(function)[:_MOST_OF_A_KIND]]
    choose = random.Random(0).choices
    plans += [plan(choose(range(-1, 9), k=integer_count or 1), [12]) for _ in range(_RANDOM_PLANS)]
    large = [plan([2 * step + 1], [2 * step + 1]) for step in _long_steps(function)[:1]]
    if extent_count and any(isinstance(op, Structured) for op in function.walk()):
        large += [plan([DEFAULT_INTEGER], [extent]) for extent in _LARGE_EXTENTS]
    return [*dict.fromkeys(plans), *[each._replace(is_large=True) for each in large]]


def _cycled(numbers: Sequence[int], count: int) -> tuple[int, ...]:
    return tuple(itertools.islice(itertools.cycle(numbers), count))


def _each_zeroed(numbers: tuple[int, ...]) -> list[tuple[int, ...]]:
    return [(*numbers[:at], 0, *numbers[at + 1 :]) for at in range(min(len(numbers), _MOST_OF_A_KIND))]


def _thresholds(function: Function) -> list[int]:
    """The numbers at and around the constants that the function decides by, so that every branch is taken."""
    constants: list[int | None] = []
    for op in function.walk():
        if op.name in ("arith.cmpi", "index.cmp"):
            constants += map(constant_integer, op.operands)
        elif isinstance(op, AffineIf):
            parts = [part for side, _ in op.condition.constraints for part in side.walk()]
            constants += [abs(part.value) for part in parts if isinstance(part, Constant)]
        else:
            constants += op.case_values if isinstance(op, Switch) else integer_list(op, "cases")
    beyond_the_usual = [number for number in constants if number is not None and not 0 <= number <= DEFAULT_INTEGER]
    return list(dict.fromkeys([number + step for step in (0, 1, -1) for number in beyond_the_usual]))


def _long_steps(function: Function) -> list[int]:
    """Those that the other plans would take only once, longest first."""
    steps = [step for op in function.walk() if isinstance(op, CountedLoop | AffineLoop) for step in op.steps]
    return sorted([step for step in map(constant_integer, steps) if step and step > DEFAULT_INTEGER], reverse=True)


def refilled(call: Call) -> list[Call]:
    """The same call on the other fillings, if it has anything to fill."""
    is_filled = any(argument is None or isinstance(argument, tuple) for argument in call.arguments)
    return [call._replace(filling=filling) for filling in FILLINGS[1:] if is_filled]


def aliased(call: Call, function: Function, globals_: Sequence[Global]) -> Iterator[Call]:
    """The same call with buffer arguments that share memory, with each other or with a global, where they may."""
    types = function.type.inputs
    free = [number for number in range(len(types)) if "llvm.noalias" not in function.argument_attributes(number)]
    pairs = [(a, b) for a, b in itertools.combinations(free, 2) if can_share_memory(types[a], types[b])]
    if len(pairs) > 1:
        yield call._replace(shared={later: earlier for earlier, later in reversed(pairs)})
    for earlier, later in pairs[:_MOST_OF_A_KIND]:
        yield call._replace(shared={later: earlier})
    with_globals = [(n, global_) for global_ in globals_ for n in free if can_share_memory(types[n], global_.type)]
    for number, global_ in with_globals[:_MOST_OF_A_KIND]:
        yield call._replace(shared={number: SymbolRefAttr(global_.symbol)})
