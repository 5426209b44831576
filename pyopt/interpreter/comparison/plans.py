"""The calls that are tried on a function: first its integers, floats and sizes, and then variants of one call."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from pyopt.dialects.func.views import Function
from pyopt.interpreter.comparison.calls import (
    DEFAULT_EXTENT,
    DEFAULT_INTEGER,
    Argument,
    Call,
    can_share_memory,
    declared_shape,
)
from pyopt.interpreter.comparison.fillings import Filling, limits_of
from pyopt.interpreter.comparison.hints import Hints
from pyopt.interpreter.errors import OutOfBounds, SizeMismatch, Stop
from pyopt.interpreter.numbers import integers_of
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.core import Operation
from pyopt.ir.types import DYNAMIC, INDEX, ComplexType, ContainerType, FloatType, MemRefType, Type, element_of

_MOST_OF_A_KIND = 8
"""Of the calls that vary one argument, or one pair, at a time."""
_UNEQUAL_EXTENTS = (7, 5, 9, 4, 11, 8, 3, 10)
_LARGE_EXTENTS = (37, 133)
"""A little over the usual tile sizes, and a multiple of few others."""
_RANDOM_PLANS = 6
_MOST_SPANS = 3
_MOST_REPEATS = 1024

_Number = TypeVar("_Number")


class Plan(NamedTuple):
    """The free choices of a call: its integer arguments, its dynamic sizes and its float arguments, each in order."""

    integers: tuple[int, ...]
    extents: tuple[int, ...]
    floats: tuple[float | None, ...]
    """None leaves one to the call's filling."""

    def call(self, function: Function) -> Call:
        integers, extents, floats = iter(self.integers), iter(self.extents), iter(self.floats)
        arguments: list[Argument] = []
        for type_ in function.type.inputs:
            if isinstance(type_, ContainerType):
                arguments.append(tuple([next(extents) if size == DYNAMIC else size for size in declared_shape(type_)]))
            else:
                arguments.append(next(floats) if _is_float(type_) else next(integers))
        return Call(tuple(arguments))

    def with_all(
        self, integers: Sequence[int] = (), extents: Sequence[int] = (), floats: Sequence[float | None] = ()
    ) -> Plan:
        """Each list that is given is repeated over all choices of its kind."""
        return Plan(_cycled(integers, self.integers), _cycled(extents, self.extents), _cycled(floats, self.floats))

    def with_integer(self, number: int) -> list[Plan]:
        """All integers set to `number`, and then each alone."""
        return [self._replace(integers=each) for each in _all_and_each(self.integers, number)]

    def with_float(self, number: float) -> list[Plan]:
        return [self._replace(floats=each) for each in _all_and_each(self.floats, number)]

    def with_extent(self, size: int) -> list[Plan]:
        """All sizes set to `size`, and then each group of equal sizes alone."""
        groups = list(dict.fromkeys(self.extents))[:_MOST_OF_A_KIND]
        return [self.with_all(extents=[size]), *[self._resized(old, size) for old in groups]] if groups else []

    def repaired(self, stop: Stop) -> Plan | None:
        """Sizes that may get past the failure. This finds out which must be equal, and how large the others must be."""
        if isinstance(stop, SizeMismatch):
            smaller, larger = sorted(stop.sizes)
            old, new = (larger, smaller) if larger in self.extents else (smaller, larger)
        elif isinstance(stop, OutOfBounds) and stop.position >= 0 and stop.size:
            old, new = stop.size, max(stop.position + 1, 2 * stop.size)
        else:
            return None
        return self._resized(old, new) if old in self.extents else None

    def _resized(self, old: int, new: int) -> Plan:
        return self._replace(extents=tuple([new if extent == old else extent for extent in self.extents]))


def _is_float(type_: Type) -> bool:
    return isinstance(type_, FloatType | ComplexType)


def _cycled(numbers: Sequence[_Number], old: tuple[_Number, ...]) -> tuple[_Number, ...]:
    return tuple(itertools.islice(itertools.cycle(numbers), len(old))) if numbers else old


