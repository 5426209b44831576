"""Typed views of vector ops."""

from __future__ import annotations

from pyopt.dialects.vector import shapes
from pyopt.ir.affine_expr import Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import TRUE, ArrayAttr, EnumAttr
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.interfaces import Access
from pyopt.ir.types import I1, ShapedType, VectorType


class Mask(Operation):
    """`vector.mask`. It changes what the op inside it means, so that op is not equal to a like one elsewhere."""

    __slots__ = ()

    @property
    def body(self) -> Block:
        return self.regions[0].entry

    @property
    def masked(self) -> Operation | None:
        """None where the body only yields."""
        return self.body.terminator.previous


class Maskable(Operation):
    """An op that may stand in a `vector.mask`."""

    __slots__ = ()

    @property
    def mask_type(self) -> VectorType:
        raise NotImplementedError


class Reduction(Maskable):
    """`vector.reduction` and `vector.multi_reduction`."""

    __slots__ = ()

    @property
    def mask_type(self) -> VectorType:
        return self.operands[0].type_as(VectorType).with_element(I1)


class OuterProduct(Maskable):
    __slots__ = ()

    @property
    def mask_type(self) -> VectorType:
        return self.result.type_as(VectorType).with_element(I1)


class Gather(Maskable):
    __slots__ = ()

    @property
    def mask_type(self) -> VectorType:
        return self.operand("lanes").type_as(VectorType).with_element(I1)


class Contraction(Maskable):
    __slots__ = ()

    @property
    def indexing_maps(self) -> list[AffineMap]:
        """For the left operand, the right one and the accumulator."""
        return [item for item in self.property_as("indexing_maps", ArrayAttr).items if isinstance(item, AffineMap)]

    @property
    def iterator_types(self) -> list[str]:
        items = self.property_as("iterator_types", ArrayAttr).items
        return [item.value for item in items if isinstance(item, EnumAttr)]

    @property
    def loops(self) -> dict[int, shapes.Dimension]:
        """The extent of each loop that the left or right operand runs along."""
        found: dict[int, shapes.Dimension] = {}
        for operand, map_ in zip(self.operands[:2], self.indexing_maps, strict=False):
            found.update(zip(map_.selected_dims() or (), shapes.dimensions(operand.type_as(VectorType)), strict=True))
        return found

    @property
    def mask_type(self) -> VectorType:
        return shapes.vector_of([dim for _, dim in sorted(self.loops.items())], I1)


class Transfer(Maskable):
    """Moves a vector from or to the box of a memref or tensor that starts at `indices`."""

    __slots__ = ()

    @property
    def vector(self) -> Value:
        """What is read, or what is written."""
        raise NotImplementedError

    @property
    def base(self) -> Value:
        return self.operand("base")

    @property
    def indices(self) -> list[Value]:
        return self.operand_group("indices")

    @property
    def permutation_map(self) -> AffineMap:
        """From the dimensions of the base to those of the vector. A result of 0 broadcasts."""
        return self.property_as("permutation_map", AffineMap)

    @property
    def mask(self) -> Value | None:
        """Its own mask operand. See also `is_masked`."""
        return self.optional_operand("mask")

    @property
    def is_masked(self) -> bool:
        """Whether it has a mask operand or stands in a `vector.mask`."""
        return self.mask is not None or isinstance(self.parent_op, Mask)

    @property
    def in_bounds(self) -> list[bool]:
        """For each result of the permutation map, whether the box is promised to fit in the base."""
        return [item is TRUE for item in self.property_as("in_bounds", ArrayAttr).items]

    @property
    def extents(self) -> list[int] | None:
        """The size of the box in each dimension of the base. None if it scales, or if elements are reinterpreted."""
        base, vector = self.base.type_as(ShapedType), self.vector.type_as(VectorType)
        along = self.permutation_map.results
        if any(vector.scalable):
            return None
        if shapes.vector_or_scalar(shapes.dimensions(vector)[len(along) :], vector.element) is not base.element:
            return None
        sizes = dict(zip(along, vector.shape, strict=False))
        return [sizes.get(Dim(position), 1) for position in range(base.rank)]

    def footprint(self) -> Access | None:
        extents = self.extents
        return None if extents is None else Access(self.base, self.indices, extents)

    @property
    def mask_type(self) -> VectorType:
        return shapes.transfer_mask(self.vector.type_as(VectorType), self.permutation_map)


class TransferRead(Transfer):
    __slots__ = ()

    @property
    def vector(self) -> Value:
        return self.result

    @property
    def padding(self) -> Value:
        return self.operand("padding")


class TransferWrite(Transfer):
    """On a tensor, its result is the base with the box replaced."""

    __slots__ = ()

    @property
    def vector(self) -> Value:
        return self.operands[0]
