"""Typed views of the dialect's ops. Each kind of structured op says here what its loop nest is."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from pyopt.dialects.linalg.named_loops import Nest, nest_of
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, Attribute, DenseArrayAttr, EnumAttr, IntegerAttr
from pyopt.ir.core import SEGMENT_SIZES, Operation, Value
from pyopt.ir.interfaces import DestinationStyle, Index, Structured, join_indices
from pyopt.ir.types import MemRefType, TensorType, Type


def element_type(operand: Type) -> Type:
    """What the body sees of an operand. Anything but a ranked tensor or memref, even a vector, is passed whole."""
    return operand.element if isinstance(operand, (TensorType, MemRefType)) else operand


def loop_shape(operand: Type) -> tuple[int, ...]:
    """The sizes of the dimensions that an operand's indexing map subscripts."""
    return operand.shape if isinstance(operand, (TensorType, MemRefType)) else ()


class LinalgOp(Structured):
    """A structured op of this dialect."""

    __slots__ = ()

    @property
    def has_implied_body(self) -> bool:
        """Whether it is a named op, whose custom form has no way to show a changed body."""
        return not isinstance(self, Generic | Map | Reduce)

    @property
    def does_as_named(self) -> bool:
        """Whether it is a named op with the body that its name implies. Generic form can give it another."""
        is_overridden = self.definition.needs_generic_form
        return self.has_implied_body and not (is_overridden and is_overridden(self))

    @property
    def input_count(self) -> int:
        return self.property_as(SEGMENT_SIZES, DenseArrayAttr).values[0]

    @property
    def inputs(self) -> list[Value]:
        return self.operands[: self.input_count]

    @property
    def inits(self) -> list[Value]:
        return self.operands[self.input_count :]


class Generic(LinalgOp):
    __slots__ = ()

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return listed_maps(self.properties["indexing_maps"])

    @property
    def reduces(self) -> Sequence[bool]:
        return _listed_reductions(self.properties["iterator_types"])


class FixedNest(LinalgOp):
    """A named op whose nest stands in `named_loops`."""

    __slots__ = ()

    @property
    def nest(self) -> Nest:
        entries = self.properties.entries
        return nest_of(self.definition.name, entries.get("strides"), entries.get("dilations"))

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return self.nest.maps

    @property
    def reduces(self) -> Sequence[bool]:
        return self.nest.reduces


class Matmul(FixedNest):
    """Its own maps, if it has any, transpose or broadcast its operands."""

    __slots__ = ()

    @property
    def default_maps(self) -> Sequence[AffineMap]:
        return self.nest.maps

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        given = self.properties.entries.get("indexing_maps")
        return self.default_maps if given is None else listed_maps(given)


class Contract(LinalgOp):
    __slots__ = ()

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return listed_maps(self.properties["indexing_maps"])

    @property
    def reduces(self) -> Sequence[bool]:
        return _loops_left_out(self.indexing_maps[-1])


class ParallelNest(LinalgOp):
    """Has one parallel loop for each dimension of its only init."""

    __slots__ = ()

    @property
    def rank(self) -> int:
        return len(loop_shape(self.operands[-1].type))

    @property
    def reduces(self) -> Sequence[bool]:
        return (False,) * self.rank


class Pointwise(ParallelNest):
    """fill, copy, add and the like. An operand of rank 0 is the same at every point."""

    __slots__ = ()

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return _pointwise_maps(*[operand.type for operand in self.operands])


class Elementwise(ParallelNest):
    __slots__ = ()

    @property
    def default_maps(self) -> Sequence[AffineMap]:
        return (_without(self.rank, ()),) * len(self.operands)

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        given = self.properties.entries.get("indexing_maps")
        return () if given is None else listed_maps(given)


class _Unsegmented(ParallelNest):
    """Has no segment sizes: its last operand is its init."""

    __slots__ = ()

    @property
    def input_count(self) -> int:
        return len(self.operands) - 1


class Map(_Unsegmented):
    __slots__ = ()

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return (_without(self.rank, ()),) * len(self.operands)


class Transpose(_Unsegmented):
    __slots__ = ()

    @property
    def permutation(self) -> tuple[int, ...]:
        """Dimension k of the init is dimension `permutation[k]` of the input."""
        return self.property_as("permutation", DenseArrayAttr).values

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return _transposing_maps(self.permutation)


