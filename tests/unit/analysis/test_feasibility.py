"""The integer feasibility test never calls a solvable system empty, and finds nearly all that are."""

import itertools
import random

import pytest

from pyopt.analysis import feasibility
from pyopt.analysis.feasibility import Constraint, Linear, at_least, at_most, equal, has_no_solution

X, Y, Z = (Linear.of(name) for name in "xyz")


def random_system(rng, names):
    def row():
        terms = {name: rng.choice([-4, -3, -2, -1, -1, 1, 1, 2, 3, 6]) for name in rng.sample(names, rng.randint(1, 3))}
        return Constraint(Linear(terms, rng.randint(-9, 9)), rng.random() < 0.2)

    return [row() for _ in range(rng.randint(2, 8))]


def holds(constraint, point):
    value = constraint.expr.constant + sum(factor * point[name] for name, factor in constraint.expr.terms.items())
    return value == 0 if constraint.is_equality else value >= 0


def test_parity_separates_what_the_rationals_do_not():
    assert has_no_solution([equal(X * 2, 5)])
    assert has_no_solution([equal(X * 6 + Y * 10, Z * 4 + 1)])
    assert has_no_solution([at_least(X * 4, 5), at_most(X * 4, 7)])
    assert not has_no_solution([at_least(X * 4, 5), at_most(X * 4, 8)])


def test_an_equality_without_a_unit_coefficient_is_solved_exactly():
    box = [at_least(X, 0), at_least(Y, 0)]
    assert has_no_solution([*box, equal(X * 3 + Y * 5, 7)])
    assert not has_no_solution([*box, equal(X * 3 + Y * 5, 8)])


def test_a_cycle_of_strict_orderings_is_empty():
    assert has_no_solution([at_least(Y, X + 1), at_least(Z, Y), at_least(X, Z)])
    assert not has_no_solution([at_least(Y, X), at_least(Z, Y), at_least(X, Z)])


def test_the_cap_on_work_gives_up_rather_than_guesses(monkeypatch):
    monkeypatch.setattr(feasibility, "MAX_ROWS", 0)
    assert not has_no_solution([at_least(Y, X + 1), at_least(Z, Y), at_least(X, Z)])


def test_agrees_with_enumeration_in_a_box():
    rng, names = random.Random(0), ["x", "y", "z"]
    box = [bound for variable in (X, Y, Z) for bound in (at_least(variable, -3), at_most(variable, 3))]
    points = [dict(zip(names, values, strict=True)) for values in itertools.product(range(-3, 4), repeat=3)]
    empty = proved = 0
    for _ in range(300):
        system = random_system(rng, names)
        is_empty = not any(all(holds(constraint, point) for constraint in system) for point in points)
        answer = has_no_solution(system + box)
        assert is_empty or not answer, system
        empty, proved = empty + is_empty, proved + answer
    assert proved >= 0.97 * empty > 50


def test_agrees_with_isl():
    isl = pytest.importorskip("islpy")
    rng, names = random.Random(1), ["a", "b", "c", "d", "e"]
    empty = proved = 0
    for _ in range(1500):
        system = random_system(rng, names)
        rows = " and ".join(f"{expr} {'=' if is_equality else '>='} 0" for expr, is_equality in system)
        is_empty = isl.BasicSet(f"{{ [{', '.join(names)}] : {rows} }}".replace("+ -", "- ")).is_empty()
        answer = has_no_solution(system)
        assert is_empty or not answer, system
        empty, proved = empty + is_empty, proved + answer
    assert proved >= 0.97 * empty > 200
