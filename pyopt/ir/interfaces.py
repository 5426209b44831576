"""What passes ask of ops, in place of their names.

An op has an interface when its definition's `view` inherits it, so the question is `isinstance(op, LoopLike)`.
Views and interfaces add no state: each has empty `__slots__`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, DenseArrayAttr, IntegerAttr
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC

Index = int | Value
"""An offset, size, stride or bound: static, or a value."""


def constant_of(value: Value) -> Attribute | None:
    op = value.op
    return op.properties.get("value") if op is not None and op.definition.traits & Trait.CONSTANT else None


def constant_integer(index: Index) -> int | None:
    """The number, if `index` is static or the result of an integer constant."""
    if isinstance(index, int):
        return index
    attribute = constant_of(index)
    return attribute.value if isinstance(attribute, IntegerAttr) else None


def join_indices(static: Iterable[int], dynamic: Iterable[Value]) -> list[Index]:
    """Put the next of `dynamic` in place of each DYNAMIC."""
    values = iter(dynamic)
    return [next(values) if number == DYNAMIC else number for number in static]


def split_indices(indices: Sequence[Index]) -> tuple[DenseArrayAttr, list[Value]]:
    """The property and the operands that together stand for `indices`."""
    static = DenseArrayAttr([index if isinstance(index, int) else DYNAMIC for index in indices])
    return static, [index for index in indices if isinstance(index, Value)]


class AppliedMap(NamedTuple):
    map: AffineMap
    operands: Sequence[Value]
    """Dimensions, then symbols."""


class Access(NamedTuple):
    """An op's footprint: it touches no element of `whole` outside this box, and is defined if all of the box exists."""

    whole: Value
    offsets: Sequence[Index] | AppliedMap
    sizes: Sequence[Index] | None = None
    """None is 1 in each dimension, and so it is for the strides."""
    strides: Sequence[Index] | None = None


class Lanes(NamedTuple):
    """How the elements of a subset correspond to those of its box, where that is not one to one and in order."""

    order: Hashable = None
    """Stands for their arrangement, such as a permutation. None is the order of the box."""
    mask: Value | None = None
    """The lanes that it turns off are not written, and are read as `padding`."""
    padding: Value | None = None
    in_bounds: Sequence[bool] = ()
    """False for each dimension in which the box may hang over the end, where lanes act as if masked off."""


class Subset(NamedTuple):
    """Says that an op takes a part out of a tensor or vector, or gives it with a part replaced.

    On a memref, it says that the op only loads or only stores that part.

    Its footprint says which part. Its other operands, such as offsets, only say where the part lies.
    """

    kind: str
    """An extraction gives back what an insertion of the same kind put at the same place."""
    whole: str
    """The name of the operand that is the tensor."""
    inserted: str | None = None
    """The name of the operand that an insertion puts in. None for an extraction, whose result is the part."""
    lanes: Callable[[Any], Lanes] | None = None


class LoopLike(Operation):
    """Runs its regions any number of times. Carried value k is inits[k], then iter_args[k], then results[k]."""

    __slots__ = ()

    @property
    def body(self) -> Block:
        return self.regions[0].blocks[0]

    @property
    def is_parallel(self) -> bool:
        """Whether iterations may run at once, in any order."""
        return False

    @property
    def induction_variables(self) -> list[Value]:
        raise NotImplementedError

    @property
    def inits(self) -> list[Value]:
        raise NotImplementedError

    @property
    def iter_args(self) -> list[Value]:
        """Empty for a loop whose results are reductions that its body never sees."""
        raise NotImplementedError


class CarryingLoop(LoopLike):
    """A loop whose carried values can change in place, without cloning its body."""

    __slots__ = ()

    def add_carried(self, init: Value) -> tuple[Value, Value]:
        """Carry one more value, unchanged at first. Gives its iter_arg and its result."""
        raise NotImplementedError

    def remove_carried(self, indices: Iterable[int]) -> None:
        """Stop carrying values whose results are unused, and whose iter_args only the terminator uses."""
        raise NotImplementedError


