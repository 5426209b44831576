"""Affine maps and integer sets. Both are attributes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Self

from pyopt.ir.affine_expr import AffineExpr, Constant, Dim, as_expr
from pyopt.ir.interning import Attribute, Show, intern


class AffineMap(Attribute):
    __slots__ = __match_args__ = ("dim_count", "symbol_count", "results")
    dim_count: int
    symbol_count: int
    results: tuple[AffineExpr, ...]

    def __new__(cls, dim_count: int, symbol_count: int, results: Iterable[AffineExpr | int]) -> Self:
        return intern(cls, dim_count, symbol_count, tuple([as_expr(result) for result in results]))

    @classmethod
    def identity(cls, rank: int) -> Self:
        return cls.selecting(rank, range(rank))

    @classmethod
    def selecting(cls, dim_count: int, positions: Iterable[int]) -> Self:
        """The map whose results are the dimensions at `positions`."""
        return cls(dim_count, 0, [Dim(position) for position in positions])

    @property
    def input_count(self) -> int:
        return self.dim_count + self.symbol_count

    @property
    def is_identity(self) -> bool:
        return self.selected_dims() == list(range(self.dim_count))

    @property
    def is_permutation(self) -> bool:
        return len(self.results) == self.dim_count and self.is_projected_permutation

    @property
    def is_projected_permutation(self) -> bool:
        """Whether each result is a dimension, and none stands twice."""
        selected = self.selected_dims()
        return not self.symbol_count and selected is not None and len(set(selected)) == len(selected)

    def selected_dims(self) -> list[int] | None:
        """The position of each result, if all are plain dimensions."""
        positions = [result.position for result in self.results if isinstance(result, Dim)]
        return positions if len(positions) == len(self.results) else None

    def single_constant(self) -> int | None:
        match self.results:
            case [Constant(value)]:
                return value
        return None

    def evaluate(self, inputs: Sequence[int]) -> list[int]:
        """Its results at a point given as dimensions, then symbols."""
        dims, symbols = inputs[: self.dim_count], inputs[self.dim_count :]
        return [result.evaluate(dims, symbols) for result in self.results]

    def spell(self, show: Show) -> str:
        results = ", ".join([result.spell() for result in self.results])
        return f"affine_map<{_spell_inputs(self.dim_count, self.symbol_count)} -> ({results})>"


class IntegerSet(Attribute):
    __slots__ = __match_args__ = ("dim_count", "symbol_count", "constraints")
    dim_count: int
    symbol_count: int
    constraints: tuple[tuple[AffineExpr, bool], ...]
    """(e, True) means `e == 0`, and (e, False) means `e >= 0`."""

    def __new__(cls, dim_count: int, symbol_count: int, constraints: Iterable[tuple[AffineExpr, bool]]) -> Self:
        return intern(cls, dim_count, symbol_count, tuple(constraints) or ((Constant(0), True),))

    @property
    def input_count(self) -> int:
        return self.dim_count + self.symbol_count

    def contains(self, inputs: Sequence[int]) -> bool:
        dims, symbols = inputs[: self.dim_count], inputs[self.dim_count :]
        values = [(expr.evaluate(dims, symbols), is_equality) for expr, is_equality in self.constraints]
        return all(value == 0 if is_equality else value >= 0 for value, is_equality in values)

    def spell(self, show: Show) -> str:
        parts = [f"{expr.spell()} {'==' if is_equality else '>='} 0" for expr, is_equality in self.constraints]
        return f"affine_set<{_spell_inputs(self.dim_count, self.symbol_count)} : ({', '.join(parts)})>"


def _spell_inputs(dim_count: int, symbol_count: int) -> str:
    dims = ", ".join([f"d{position}" for position in range(dim_count)])
    symbols = ", ".join([f"s{position}" for position in range(symbol_count)])
    return f"({dims})[{symbols}]" if symbols else f"({dims})"
