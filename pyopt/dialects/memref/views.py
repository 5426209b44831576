"""Typed views of the memref ops. A view's `may_trap` says whether the op could be undefined for its operands."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from pyopt.dialects.memref import layout
from pyopt.dialects.shaped.reshapes import Expansion, Regrouping
from pyopt.dialects.shaped.sizes import (
    DimOf,
    claims_more,
    claims_more_shape,
    may_be_out_of_bounds,
    mixed_indices,
    static_indices,
)
from pyopt.dialects.shaped.slices import dropped_unit_dims, may_leave
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, StridedLayoutAttr, StringAttr, SymbolRefAttr, TypeAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Index, Slice, ViewLike, join_indices
from pyopt.ir.types import DYNAMIC, MemRefType

# Memory and where it comes from


class Allocation(Operation):
    """`alloc` or `alloca`."""

    __slots__ = ()

    @property
    def dynamic_sizes(self) -> list[Value]:
        return self.operand_group("dynamic_sizes")

    @property
    def sizes(self) -> list[Index]:
        return join_indices(self.result.type_as(MemRefType).shape, self.dynamic_sizes)


class Global(Operation):
    __slots__ = ()

    @property
    def symbol(self) -> str:
        return self.property_as("sym_name", StringAttr).value

    @property
    def type(self) -> MemRefType:
        found = self.property_as("type", TypeAttr).value
        assert isinstance(found, MemRefType)
        return found

    @property
    def is_constant(self) -> bool:
        return "constant" in self.properties

    @property
    def initial_value(self) -> Attribute | None:
        """Its elements, UNIT if it is `uninitialized`, and None if it is defined in another module."""
        return self.properties.get("initial_value")


class GetGlobal(Operation):
    __slots__ = ()

    @property
    def reference(self) -> SymbolRefAttr:
        return self.property_as("name", SymbolRefAttr)

    @property
    def symbol(self) -> str:
        return self.reference.root


class DistinctObjects(Operation):
    """Result k is operand k, with the promise that no two of the results overlap."""

    __slots__ = ()

    def viewed_by(self, result: Value) -> Value:
        return self.operands[result.index]


class Dim(DimOf):
    __slots__ = ()


# Accesses


class ElementAccess(Operation):
    """Reads or writes one element of a memref. Its subscripts are its last operands."""

    __slots__ = ()

    @property
    def memref(self) -> Value:
        return self.operand("memref")

    @property
    def indices(self) -> list[Value]:
        return self.operand_group("indices")

    def may_trap(self) -> bool:
        """An `alignment` is a promise, which may hold only where the access stands."""
        return "alignment" in self.properties or may_be_out_of_bounds(self.memref, self.indices)


class Load(ElementAccess):
    __slots__ = ()


class Store(ElementAccess):
    __slots__ = ()

    @property
    def value(self) -> Value:
        return self.operands[0]


class Place(NamedTuple):
    memref: Value
    indices: list[Value]


class Transfer(NamedTuple):
    source: Place
    destination: Place
    element_count: Value
    tag: Place
    striding: list[Value]
    """Nothing, or the stride and the number of elements in each."""


class DmaStart(Operation):
    __slots__ = ()

    @property
    def transfer(self) -> Transfer:
        """Its operands, which only the ranks of its memrefs divide."""
        source, rest = _take_place(self.operands)
        destination, rest = _take_place(rest)
        tag, striding = _take_place(rest[1:])
        return Transfer(source, destination, rest[0], tag, striding)


def _take_place(operands: list[Value]) -> tuple[Place, list[Value]]:
    end = 1 + operands[0].type_as(MemRefType).rank
    return Place(operands[0], operands[1:end]), operands[end:]


# Views of memory


class Cast(ViewLike):
    __slots__ = ()

    def may_trap(self) -> bool:
        source, result = self.viewed.type, self.result.type
        if claims_more_shape(source, result):
            return True
        if not isinstance(source, MemRefType) or not isinstance(result, MemRefType) or source.layout is result.layout:
            return False
        known, claimed = layout.strides_and_offset(source), layout.strides_and_offset(result)
        if (
            known is None
            or claimed is None
            or claims_more((*known.strides, known.offset), (*claimed.strides, claimed.offset))
        ):
            return True
        # The identity layout fixes even the strides that depend on dynamic sizes, and a map can tie two together.
        return not isinstance(result.layout, StridedLayoutAttr) and DYNAMIC in (*claimed.strides, claimed.offset)


class SubView(Slice, ViewLike):
    __slots__ = ()

    @property
    def source(self) -> Value:
        return self.operands[0]

    @property
    def full_layout(self) -> layout.Strided | None:
        """The layout of the box with all its dimensions."""
        source = layout.strides_and_offset(self.source.type_as(MemRefType))
        return source and layout.sliced(source, static_indices(self, "offsets"), static_indices(self, "strides"))

    @property
    def dropped_dims(self) -> list[int]:
        """The dimensions of size 1 that the result does not have. Where there is a choice, its strides tell."""
        sizes, result = static_indices(self, "sizes"), self.result.type_as(MemRefType)
        by_shape = dropped_unit_dims(sizes, result.shape)
        assert by_shape is not None
        full, kept = self.full_layout, layout.strides_and_offset(result)
        if full is None or kept is None or len(by_shape) in (0, sizes.count(1)):
            return by_shape
        spare = Counter(full.strides) - Counter(kept.strides)
        dropped = []
        for dimension, (size, stride) in enumerate(zip(sizes, full.strides, strict=True)):
            if size == 1 and spare[stride]:
                spare[stride] -= 1
                dropped.append(dimension)
        return dropped

    def may_trap(self) -> bool:
        return may_leave(self, self.source)


class ReinterpretCast(ViewLike):
    """Its offset and strides count from the start of the allocation, so it is no Slice of its source."""

    __slots__ = ()

    @property
    def offset(self) -> Index:
        return mixed_indices(self, "offsets")[0]

    @property
    def sizes(self) -> list[Index]:
        return mixed_indices(self, "sizes")

    @property
    def strides(self) -> list[Index]:
        return mixed_indices(self, "strides")


class ExpandShape(Expansion, ViewLike):
    __slots__ = ()


class CollapseShape(Regrouping, ViewLike):
    __slots__ = ()

    def may_trap(self) -> bool:
        source = self.source.type_as(MemRefType)
        if layout.has_identity_layout(source):
            return False
        strided = layout.strides_and_offset(source)
        return strided is None or not all(
            layout.is_contiguous(strided, group, source.shape) for group in self.reassociation
        )


class Transpose(ViewLike):
    __slots__ = ()

    @property
    def permutation(self) -> list[int]:
        """Dimension k of the result is dimension `permutation[k]` of the source."""
        selected = self.property_as("permutation", AffineMap).selected_dims()
        assert selected is not None
        return selected
