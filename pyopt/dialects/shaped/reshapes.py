"""Reshapes of tensors and memrefs: by groups of dimensions, and by a shape that is known at run time."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Final

from pyopt.dialects.shaped.sizes import (
    check_same_element,
    claims_more,
    is_size_of,
    mixed_indices,
    spell_sizes,
    static_indices,
)
from pyopt.ir.attributes import ArrayAttr, IntegerAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.interfaces import Index, constant_integer
from pyopt.ir.properties import INT64, array_of
from pyopt.ir.types import DYNAMIC, ShapedType

Reassociation = Sequence[Sequence[int]]
"""For each dimension of the collapsed type, the dimensions of the expanded type that it stands for."""

REASSOCIATION: Final = array_of(array_of(INT64))
COLLAPSE_SYNTAX: Final = " $source $reassociation@attrs : @type(source) into @type(result)"
EXPAND_SYNTAX: Final = (
    " $source $reassociation output_shape @mixed(output_shape, static_output_shape)@attrs"
    " : @type(source) into @type(result)"
)
RESHAPE_SYNTAX: Final = " $source($shape)@attrs : @signature(operands, results)"


class Regrouping(Operation):
    """Merges or splits neighbouring dimensions. The elements keep their row-major order."""

    __slots__ = ()

    @property
    def source(self) -> Value:
        return self.operands[0]

    @property
    def reassociation(self) -> list[list[int]]:
        return [
            [item.value for item in group.items if isinstance(item, IntegerAttr)]
            for group in self.property_as("reassociation", ArrayAttr).items
            if isinstance(group, ArrayAttr)
        ]


class Expansion(Regrouping):
    __slots__ = ()

    @property
    def output_shape(self) -> list[Index]:
        return mixed_indices(self, "output_shape")

    def may_trap(self) -> bool:
        """Whether the sizes of some group do not evidently multiply to the size that they split."""
        sizes, shape = self.output_shape, self.source.type_as(ShapedType).shape
        if claims_more(static_indices(self, "output_shape"), self.result.type_as(ShapedType).shape):
            return True
        if not shape:
            return any(size != 1 for size in sizes)
        for dimension, group in enumerate(self.reassociation):
            factors = [sizes[member] for member in group if constant_integer(sizes[member]) != 1]
            if len(factors) == 1 and is_size_of(factors[0], self.source, dimension):
                continue
            numbers = [factor for factor in factors if isinstance(factor, int)]
            if len(numbers) < len(factors) or math.prod(numbers) != shape[dimension]:
                return True
        return False


def reassociation_attribute(groups: Reassociation) -> ArrayAttr:
    return ArrayAttr([ArrayAttr([IntegerAttr(member) for member in group]) for group in groups])


def groups_ending_at(ends: Sequence[int], rank: int) -> Reassociation:
    """Each group stops before one of `ends`, but the last one takes all the dimensions that are left."""
    ends = [*ends[:-1], rank] if ends else []
    return [list(range(start, end)) for start, end in zip([0, *ends], ends, strict=False)]


def groups_without(rank: int, units: Sequence[int]) -> Reassociation:
    """The groups that join each of those dimensions of size 1 to the next other dimension, or else to the last."""
    return groups_ending_at([dim + 1 for dim in range(rank) if dim not in units], rank)


def collapsed_shape(expanded: Sequence[int], groups: Reassociation) -> list[int]:
    sizes = [[expanded[member] for member in group] for group in groups]
    return [DYNAMIC if DYNAMIC in factors else math.prod(factors) for factors in sizes]


def check_regrouping(groups: Reassociation, collapsed: ShapedType, expanded: ShapedType) -> None:
    if expanded.rank < collapsed.rank:
        raise Invalid(f"needs the expanded type {expanded} to have at least the rank of {collapsed}")
    if len(groups) != collapsed.rank:
        raise Invalid(
            f"needs {counted(collapsed.rank, 'group')}, one for each dimension of {collapsed}, but has {len(groups)}"
        )
    if groups and [member for group in groups for member in group] != list(range(expanded.rank)):
        raise Invalid(f"needs its groups to list each dimension of {expanded} once, in order")
    merged = collapsed_shape(expanded.shape, groups)
    if tuple(merged) != collapsed.shape:
        raise Invalid(f"has groups that merge {expanded} into the shape {spell_sizes(merged)}, not into {collapsed}")
    check_same_element(collapsed, expanded)


def check_shape_operand(op: Operation) -> None:
    """A ranked result needs a shape operand with just that many elements."""
    source, shape, result = op.operands[0].type, op.operands[1].type_as(ShapedType), op.result.type
    check_same_element(source, result)
    if isinstance(result, ShapedType) and shape.shape != (result.rank,):
        raise Invalid(f"needs a shape of exactly {counted(result.rank, 'element')} for {result}, but has {shape}")
