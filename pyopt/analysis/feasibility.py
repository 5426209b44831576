"""Proves that a system of linear constraints has no integer solution.

Equalities are substituted exactly, every row is divided by its GCD with rounding, and Fourier-Motzkin elimination
does the rest. The answer is one-sided: "no solution" is a proof, and anything else only means that none was found
within the cap on work. This module knows nothing of the IR.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from math import gcd
from typing import Final, NamedTuple

MAX_ROWS: Final = 2000
"""How many rows one question may derive before it is given up."""


class Linear:
    """A constant plus integer multiples of variables. Any hashable object can be a variable. Never changed."""

    __slots__ = ("constant", "terms")

    def __init__(self, terms: Mapping[Hashable, int], constant: int = 0) -> None:
        """No coefficient may be 0."""
        self.terms = terms
        self.constant = constant

    @classmethod
    def of(cls, variable: Hashable) -> Linear:
        return cls({variable: 1})

    @classmethod
    def number(cls, constant: int) -> Linear:
        return cls({}, constant)

    def plus(self, other: Linear, factor: int) -> Linear:
        """`self + other * factor`."""
        terms = dict(self.terms)
        for variable, coefficient in other.terms.items():
            if total := terms.get(variable, 0) + coefficient * factor:
                terms[variable] = total
            else:
                terms.pop(variable, None)
        return Linear(terms, self.constant + other.constant * factor)

    def __add__(self, other: Linear | int) -> Linear:
        return Linear(self.terms, self.constant + other) if isinstance(other, int) else self.plus(other, 1)

    def __sub__(self, other: Linear | int) -> Linear:
        return Linear(self.terms, self.constant - other) if isinstance(other, int) else self.plus(other, -1)

    def __mul__(self, factor: int) -> Linear:
        terms = {variable: coefficient * factor for variable, coefficient in self.terms.items()} if factor else {}
        return Linear(terms, self.constant * factor)

    def __neg__(self) -> Linear:
        return self * -1

    def __repr__(self) -> str:
        return " + ".join([*(f"{factor}*{variable}" for variable, factor in self.terms.items()), str(self.constant)])


class Constraint(NamedTuple):
    """`expr == 0`, or else `expr >= 0`."""

    expr: Linear
    is_equality: bool = False


def at_least(left: Linear, right: Linear | int) -> Constraint:
    return Constraint(left - right)


def at_most(left: Linear, right: Linear | int) -> Constraint:
    return Constraint(-left + right)


def equal(left: Linear, right: Linear | int) -> Constraint:
    return Constraint(left - right, True)


def has_no_solution(constraints: Iterable[Constraint]) -> bool:
    """True only if no integers meet all the constraints. False means that some do, or that it cannot tell."""
    listed = list(constraints)
    equalities = [expr for expr, is_equality in listed if is_equality]
    rows = [expr for expr, is_equality in listed if not is_equality]
    budget = MAX_ROWS
    try:
        while True:
            rows, equalities = _tighten(_substitute(equalities, rows))
            if equalities:
                continue
            rows = _without_one_sided_variables(rows)
            if not rows:
                return False
            variable, derived = _cheapest_variable(rows)
            budget -= derived
            if budget < 0:
                return False
            rows = _eliminate(variable, rows)
    except _Contradiction:
        return True


class _Contradiction(Exception):
    """A row that no integers meet has been derived."""


def _divided(row: Linear, divisor: int) -> Linear:
    """Rounding the constant down loses no integer point of `row >= 0`."""
    if divisor == 1:
        return row
    return Linear({variable: factor // divisor for variable, factor in row.terms.items()}, row.constant // divisor)


def _substitute(equalities: list[Linear], rows: list[Linear]) -> list[Linear]:
    """Rows over fewer variables that have an integer solution exactly if `rows` and `equalities` together have."""
    while equalities:
        equality = equalities.pop()
        divisor = gcd(*equality.terms.values())
        if equality.constant % divisor if divisor else equality.constant:
            raise _Contradiction
        if not divisor:
            continue
        equality = _divided(equality, divisor)
        variable, pivot = min(equality.terms.items(), key=lambda term: abs(term[1]))
        if abs(pivot) == 1:
            change = equality * -pivot
        else:
            # A step of Euclid's algorithm: shifting the variable by multiples of the others maps the integers onto
            # themselves, and leaves the other coefficients smaller than the pivot.
            change = Linear({other: -(f // pivot) for other, f in equality.terms.items() if other != variable})
            equalities.append(equality)
        equalities = [_shifted(row, variable, change) for row in equalities]
        rows = [_shifted(row, variable, change) for row in rows]
    return rows


def _shifted(row: Linear, variable: Hashable, change: Linear) -> Linear:
    """The row with `variable + change` in place of `variable`."""
    return row.plus(change, row.terms[variable]) if variable in row.terms else row


def _tighten(rows: list[Linear]) -> tuple[list[Linear], list[Linear]]:
    """The strongest row of each direction, and the equalities that opposite rows amount to."""
    strongest: dict[frozenset[tuple[Hashable, int]], Linear] = {}
    for row in rows:
        if not row.terms:
            if row.constant < 0:
                raise _Contradiction
            continue
        row = _divided(row, gcd(*row.terms.values()))
        direction = frozenset(row.terms.items())
        if direction not in strongest or row.constant < strongest[direction].constant:
            strongest[direction] = row
    equalities = []
    for row in strongest.values():
        opposite = strongest.get(frozenset([(variable, -factor) for variable, factor in row.terms.items()]))
        if opposite is not None and row.constant + opposite.constant <= 0:
            if row.constant + opposite.constant < 0:
                raise _Contradiction
            equalities.append(row)
    return list(strongest.values()), equalities


def _without_one_sided_variables(rows: list[Linear]) -> list[Linear]:
    """A variable that is bounded on one side only can always be chosen to meet its rows."""
    while True:
        signs = {(variable, factor > 0) for row in rows for variable, factor in row.terms.items()}
        free = {variable for variable, is_positive in signs if (variable, not is_positive) not in signs}
        if not free:
            return rows
        rows = [row for row in rows if free.isdisjoint(row.terms)]


def _cheapest_variable(rows: list[Linear]) -> tuple[Hashable, int]:
    """The variable to eliminate next, and how many rows that derives.

    Where all its lower or all its upper bounds have the coefficient 1, eliminating it adds no false solution.
    """
    bounds: dict[Hashable, tuple[list[int], list[int]]] = {}
    for row in rows:
        for variable, factor in row.terms.items():
            bounds.setdefault(variable, ([], []))[factor < 0].append(abs(factor))

    def cost(variable: Hashable) -> tuple[bool, int]:
        lower, upper = bounds[variable]
        return max(lower) > 1 and max(upper) > 1, len(lower) * len(upper)

    cheapest = min(bounds, key=cost)
    return cheapest, cost(cheapest)[1]


def _eliminate(variable: Hashable, rows: list[Linear]) -> list[Linear]:
    lower = [row for row in rows if row.terms.get(variable, 0) > 0]
    upper = [row for row in rows if row.terms.get(variable, 0) < 0]
    combined = [(low * -high.terms[variable]).plus(high, low.terms[variable]) for low in lower for high in upper]
    return [row for row in rows if variable not in row.terms] + combined
