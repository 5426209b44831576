"""The kinds of type that vector ops ask for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyopt.ir.constraints import BOOL, MEMREF, TENSOR, TypeConstraint, either, holding
from pyopt.ir.types import MemRefType, VectorType


def _vector_that(summary: str, test: Callable[[VectorType], bool]) -> TypeConstraint:
    return TypeConstraint(summary, lambda type_: isinstance(type_, VectorType) and test(type_))


RANKED: Final = _vector_that("a vector of rank 1 or more", lambda vector: vector.rank > 0)
FIXED: Final = _vector_that("a vector that is not scalable", lambda vector: not any(vector.scalable))
ROW: Final = _vector_that("a vector of rank 1", lambda vector: vector.rank == 1)
SCALABLE_ROW: Final = _vector_that("a scalable vector of rank 1", lambda vector: vector.scalable == (True,))
LANE_MASK: Final = holding(RANKED, BOOL)
FIXED_LANE_MASK: Final = holding(
    _vector_that("a fixed-size vector of rank 1 or more", lambda vector: set(vector.scalable) == {False}), BOOL
)
MEMREF_OR_TENSOR: Final = either(MEMREF, TENSOR)
STATIC_MEMREF: Final = TypeConstraint(
    "a memref of static shape", lambda type_: isinstance(type_, MemRefType) and type_.is_static
)