def _replaced(numbers: tuple[_Number, ...], at: int, new: _Number) -> tuple[_Number, ...]:
    return (*numbers[:at], new, *numbers[at + 1 :])


def _each(numbers: tuple[_Number, ...], new: _Number) -> list[tuple[_Number, ...]]:
    return [_replaced(numbers, at, new) for at in range(min(len(numbers), _MOST_OF_A_KIND))]


def _all_and_each(numbers: tuple[_Number, ...], new: _Number) -> list[tuple[_Number, ...]]:
    return [(new,) * len(numbers), *_each(numbers, new)] if numbers else []


# Plans that suit any function


def plain_plan(function: Function) -> Plan:
    types = function.type.inputs
    scalars = [type_ for type_ in types if not isinstance(type_, ContainerType)]
    float_count = sum(map(_is_float, scalars))
    extent_count = sum([list(declared_shape(t)).count(DYNAMIC) for t in types if isinstance(t, ContainerType)])
    return Plan(
        (DEFAULT_INTEGER,) * (len(scalars) - float_count), (DEFAULT_EXTENT,) * extent_count, (None,) * float_count
    )


def unequal_plan(plain: Plan) -> Plan:
    return plain.with_all([2, 3, 4, 1], _UNEQUAL_EXTENTS)


def small_plans(plain: Plan) -> list[Plan]:
    """Those most likely to show a fault come first: empty loops, unequal sizes and single trips."""
    unequal = unequal_plan(plain)
    plans = [plain.with_all([0]), unequal, *[plain.with_all([number], [number]) for number in (0, 1, 7)]]
    plans += [plain._replace(integers=zeroed) for zeroed in _each(plain.integers, 0)]
    plans += [unequal._replace(extents=zeroed) for zeroed in _each(unequal.extents, 0)]
    plans += [plain.with_all([5, 2, 4, 1], [8]), plain.with_all([-2]), plain.with_all([-7, 2])]
    choose = random.Random(0).choices
    return plans + [plain.with_all(choose(range(-1, 9), k=len(plain.integers)), [12]) for _ in range(_RANDOM_PLANS)]


def extreme_plans(plain: Plan, function: Function, hints: Hints) -> list[Plan]:
    """Integers at the limits of their types and anywhere between, and floats that are huge, tiny or not finite."""
    types = [type_ for type_ in function.type.inputs if not isinstance(type_, ContainerType) and not _is_float(type_)]
    limits = [limits_of(integers_of(type_), multiplies_indices=hints.multiplies_indices) for type_ in types]
    draw = random.Random(0).randint
    lows, highs = tuple([low for low, _ in limits]), tuple([high for _, high in limits])
    anywhere = [tuple([draw(*pair) for pair in limits]) for _ in range(2)]
    integers = [
        highs,
        lows,
        *anywhere,
        (*highs[:1], *lows[1:]),
        (*lows[:1], *[-1 for _ in lows[1:]]),
        (-1,) * len(lows),
    ]
    for at in range(min(len(types), _MOST_OF_A_KIND)):
        integers += [_replaced(plain.integers, at, extreme[at]) for extreme in (highs, lows, anywhere[0])]
    plans = [plain._replace(integers=each) for each in integers]
    if hints.has_fastmath:  # Its flags may let a pass change the results for such floats.
        return plans
    for number in (math.nan, math.inf, -math.inf):
        plans += plain.with_float(number)
    return plans + [plain.with_all(floats=pair) for pair in ([0.0], [-0.0, 0.0], [3.3e10, 0.1], [-1.7e-10, -999.9])]


# Plans that follow from the code


