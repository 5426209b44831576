"""Canonical index expressions have the values of the arithmetic that they stand for, and equal spellings meet."""

import itertools
import operator
import random

import pytest

from pyopt.analysis.index_expr import (
    Counter,
    Unknown,
    bounds,
    ceildiv,
    divide_exactly,
    floordiv,
    is_nonnegative,
    maximum,
    minimum,
    mod,
    of_atom,
    recombined,
    same,
    substitute,
)

SIZE, ANY, DIVISOR = Unknown(1, None, 0), Unknown(2, None), Unknown(3, None, 0)
COUNT = Counter(4, None, 0, 3, ceildiv(of_atom(SIZE), 3), of_atom(SIZE))
"""Of a loop from 0 to SIZE in steps of 3."""
FIXED = Counter(5, None, 0, 1, 4, 4)
N, X, T, K, J = map(of_atom, (SIZE, ANY, DIVISOR, COUNT, FIXED))

POINTS = [
    {SIZE: n, ANY: x, DIVISOR: t, COUNT: k, FIXED: j}
    for n, x, t, j in itertools.product((1, 3, 4, 8), (-5, 0, 7), (1, 3), (0, 1, 3))
    for k in range(-(-n // 3))
]
OPERATIONS = [(operator.add,) * 2, (operator.sub,) * 2, (operator.mul,) * 2, (minimum, min), (maximum, max)]
DIVISIONS = [(floordiv, operator.floordiv), (mod, operator.mod), (ceildiv, lambda a, b: -(-a // b))]


def random_expression(rng, depth):
    """An expression, and its value at each point by Python's own arithmetic."""
    if depth == 0:
        leaf = rng.choice([SIZE, ANY, DIVISOR, COUNT, FIXED, rng.randint(-4, 9), rng.randint(1, 4)])
        return (leaf, [leaf] * len(POINTS)) if isinstance(leaf, int) else (of_atom(leaf), [p[leaf] for p in POINTS])
    lhs, left = random_expression(rng, depth - 1)
    if rng.random() < 0.35:
        symbolic, plain = rng.choice(DIVISIONS)
        divisor = rng.choice([T, T + 1, 2, 3, 4, 6])
        rhs, right = divisor, [substitute(divisor, point.get) for point in POINTS]
    else:
        symbolic, plain = rng.choice(OPERATIONS)
        rhs, right = random_expression(rng, rng.randrange(depth))
    return symbolic(lhs, rhs), list(map(plain, left, right))


@pytest.mark.parametrize("seed", range(4))
def test_simplifying_keeps_every_value_and_every_claim_is_true(seed):
    rng = random.Random(seed)
    for _ in range(50):
        expr, expected = random_expression(rng, rng.randint(1, 4))
        sample = rng.sample(range(len(POINTS)), 25)
        for form in (expr, recombined(expr)):
            assert [substitute(form, POINTS[at].get) for at in sample] == [expected[at] for at in sample]
        low, high = bounds(expr)
        assert low <= min(expected) and max(expected) <= high
        assert min(expected) >= 0 or not is_nonnegative(expr)
        for divisor in (2, 3):
            assert divide_exactly(expr, divisor) is None or not any(value % divisor for value in expected)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (minimum(X + 4, N) - X, minimum(N - X, 4)),
        (floordiv(N + T - 1, T), ceildiv(N, T)),
        (floordiv(floordiv(X, 2), 3), floordiv(X, 6)),
        (floordiv(X, 4) * 4 + mod(X, 4), X),
        (mod(X * 4, 16), mod(X, 4) * 4),
        (minimum(N, ceildiv(N, T) * T), N),
        (maximum(N - K * 3, 0), N - K * 3),
        (minimum(4, 16 - J * 4), 4),
        (divide_exactly((N + 2) * (T + 1), T + 1), N + 2),
    ],
)
def test_two_spellings_of_one_quantity_are_the_same(first, second):
    assert same(first, second)


@pytest.mark.parametrize(
    ("first", "second"), [(floordiv(N, 4) * 4, N), (minimum(X, 4), minimum(X, 5)), (maximum(X, 0), X), (N, T)]
)
def test_quantities_that_can_differ_are_not(first, second):
    assert not same(first, second)