class Broadcast(_Unsegmented):
    __slots__ = ()

    @property
    def dimensions(self) -> tuple[int, ...]:
        """Those of the init that the input lacks."""
        return self.property_as("dimensions", DenseArrayAttr).values

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        rank = self.rank
        return _without(rank, self.dimensions), _without(rank, ())


class Reduce(LinalgOp):
    __slots__ = ()

    @property
    def input_count(self) -> int:
        return len(self.operands) // 2

    @property
    def dimensions(self) -> tuple[int, ...]:
        """Those of the inputs that the inits lack."""
        return self.property_as("dimensions", DenseArrayAttr).values

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        rank, count = len(loop_shape(self.operands[0].type)), self.input_count
        return (_without(rank, ()),) * count + (_without(rank, self.dimensions),) * count

    @property
    def reduces(self) -> Sequence[bool]:
        return _loops_left_out(self.indexing_maps[-1])


class IndexOp(Operation):
    """Its value depends on where it stands: it is an induction variable of the structured op directly around it."""

    __slots__ = ()

    @property
    def dim(self) -> int:
        return self.property_as("dim", IntegerAttr).value


class Transform(DestinationStyle):
    """Writes what it makes of its first operand to its second, by no rule that an indexing map could state."""

    __slots__ = ()

    @property
    def source(self) -> Value:
        return self.operands[0]

    @property
    def dest(self) -> Value:
        return self.operands[1]

    @property
    def inits(self) -> list[Value]:
        return [self.operands[1]]


class Softmax(Transform):
    __slots__ = ()

    @property
    def dimension(self) -> int:
        return self.property_as("dimension", IntegerAttr).value


class Relayout(Transform):
    """Between a plain tensor and a packed one, which has the outer dimensions and then one dimension for each tile."""

    __slots__ = ()

    @property
    def plain(self) -> Value:
        raise NotImplementedError

    @property
    def packed(self) -> Value:
        raise NotImplementedError

    @property
    def inner_dims(self) -> tuple[int, ...]:
        """For each tile, the plain dimension that it cuts."""
        return self.property_as("inner_dims_pos", DenseArrayAttr).values

    @property
    def tiles(self) -> list[Index]:
        static = self.property_as("static_inner_tiles", DenseArrayAttr).values
        return join_indices(static, self.operand_group("inner_tiles"))

    @property
    def outer_permutation(self) -> tuple[int, ...]:
        """For each outer dimension, the plain dimension that it counts. The identity if the op gives none."""
        given = self.properties.get("outer_dims_perm")
        if isinstance(given, DenseArrayAttr) and given.values:
            return given.values
        return tuple(range(self.plain.type_as(TensorType).rank))


class Pack(Relayout):
    __slots__ = ()

    @property
    def plain(self) -> Value:
        return self.source

    @property
    def packed(self) -> Value:
        return self.dest

    @property
    def padding_value(self) -> Value | None:
        return self.optional_operand("padding_value")


class Unpack(Relayout):
    __slots__ = ()

    @property
    def plain(self) -> Value:
        return self.dest

    @property
    def packed(self) -> Value:
        return self.source


@functools.cache
def listed_maps(listed: Attribute) -> tuple[AffineMap, ...]:
    assert isinstance(listed, ArrayAttr)
    return tuple([item for item in listed.items if isinstance(item, AffineMap)])


@functools.cache
def _listed_reductions(listed: Attribute) -> tuple[bool, ...]:
    assert isinstance(listed, ArrayAttr)
    return tuple([isinstance(item, EnumAttr) and item.value == "reduction" for item in listed.items])


@functools.cache
def _loops_left_out(init_map: AffineMap) -> tuple[bool, ...]:
    kept = {loop for result in init_map.results for loop in result.dims()}
    return tuple([loop not in kept for loop in range(init_map.dim_count)])


@functools.cache
def _without(rank: int, dropped: tuple[int, ...]) -> AffineMap:
    """The identity map, less some of its results."""
    return AffineMap.selecting(rank, [loop for loop in range(rank) if loop not in dropped])


@functools.cache
def _pointwise_maps(*operands: Type) -> tuple[AffineMap, ...]:
    rank = len(loop_shape(operands[-1]))
    return tuple([AffineMap.selecting(rank, range(rank) if loop_shape(operand) else ()) for operand in operands])


@functools.cache
def _transposing_maps(permutation: tuple[int, ...]) -> tuple[AffineMap, ...]:
    rank = len(permutation)
    return AffineMap.selecting(rank, map(permutation.index, range(rank))), AffineMap.identity(rank)