def threshold_plans(plain: Plan, thresholds: Sequence[float]) -> list[Plan]:
    """Arguments on each side of each threshold, and then seeded mixtures, for conditions on several arguments."""
    integers = [number for number in thresholds if isinstance(number, int) and not 0 <= number < DEFAULT_INTEGER]
    floats = [number for number in thresholds if isinstance(number, float)]
    near_integers = [number + step for step in (0, 1, -1) for number in integers]
    near_floats = [near for number in floats for near in _around(number)]
    groups = [*map(plain.with_integer, near_integers), *map(plain.with_float, near_floats)]
    plans = [plan for row in itertools.zip_longest(*groups) for plan in row if plan]
    choose = random.Random(0).choices
    for _ in range(_RANDOM_PLANS if len(integers) + len(floats) > 1 else 0):
        mixed_integers = choose([*near_integers, 0, DEFAULT_INTEGER], k=len(plain.integers))
        plans.append(plain.with_all(mixed_integers, floats=choose([*near_floats, None], k=len(plain.floats))))
    return plans


def _around(number: float) -> list[float]:
    return [number, number + (abs(number) or 1) / 64, number - (abs(number) or 1) / 64]


def sized_plans(unequal: Plan, hints: Hints) -> Iterator[list[Plan]]:
    """For each size that the code singles out, the plans that reach it. The first is enough if it can be run."""
    spans = sorted([span for span in hints.spans if span > DEFAULT_INTEGER], reverse=True)[:_MOST_SPANS]
    # The size just past one span comes first, since there may be no room for more.
    for multiple in (1, 2):
        yield from [_reaching(unequal, multiple * span + 1) for span in reversed(spans)]
    limits = [number for number in hints.thresholds if isinstance(number, int) and number > DEFAULT_EXTENT]
    for limit in sorted(set(limits) - set(spans), reverse=True)[:_MOST_SPANS]:
        yield from [unequal.with_extent(size) for size in (limit, limit + 1)]


def _reaching(unequal: Plan, size: int) -> list[Plan]:
    each_integer = unequal.with_integer(size)
    return [unequal.with_all([size], [size]), *unequal.with_extent(size), *each_integer]


def large_plans(plain: Plan) -> list[Plan]:
    return [plain.with_all(extents=[extent]) for extent in _LARGE_EXTENTS]


def solved_plans(plain: Plan, gaps_on: Callable[[Plan], Mapping[Operation, float]]) -> list[Plan]:
    """Plans on each side of a comparison of computed values, such as `3 * x + 5 == 1001`.

    Each argument is raised by 1, which shows how fast it closes the gap between the operands of each comparison.
    """
    start = plain.with_all(floats=[0.5])
    gaps, plans = gaps_on(start), []

    def distances(moved: Plan) -> list[float]:
        pairs = [(gaps[op], gap) for op, gap in gaps_on(moved).items() if op in gaps] if gaps else []
        found = [before / (before - after) for before, after in pairs if before != after]
        return [distance for distance in dict.fromkeys(found) if abs(distance) < 2**62][:_MOST_OF_A_KIND]

    for at, old in enumerate(start.integers[:_MOST_OF_A_KIND]):
        for distance in distances(start._replace(integers=_replaced(start.integers, at, old + 1))):
            near = [old + round(distance) + step for step in (0, 1, -1)]
            plans += [start._replace(integers=_replaced(start.integers, at, number)) for number in near]
    for at in range(min(len(start.floats), _MOST_OF_A_KIND)):
        for distance in distances(start._replace(floats=_replaced(start.floats, at, 1.5))):
            plans += [start._replace(floats=_replaced(start.floats, at, number)) for number in _around(0.5 + distance)]
    for size in list(dict.fromkeys(start.extents))[:1]:
        for distance in distances(start.with_all(extents=[size + 1])):
            plans += [start.with_all(extents=[max(size + round(distance) + step, 0)]) for step in (0, 1)]
    return plans


# Variants of one call


def _filled_types(call: Call, function: Function) -> list[Type]:
    pairs = zip(function.type.inputs, call.arguments, strict=True)
    return [element_of(type_) for type_, argument in pairs if argument is None or isinstance(argument, tuple)]


def refilled(call: Call, function: Function, *fillings: Filling) -> list[Call]:
    """The same call on other fillings, if it has anything to fill with them."""
    types = _filled_types(call, function)
    has_floats = any(map(_is_float, types))
    return [call._replace(filling=filling) for filling in fillings if types and (has_floats or filling != "special")]


