"""What the folds of tensors and memrefs share: constant sizes and boxes, and the composition of reshapes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects.rewriting import Folded, Rewriter
from pyopt.dialects.shaped.reshapes import Expansion, Reassociation, Regrouping
from pyopt.dialects.shaped.sizes import DimOf
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.builder import Field
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Index, Slice, constant_integer, split_indices
from pyopt.ir.types import DYNAMIC, INDEX, ShapedType


def shape_of(value: Value) -> tuple[int, ...]:
    return value.type_as(ShapedType).shape


def static_part(indices: Sequence[Index]) -> tuple[int, ...]:
    return tuple([index if isinstance(index, int) else DYNAMIC for index in indices])


def with_constants(indices: Sequence[Index]) -> list[Index]:
    """Each constant as a static number, but for a negative one, which would not verify there."""
    return [index if (n := constant_integer(index)) is None or n < 0 else n for index in indices]


def set_indices(op: Operation, name: str, indices: Sequence[Index], rewriter: Rewriter) -> bool:
    """Set the property `static_<name>` and the operands `<name>`."""
    old = op.operand_group(name)
    static, dynamic = split_indices(indices)
    op.set_property(f"static_{name}", static)
    op.set_operand_group(name, dynamic)
    rewriter.release(old)
    return rewriter.changed(op)


def static_rank(op: Operation) -> Folded:
    type_ = op.operands[0].type
    return IntegerAttr(type_.rank, INDEX) if isinstance(type_, ShapedType) else None


def as_folded(index: Index) -> Folded:
    return IntegerAttr(index, INDEX) if isinstance(index, int) else index


def static_size(op: DimOf) -> Folded:
    size = DYNAMIC if op.dimension is None else shape_of(op.source)[op.dimension]
    return None if size == DYNAMIC else as_folded(size)


class Box(NamedTuple):
    offsets: Sequence[Index]
    sizes: Sequence[Index]
    strides: Sequence[Index]

    @classmethod
    def of(cls, op: Slice) -> Box:
        return cls(op.offsets, op.sizes, op.strides)

    def with_constants(self) -> Box:
        strides = [stride if (n := constant_integer(stride)) in (None, 0, DYNAMIC) else n for stride in self.strides]
        return Box(with_constants(self.offsets), with_constants(self.sizes), strides)

    def leaves(self, shape: Sequence[int]) -> bool:
        """Whether its static numbers put it out of bounds, so that it would not verify on that shape."""
        for extent, offset, size, stride in zip(shape, *map(static_part, self), strict=True):
            last = offset if DYNAMIC in (size, stride) else offset + (size - 1) * stride
            if DYNAMIC not in (extent, offset) and max(offset, last) >= extent:
                return True
        return False

    def is_whole(self, shape: Sequence[Index]) -> bool:
        whole = Box([0] * len(shape), list(shape), [1] * len(shape))
        return self.with_constants() == whole

    def fields(self) -> dict[str, Field]:
        """For building an op."""
        fields: dict[str, Field] = {}
        for name, indices in self._asdict().items():
            fields[f"static_{name}"], fields[name] = split_indices(indices)
        return fields

    def store_in(self, op: Operation, rewriter: Rewriter) -> bool:
        for name, indices in self._asdict().items():
            set_indices(op, name, indices, rewriter)
        return True


def without(items: Sequence[int], dropped: Sequence[int]) -> list[int]:
    return [item for position, item in enumerate(items) if position not in dropped]


# Reshapes


def _follows_from_product(sizes: Sequence[int]) -> bool:
    """Whether the number of elements settles the dynamic sizes. It does for one of them, unless another size is 0."""
    return DYNAMIC not in sizes or (sizes.count(DYNAMIC) == 1 and 0 not in sizes)


def undone_reshape(op: Regrouping) -> Value | None:
    """The value that a reshape gives back: its source, or that of the opposite reshape before it."""
    source, inner = op.source, op.source.op
    if source.type is op.result.type:
        return source
    if not isinstance(inner, Regrouping) or inner.source.type is not op.result.type:
        return None
    shape = shape_of(op.result)
    if _follows_from_product(shape):
        return inner.source
    if inner.reassociation != op.reassociation:
        return None
    # An expansion could split a group in another way than it was merged.
    groups = op.reassociation if isinstance(op, Expansion) else []
    return inner.source if all(_follows_from_product([shape[at] for at in group]) for group in groups) else None


def combined_groups(inner: Regrouping, outer: Regrouping) -> Reassociation | None:
    """The groups of one reshape that does what `inner` and then `outer` do."""
    if isinstance(inner, Expansion) == isinstance(outer, Expansion):
        coarse, fine = (inner, outer) if isinstance(outer, Expansion) else (outer, inner)
        parts = fine.reassociation
        return [[member for at in group for member in parts[at]] for group in coarse.reassociation]
    wide, narrow = (inner, outer) if len(shape_of(inner.source)) > len(shape_of(outer.result)) else (outer, inner)
    if isinstance(inner, Expansion):
        return _unions_of_groups(wide.reassociation, narrow.reassociation)
    shapes = {inner: shape_of(inner.source), outer: shape_of(outer.result)}
    groups: list[list[int]] = []
    for many, few in zip(wide.reassociation, narrow.reassociation, strict=True):
        found = _groups_by_size([shapes[wide][at] for at in many], [shapes[narrow][at] for at in few])
        if found is None:
            return None
        groups += [[many[at] for at in group] for group in found]
    return groups if inner.reassociation else None


def _unions_of_groups(fine: Reassociation, coarse: Reassociation) -> Reassociation | None:
    """For each coarse group, the positions of the fine groups that make it up."""
    groups = [[at for at, part in enumerate(fine) if set(part) <= set(whole)] for whole in coarse]
    return groups if not coarse or sum(map(len, groups)) == len(fine) else None


def _groups_by_size(many: Sequence[int], few: Sequence[int]) -> list[list[int]] | None:
    """How to merge the sizes `many` into `few`, where their products are equal and there is no doubt."""
    if len(few) == 1:
        return [list(range(len(many)))]
    if list(many) == list(few) and _follows_from_product(many):
        return [[at] for at in range(len(many))]
    if DYNAMIC in (*many, *few):
        return None
    groups, start = [], 0
    for size in few[:-1]:
        stop = next((at for at in range(start + 1, len(many)) if math.prod(many[start:at]) == size), None)
        if stop is None:
            return None
        groups.append(list(range(start, stop)))
        start = stop
    return [*groups, list(range(start, len(many)))] if math.prod(many[start:]) == few[-1] else None


def expanded_sizes(inner: Regrouping, outer: Regrouping) -> list[Index] | None:
    """The sizes of the result of `outer`, where they are known without computing."""
    if isinstance(outer, Expansion):
        return outer.output_shape
    if not isinstance(inner, Expansion):
        return None
    sizes: list[Index] = []
    for size, group in zip(shape_of(outer.result), outer.reassociation, strict=True):
        factors = [factor for at in group if (factor := inner.output_shape[at]) != 1]
        if size == DYNAMIC and len(factors) != 1:
            return None
        sizes.append(factors[0] if size == DYNAMIC else size)
    return sizes
