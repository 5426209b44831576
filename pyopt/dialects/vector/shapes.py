"""Vector types as lists of dimensions, and the types that follow from an op's operands."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pyopt.ir.affine_expr import Constant, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.diagnostics import Invalid, counted
from pyopt.ir.elements import NumberType
from pyopt.ir.types import I1, ComplexType, OpaqueType, ShapedType, Type, VectorType, element_of

_MOST_SEPARATE_ELEMENTS = 1 << 20
"""Far beyond any real use. It keeps a mistyped size from exhausting memory."""


class Dimension(NamedTuple):
    size: int
    scalable: bool = False


def dimensions(vector: VectorType) -> list[Dimension]:
    return [Dimension(*pair) for pair in zip(vector.shape, vector.scalable, strict=True)]


def vector_of(dims: Sequence[Dimension], element: Type) -> VectorType:
    return VectorType([dim.size for dim in dims], element, [dim.scalable for dim in dims])


def vector_or_scalar(dims: Sequence[Dimension], element: Type) -> Type:
    return vector_of(dims, element) if dims else element


def rank_of(type_: Type) -> int:
    """0 for a scalar."""
    return type_.rank if isinstance(type_, VectorType) else 0


def require_one_element_type(types: Iterable[Type]) -> None:
    first, *others = types
    for other in others:
        if element_of(other) is not element_of(first):
            raise Invalid(f"needs {first} and {other} to have one element type")


def elements(vector: VectorType) -> list[Type]:
    if vector.element_count > _MOST_SEPARATE_ELEMENTS:
        raise Invalid(f"cannot have a value for each of the {vector.element_count} elements of {vector}")
    return [vector.element] * vector.element_count


def shuffled(first: VectorType, mask: DenseArrayAttr) -> VectorType:
    if not mask.values:
        raise Invalid("needs at least one position in its mask")
    return VectorType([len(mask.values), *first.shape[1:]], first.element)


def interleaved(half: VectorType) -> VectorType:
    *outer, last = dimensions(half) or [Dimension(1)]
    return vector_of([*outer, last._replace(size=last.size * 2)], half.element)


def deinterleaved(whole: VectorType) -> VectorType:
    *outer, last = dimensions(whole)
    if last.size % 2:
        raise Invalid(f"needs the last dimension of {whole} to be even")
    return vector_of([*outer, last._replace(size=last.size // 2)], whole.element)


def reduced(source: VectorType, reduction_dims: DenseArrayAttr) -> Type:
    kept = [dim for at, dim in enumerate(dimensions(source)) if at not in reduction_dims.values]
    return vector_or_scalar(kept, source.element)


def outer_product(lhs: Type, rhs: Type) -> VectorType:
    """`rhs` may be a scalar, which scales `lhs`."""
    if not isinstance(lhs, VectorType) or lhs.rank != 1:
        raise Invalid(f"needs its first operand to be a vector of rank 1, but it is {lhs}")
    if not isinstance(rhs, VectorType):
        return lhs
    if rhs.rank != 1:
        raise Invalid(f"needs its second operand to be a scalar or a vector of rank 1, but it is {rhs}")
    return vector_of(dimensions(lhs) + dimensions(rhs), lhs.element)


def transferred_rank(base: ShapedType, vector: VectorType) -> int:
    """How many of the vector's dimensions run along the base. The rest lie inside its elements."""
    if vector.rank < rank_of(base.element):
        raise Invalid(f"cannot hold the elements of {base} in {vector}, whose rank is lower")
    return vector.rank - rank_of(base.element)


def minor_identity(dim_count: int, result_count: int) -> AffineMap:
    return AffineMap.selecting(dim_count, range(dim_count - result_count, dim_count))


def default_permutation(base: ShapedType, vector: VectorType) -> AffineMap:
    """A transfer runs along the last dimensions of its base unless it says otherwise."""
    rank = transferred_rank(base, vector)
    if rank > base.rank:
        raise Invalid(f"needs a permutation_map, since {vector} has more dimensions than {base}")
    return minor_identity(base.rank, rank)


def transfer_mask(vector: VectorType, permutation: AffineMap) -> VectorType:
    """A transfer's mask is in the order of the base's dimensions, and leaves out those that are broadcast."""
    require_transfer_permutation(permutation)
    if len(permutation.results) != vector.rank:
        raise Invalid(f"cannot mask {vector} by a permutation_map with {counted(len(permutation.results), 'result')}")
    along = zip(permutation.results, dimensions(vector), strict=True)
    in_base_order = sorted((result.position, dim) for result, dim in along if isinstance(result, Dim))
    return vector_of([dim for _, dim in in_base_order] or [Dimension(1)], I1)


def require_transfer_permutation(permutation: AffineMap) -> None:
    used = [result for result in permutation.results if result is not Constant(0)]
    if permutation.symbol_count or len(set(used)) < len(used) or not all(isinstance(result, Dim) for result in used):
        raise Invalid(
            f"needs a permutation_map without symbols whose results are different dimensions or 0, not {permutation}"
        )


def row_bits(type_: Type) -> int | None:
    """The bits in a scalar, or along the last dimension of a vector. None if only another dialect knows."""
    if isinstance(type_, VectorType):
        bits = row_bits(type_.element)
        return None if bits is None else bits * (type_.shape[-1] if type_.rank else 1)
    if isinstance(type_, ComplexType):
        bits = row_bits(type_.element)
        return None if bits is None else 2 * bits
    return type_.width if isinstance(type_, NumberType) else None


def is_vector_element(type_: Type) -> bool:
    return isinstance(type_, NumberType | OpaqueType)


def passed_through(results: Sequence[Type]) -> Type:
    if not results:
        raise Invalid("takes a pass-through value only if it has a result")
    return results[0]
