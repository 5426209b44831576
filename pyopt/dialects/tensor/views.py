"""Typed views of the tensor ops. A view's `may_trap` says whether the op could be undefined for its operands."""

from __future__ import annotations

from pyopt.dialects.shaped.reshapes import Expansion, Regrouping
from pyopt.dialects.shaped.sizes import (
    DimOf,
    claims_more,
    claims_more_shape,
    is_size_of,
    may_be_negative,
    may_be_out_of_bounds,
    mixed_indices,
    static_indices,
    static_sum,
)
from pyopt.dialects.shaped.slices import dropped_unit_dims, may_leave
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.interfaces import DestinationStyle, Index, Slice, join_indices
from pyopt.ir.types import DYNAMIC, TensorType


class TensorSlice(Slice):
    """`part` is the box in `whole`, without the dimensions `dropped_dims`."""

    __slots__ = ()

    @property
    def source(self) -> Value:
        return self.operands[0]

    @property
    def whole(self) -> Value:
        raise NotImplementedError

    @property
    def part(self) -> Value:
        raise NotImplementedError

    @property
    def dropped_dims(self) -> list[int]:
        """The dimensions of `whole`, each of size 1 in the box, that `part` does not have."""
        dropped = dropped_unit_dims(static_indices(self, "sizes"), self.part.type_as(TensorType).shape)
        assert dropped is not None
        return dropped

    @property
    def kept_sizes(self) -> list[Index]:
        """One for each dimension of `part`."""
        dropped = self.dropped_dims
        return [size for dimension, size in enumerate(self.sizes) if dimension not in dropped]


class ExtractSlice(TensorSlice):
    __slots__ = ()

    @property
    def whole(self) -> Value:
        return self.operands[0]

    @property
    def part(self) -> Value:
        return self.results[0]

    def may_trap(self) -> bool:
        return may_leave(self, self.source)


class SliceInsertion(TensorSlice):
    __slots__ = ()

    @property
    def dest(self) -> Value:
        return self.operands[1]

    @property
    def whole(self) -> Value:
        return self.operands[1]

    @property
    def part(self) -> Value:
        return self.operands[0]

    def may_trap(self) -> bool:
        fits = all(is_size_of(size, self.source, dimension) for dimension, size in enumerate(self.kept_sizes))
        return not fits or may_leave(self, self.dest)


class InsertSlice(SliceInsertion, DestinationStyle):
    __slots__ = ()

    @property
    def inits(self) -> list[Value]:
        return [self.dest]


class ParallelInsertSlice(SliceInsertion):
    __slots__ = ()


class Extract(Operation):
    __slots__ = ()

    @property
    def source(self) -> Value:
        return self.operands[0]

    @property
    def indices(self) -> list[Value]:
        return self.operands[1:]

    def may_trap(self) -> bool:
        return may_be_out_of_bounds(self.source, self.indices)


class Insert(DestinationStyle):
    __slots__ = ()

    @property
    def scalar(self) -> Value:
        return self.operands[0]

    @property
    def dest(self) -> Value:
        return self.operands[1]

    @property
    def indices(self) -> list[Value]:
        return self.operands[2:]

    @property
    def inits(self) -> list[Value]:
        return [self.dest]

    def may_trap(self) -> bool:
        return may_be_out_of_bounds(self.dest, self.indices)


class Sized(Operation):
    """Makes a tensor, and has an operand for each dynamic size of it."""

    __slots__ = ()

    @property
    def dynamic_sizes(self) -> list[Value]:
        return self.operand_group("dynamic_sizes")

    @property
    def sizes(self) -> list[Index]:
        return join_indices(self.result.type_as(TensorType).shape, self.dynamic_sizes)

    def may_trap(self) -> bool:
        return may_be_negative(self.dynamic_sizes)


class Empty(Sized):
    __slots__ = ()


class Dim(DimOf):
    __slots__ = ()


class Conversion(Operation):
    """Gives a tensor another type, whose shape may be more or less static."""

    __slots__ = ()

    @property
    def source(self) -> Value:
        return self.operands[0]

    def may_trap(self) -> bool:
        return claims_more_shape(self.source.type, self.result.type)


class Cast(Conversion):
    __slots__ = ()


class Pad(Operation):
    __slots__ = ()

    @property
    def source(self) -> Value:
        return self.operands[0]

    @property
    def low(self) -> list[Index]:
        return mixed_indices(self, "low")

    @property
    def high(self) -> list[Index]:
        return mixed_indices(self, "high")

    @property
    def body(self) -> Block:
        """Takes the subscripts of a padding element in the result, and yields that element."""
        return self.regions[0].entry

    @property
    def padded_shape(self) -> list[int]:
        """What the types and the static amounts say of the result. Its own type may say more."""
        shape = self.source.type_as(TensorType).shape
        terms = zip(static_indices(self, "low"), shape, static_indices(self, "high"), strict=True)
        return [static_sum(numbers) for numbers in terms]

    def may_trap(self) -> bool:
        claimed = self.result.type_as(TensorType).shape
        return may_be_negative([*self.low, *self.high]) or claims_more(self.padded_shape, claimed)


class Concat(Operation):
    __slots__ = ()

    @property
    def dimension(self) -> int:
        return self.property_as("dim", IntegerAttr).value

    @property
    def input_sizes(self) -> list[tuple[int, ...]]:
        """For each dimension, its static size in each input."""
        return list(zip(*[operand.type_as(TensorType).shape for operand in self.operands], strict=True))

    def may_trap(self) -> bool:
        sizes = self.input_sizes
        joined = sizes.pop(self.dimension)
        claimed = self.result.type_as(TensorType).shape[self.dimension]
        return any(DYNAMIC in across for across in sizes) or claimed not in (DYNAMIC, static_sum(joined))


class ExpandShape(Expansion):
    __slots__ = ()


class CollapseShape(Regrouping):
    __slots__ = ()

    def may_trap(self) -> bool:
        """MLIR lets any tensor collapse to rank 0, though only one with a single element can."""
        return not self.reassociation and any(size != 1 for size in self.source.type_as(TensorType).shape)
