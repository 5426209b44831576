"""What an op's definition can demand of the types of its operands and results.

A type of another dialect cannot be judged, so it passes as a container or as an element wherever one is wanted.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, Literal, NamedTuple

from pyopt.ir import types
from pyopt.ir.types import (
    ContainerType,
    FloatType,
    IntegerType,
    MemRefType,
    OpaqueType,
    TensorType,
    Type,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
)


class TypeConstraint(NamedTuple):
    """The types of one named group of operands or results, and how many there are."""

    summary: str
    """Completes "must be ..."."""
    accepts: Callable[[Type], bool]
    fixed: Type | None = None
    """The one type that it accepts, which custom syntax then need not spell."""
    arity: Literal["one", "maybe", "many"] = "one"


def maybe(constraint: TypeConstraint) -> TypeConstraint:
    return constraint._replace(arity="maybe")


def many(constraint: TypeConstraint) -> TypeConstraint:
    return constraint._replace(arity="many")


def exactly(wanted: Type) -> TypeConstraint:
    return TypeConstraint(str(wanted), lambda type_: type_ is wanted, wanted)


def of_kind(summary: str, *kinds: type[Type]) -> TypeConstraint:
    return TypeConstraint(summary, lambda type_: isinstance(type_, kinds))


def either(*options: TypeConstraint) -> TypeConstraint:
    summary = " or ".join(option.summary for option in options)
    return TypeConstraint(summary, lambda type_: any(option.accepts(type_) for option in options))


def holding(container: TypeConstraint, element: TypeConstraint) -> TypeConstraint:
    """A container of the given kind whose elements meet `element`."""

    def accepts(type_: Type) -> bool:
        return (
            isinstance(type_, ContainerType)
            and container.accepts(type_)
            and (element.accepts(type_.element) or isinstance(type_.element, OpaqueType))
        )

    return TypeConstraint(f"{container.summary} whose element is {element.summary}", accepts)


def like(scalar: TypeConstraint) -> TypeConstraint:
    """The scalar, or a vector or tensor of it."""
    container = holding(either(VECTOR, ANY_TENSOR), scalar)
    return TypeConstraint(
        f"{scalar.summary}, or a vector or tensor of that",
        lambda type_: scalar.accepts(type_) or container.accepts(type_),
    )


def is_signless_integer(type_: Type) -> bool:
    return isinstance(type_, IntegerType) and not type_.signedness


ANY: Final = TypeConstraint("any type", lambda type_: True)
INDEX: Final = exactly(types.INDEX)
BOOL: Final = exactly(types.I1)
INTEGER: Final = of_kind("an integer", IntegerType)
SIGNLESS_INTEGER: Final = TypeConstraint("a signless integer", is_signless_integer)
INTEGER_OR_INDEX: Final = either(SIGNLESS_INTEGER, INDEX)
FLOAT: Final = of_kind("a float", FloatType)
FOREIGN: Final = of_kind("a type of another dialect", OpaqueType)
VECTOR: Final = of_kind("a vector", VectorType)
TENSOR: Final = of_kind("a ranked tensor", TensorType)
ANY_TENSOR: Final = of_kind("a tensor", TensorType, UnrankedTensorType)
MEMREF: Final = of_kind("a ranked memref", MemRefType)
ANY_MEMREF: Final = of_kind("a memref", MemRefType, UnrankedMemRefType)
INDICES: Final = many(INDEX)