class YieldingLoop(CarryingLoop):
    """A sequential loop whose terminator's operand k is the next iter_arg k."""

    __slots__ = ()

    @property
    def yielded(self) -> list[Value]:
        return self.body.terminator.operands

    def set_yielded(self, index: int, value: Value) -> None:
        self.body.terminator.set_operand(index, value)


class CountedLoop(LoopLike):
    """Each induction variable runs from its lower bound up to, but not including, its upper bound."""

    __slots__ = ()

    @property
    def lower_bounds(self) -> Sequence[Index]:
        raise NotImplementedError

    @property
    def upper_bounds(self) -> Sequence[Index]:
        raise NotImplementedError

    @property
    def steps(self) -> Sequence[Index]:
        raise NotImplementedError

    @property
    def compares_unsigned(self) -> bool:
        return False


class AffineLoop(LoopLike):
    """A lower bound is the largest result of its map, and an upper bound, which is excluded, the smallest."""

    __slots__ = ()

    @property
    def lower_bounds(self) -> Sequence[AppliedMap]:
        raise NotImplementedError

    @property
    def upper_bounds(self) -> Sequence[AppliedMap]:
        raise NotImplementedError

    @property
    def steps(self) -> Sequence[int]:
        raise NotImplementedError


class Branch(Operation):
    """Runs at most one of its single-block regions, chosen by its operands. Its results are what that one yields."""

    __slots__ = ()

    def alternatives(self, result: Value) -> list[Value]:
        """What each region yields for one of its results."""
        return [region.entry.terminator.operands[result.index] for region in self.regions if region.blocks]


class Scope(Operation):
    """Runs its one region exactly once. Its results are what that yields."""

    __slots__ = ()

    @property
    def body(self) -> Block:
        return self.regions[0].blocks[0]

    def passed_on(self, result: Value) -> Value | None:
        """What the region yields for one of its results. None if it has several blocks."""
        is_simple = len(self.regions[0].blocks) == 1 and self.body.terminator.has(Trait.PURE)
        return self.body.terminator.operands[result.index] if is_simple else None


class ViewLike(Operation):
    """Its first result is a memref that shares the memory of `viewed`."""

    __slots__ = ()

    @property
    def viewed(self) -> Value:
        return self.operands[0]


class AffineAccess(Operation):
    """Reads or writes one element of a memref, or one vector of them, at affine subscripts."""

    __slots__ = ()

    @property
    def memref(self) -> Value:
        raise NotImplementedError

    @property
    def subscripts(self) -> AppliedMap:
        raise NotImplementedError

    @property
    def extent(self) -> Sequence[int]:
        """How many elements it covers in each of the last dimensions: a vector's shape, or empty for a scalar."""
        return ()


class Slice(Operation):
    """Names a strided box in a tensor or memref."""

    __slots__ = ()

    def _indices(self, name: str) -> list[Index]:
        return join_indices(self.property_as(f"static_{name}", DenseArrayAttr).values, self.operand_group(name))

    @property
    def offsets(self) -> list[Index]:
        return self._indices("offsets")

    @property
    def sizes(self) -> list[Index]:
        return self._indices("sizes")

    @property
    def strides(self) -> list[Index]:
        return self._indices("strides")


class DestinationStyle(Operation):
    """On tensors, result k is inits[k] with some of its elements replaced, so the two have one shape."""

    __slots__ = ()

    @property
    def inits(self) -> list[Value]:
        """Its last operands, unless its view says otherwise."""
        return self.operands[len(self.operands) - len(self.results) :]


class Structured(DestinationStyle):
    """A perfect loop nest in one op. Its operands are its inputs, then its inits."""

    __slots__ = ()

    @property
    def inputs(self) -> list[Value]:
        raise NotImplementedError

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        """For each operand, from the loops to its subscripts. They have no symbols."""
        raise NotImplementedError

    @property
    def reduces(self) -> Sequence[bool]:
        """For each loop, whether it is a reduction."""
        raise NotImplementedError

    @property
    def body(self) -> Block:
        """Takes one element of each operand, and yields one for each init."""
        return self.regions[0].blocks[0]
