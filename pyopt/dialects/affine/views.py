"""Typed views of the affine dialect's ops."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import ClassVar, NamedTuple

from pyopt.dialects.atomic_kinds import ATOMIC_KINDS
from pyopt.dialects.control_flow import Conditional, SequentialLoop
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.attributes import FALSE, ArrayAttr, DenseArrayAttr, IntegerAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.interfaces import AffineAccess, AffineLoop, AppliedMap, Index, join_indices
from pyopt.ir.types import VectorType


class MapOp(Operation):
    """affine.apply, affine.min and affine.max."""

    __slots__ = ()

    @property
    def map(self) -> AffineMap:
        return self.property_as("map", AffineMap)

    @property
    def applied(self) -> AppliedMap:
        return AppliedMap(self.map, list(self.operands))


class For(SequentialLoop, AffineLoop):
    __slots__ = ()
    INITS = "inits"

    @property
    def lower_bound(self) -> AppliedMap:
        return AppliedMap(self.property_as("lowerBoundMap", AffineMap), self.operand_group("lowerBoundOperands"))

    @property
    def upper_bound(self) -> AppliedMap:
        return AppliedMap(self.property_as("upperBoundMap", AffineMap), self.operand_group("upperBoundOperands"))

    @property
    def step(self) -> int:
        return self.property_as("step", IntegerAttr).value

    @property
    def lower_bounds(self) -> list[AppliedMap]:
        return [self.lower_bound]

    @property
    def upper_bounds(self) -> list[AppliedMap]:
        return [self.upper_bound]

    @property
    def steps(self) -> list[int]:
        return [self.step]


class Parallel(AffineLoop):
    """Result k combines what the iterations yield by `reductions[k]`.

    All lower bounds share one map and its operands, and so do the upper ones. Groups of results tell them apart.
    """

    __slots__ = ()

    @property
    def is_parallel(self) -> bool:
        return True

    @property
    def induction_variables(self) -> list[Value]:
        return list(self.body.arguments)

    @property
    def inits(self) -> list[Value]:
        return []

    @property
    def iter_args(self) -> list[Value]:
        return []

    @property
    def lower_bounds(self) -> list[AppliedMap]:
        return self.bounds("lower")

    @property
    def upper_bounds(self) -> list[AppliedMap]:
        return self.bounds("upper")

    @property
    def steps(self) -> list[int]:
        return self._integers("steps")

    @property
    def reductions(self) -> list[str]:
        return [ATOMIC_KINDS[number] for number in self._integers("reductions")]

    def all_bounds(self, side: str) -> AppliedMap:
        """`side` is "lower" or "upper"."""
        split = self.property_as("lowerBoundsMap", AffineMap).input_count
        operands = self.operands[:split] if side == "lower" else self.operands[split:]
        return AppliedMap(self.property_as(f"{side}BoundsMap", AffineMap), operands)

    def bounds(self, side: str) -> list[AppliedMap]:
        whole, operands = self.all_bounds(side)
        ends = accumulate(self.property_as(f"{side}BoundsGroups", DenseElementsAttr).integers(), initial=0)
        return [
            AppliedMap(AffineMap(whole.dim_count, whole.symbol_count, whole.results[start:stop]), operands)
            for start, stop in pairwise(ends)
        ]

    def _integers(self, name: str) -> list[int]:
        return [item.value for item in self.property_as(name, ArrayAttr).items if isinstance(item, IntegerAttr)]


class If(Conditional):
    """Its operands are the dimensions and then the symbols of `condition`."""

    __slots__ = ()

    @property
    def condition(self) -> IntegerSet:
        return self.property_as("condition", IntegerSet)


class Subscripted(Operation):
    """Its last operands are a memref and the inputs of its property `map`."""

    __slots__ = ()
    MEMREF_AT: ClassVar[int] = 0

    @property
    def memref(self) -> Value:
        return self.operands[self.MEMREF_AT]

    @property
    def subscripts(self) -> AppliedMap:
        return AppliedMap(self.property_as("map", AffineMap), self.operands[self.MEMREF_AT + 1 :])


class Load(Subscripted, AffineAccess):
    __slots__ = ()


class Store(Subscripted, AffineAccess):
    __slots__ = ()
    MEMREF_AT = 1

    @property
    def value(self) -> Value:
        return self.operands[0]


class VectorLoad(Load):
    __slots__ = ()

    @property
    def extent(self) -> Sequence[int]:
        return self.result.type_as(VectorType).shape


class VectorStore(Store):
    __slots__ = ()

    @property
    def extent(self) -> Sequence[int]:
        return self.value.type_as(VectorType).shape


class Element(NamedTuple):
    memref: Value
    subscripts: AppliedMap


class Dma(Operation):
    """Its operands are, for each of MAPS, a memref and that map's inputs; and then `sizes`."""

    __slots__ = ()
    MAPS: ClassVar[tuple[str, ...]]
    """These are discardable attributes, not properties."""
    SIZE_COUNTS: ClassVar[tuple[int, ...]]

    @property
    def elements(self) -> list[Element]:
        """The source, the destination and the tag, or only the tag."""
        found, start = [], 0
        for name in self.MAPS:
            map_ = self.attributes[name]
            assert isinstance(map_, AffineMap)
            stop = start + 1 + map_.input_count
            found.append(Element(self.operands[start], AppliedMap(map_, self.operands[start + 1 : stop])))
            start = stop
        return found

    @property
    def sizes(self) -> list[Value]:
        """The number of elements, and perhaps a stride and the number of elements in each."""
        return self.operands[sum(1 + len(element.subscripts.operands) for element in self.elements) :]


class DmaStart(Dma):
    __slots__ = ()
    MAPS = ("src_map", "dst_map", "tag_map")
    SIZE_COUNTS = (1, 3)


class DmaWait(Dma):
    __slots__ = ()
    MAPS = ("tag_map",)
    SIZE_COUNTS = (1,)


class MixedRadix(Operation):
    """Converts between a linear index and its digits. The basis may leave out the outermost digit's bound."""

    __slots__ = ()

    @property
    def basis(self) -> list[Index]:
        return join_indices(
            self.property_as("static_basis", DenseArrayAttr).values, self.operand_group("dynamic_basis")
        )

    @property
    def multi_index(self) -> list[Value]:
        raise NotImplementedError

    @property
    def inner_basis(self) -> list[Index]:
        """The bounds of all digits but the first, which alone decide the result."""
        basis = self.basis
        return basis[1:] if len(basis) == len(self.multi_index) else basis


class Delinearize(MixedRadix):
    __slots__ = ()

    @property
    def multi_index(self) -> list[Value]:
        return list(self.results)


class Linearize(MixedRadix):
    __slots__ = ()

    @property
    def multi_index(self) -> list[Value]:
        return self.operand_group("multi_index")

    @property
    def is_disjoint(self) -> bool:
        return self.properties.get("disjoint") not in (None, FALSE)