def with_extreme_elements(call: Call, function: Function, hints: Hints) -> list[Call]:
    may_overflow = hints.multiplies_indices and INDEX in _filled_types(call, function)
    return [] if hints.has_fastmath or may_overflow else refilled(call, function, "special", "wide")


def with_constants(call: Call, function: Function, thresholds: Sequence[float]) -> list[Call]:
    """The same call with elements at and around the thresholds, a few of them at a time."""
    kinds = {float if _is_float(type_) else int for type_ in _filled_types(call, function)}
    near = [
        number
        for threshold in thresholds
        if type(threshold) in kinds and threshold
        for number in ([threshold, threshold + 1, threshold - 1] if isinstance(threshold, int) else _around(threshold))
    ]
    sizes = [math.prod(argument) for argument in call.arguments if isinstance(argument, tuple)]
    room = max(min(sizes, default=len(near)), 1)
    starts = range(0, len(near), room)[:_MOST_OF_A_KIND]
    return [call._replace(filling="constants", constants=tuple(near[start : start + room])) for start in starts]


def with_gaps(call: Call, function: Function) -> list[Call]:
    has_layouts = any(isinstance(type_, MemRefType) and type_.layout is not None for type_ in function.type.inputs)
    return [call._replace(has_gaps=True)] if has_layouts else []


def aliased(call: Call, function: Function, hints: Hints) -> Iterator[Call]:
    """The same call with buffer arguments that share memory, with each other or with a global, where they may."""
    types = function.type.inputs
    free = [number for number in range(len(types)) if "llvm.noalias" not in function.argument_attributes(number)]
    pairs = [(a, b) for a, b in itertools.combinations(free, 2) if can_share_memory(types[a], types[b])]
    if len(pairs) > 1:
        yield call._replace(shared={later: earlier for earlier, later in reversed(pairs)})
    for earlier, later in pairs[:_MOST_OF_A_KIND]:
        yield call._replace(shared={later: earlier})
    with_globals = [(n, global_) for global_ in hints.globals for n in free if can_share_memory(types[n], global_.type)]
    for number, global_ in with_globals[:_MOST_OF_A_KIND]:
        if global_.parent is function.parent:
            yield call._replace(shared={number: SymbolRefAttr(global_.symbol)})
    # A Linalg op does not define the order of its points, and so means nothing on operands that partly overlap.
    for earlier, later in () if hints.has_linalg_ops_on_buffers else pairs[:_MOST_OF_A_KIND]:
        first, second = [math.prod(shape) for n in (earlier, later) if isinstance(shape := call.arguments[n], tuple)]
        # Sharing only the element at one end shows an error in a test of address ranges.
        shifts = [1, -1, first - 1, 1 - second] if hints.reads_addresses else [1, -1] if len(pairs) == 1 else [1]
        for shift in shifts:
            if shift and -second < shift < first:
                yield call._replace(shared={later: earlier}, shifts={later: shift})


def in_sequence(name: str, calls: Sequence[Call], others: Sequence[tuple[str, Call]]) -> list[Call]:
    """Calls of the function `name` after earlier calls of itself, and of the `others`, which also use globals."""
    own = [(name, call) for call in calls[:_MOST_OF_A_KIND]]
    sequences = [own[:1] * 2, own[:1] * 3, *[own[:end] for end in range(2, len(own) + 1)]]
    sequences += [[other, own[0]] for other in others[:_MOST_OF_A_KIND]]
    sequences += [[own[0], *others[:_MOST_OF_A_KIND], own[0]]]
    return [last._replace(after=tuple(earlier)) for *earlier, (_, last) in sequences]


def repeated(name: str, call: Call, thresholds: Sequence[float]) -> list[Call]:
    """The call made often enough to take a counter in a global up to each threshold, and past it."""
    limits = sorted({number for number in thresholds if isinstance(number, int) and 2 < number <= _MOST_REPEATS})
    counts = [limit + step for limit in limits[:_MOST_OF_A_KIND] for step in (-1, 0, 1)]
    return [call._replace(after=((name, call),) * count) for count in counts]
