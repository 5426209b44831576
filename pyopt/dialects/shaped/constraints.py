"""Type constraints that the tensor and memref dialects both use."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.ir.constraints import INTEGER_OR_INDEX, TypeConstraint, holding
from pyopt.ir.types import ShapedType, Type


def narrowed(container: TypeConstraint, clause: str, test: Callable[[ShapedType], bool]) -> TypeConstraint:
    """`container`, if `test` holds. An unranked type has no shape to test, and passes."""

    def accepts(type_: Type) -> bool:
        return container.accepts(type_) and (not isinstance(type_, ShapedType) or test(type_))

    return TypeConstraint(f"{container.summary} {clause}", accepts)


def of_rank(container: TypeConstraint, rank: int) -> TypeConstraint:
    return narrowed(container, f"of rank {rank}", lambda type_: type_.rank == rank)


def with_dimensions(container: TypeConstraint) -> TypeConstraint:
    return narrowed(container, "that is not of rank 0", lambda type_: type_.rank > 0)


def of_static_shape(container: TypeConstraint) -> TypeConstraint:
    return narrowed(container, "of static shape", lambda type_: type_.is_static)


def list_of_sizes(container: TypeConstraint) -> TypeConstraint:
    return holding(of_rank(container, 1), INTEGER_OR_INDEX)
