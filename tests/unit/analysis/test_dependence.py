"""The search for an overlapping access never misses one that enumeration finds, and raises few false alarms."""

import itertools
import random

import pyopt
from pyopt.analysis import dependence
from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.dependence import Access, AccessSet, Dependence
from pyopt.analysis.facts import Facts

GRID = "memref<64x64xf32>"


def overlaps(outer, inner, stores, load):
    """Whether the load is found to overlap a store within one run of the inner loop."""
    accesses = "\n".join(f"affine.store %x, %A[{at}] : {GRID}" for at in stores)
    module = pyopt.parse(f"""func.func @f(%A: {GRID}, %x: f32) {{
        affine.for %i = {outer} {{ affine.for %j = {inner} {{
          {accesses}
          %v = affine.load %A[{load}] : {GRID}
        }} }}
        return
    }}""")
    _, loop = module.walk("affine.for")
    aliasing, ops = Aliasing(), list(loop.body)[:-1]
    *writes, read = [Access(op, op.memref, aliasing.roots(op.memref), position) for position, op in enumerate(ops)]
    within = Dependence(aliasing, Facts(), lambda value: value.is_defined_inside(loop))
    return AccessSet(writes, within).overlapping(read, range(0), lambda access: True) is not None


def random_subscript(rng):
    """Its text, and the function of i and j that it is."""
    a, b, c, d = rng.choice([0, 1, 1]), rng.choice([0, 1, 2, 3]), rng.randrange(6), rng.choice([2, 3])
    text = f"(%i * {a} + %j * {b} + {c})"
    return rng.choice(
        [
            (text, lambda i, j: i * a + j * b + c),
            (text, lambda i, j: i * a + j * b + c),
            (f"{text} floordiv {d}", lambda i, j: (i * a + j * b + c) // d),
            (f"{text} mod {d}", lambda i, j: (i * a + j * b + c) % d),
        ]
    )


def test_agrees_with_enumeration():
    rng = random.Random(0)
    apart = proved = 0
    for _ in range(120):
        step, shift = rng.choice([1, 2, 3]), rng.randrange(3)
        load, *stores = [[random_subscript(rng), random_subscript(rng)] for _ in range(rng.choice([2, 4, 12]))]
        truth = any(
            all(mine(i, j) == theirs(i, k) for (_, mine), (_, theirs) in zip(load, store, strict=True))
            for store in stores
            for i in range(4)
            for j, k in itertools.product(range(i + shift, 7, step), repeat=2)
        )
        load_text, *store_texts = [", ".join(text for text, _ in access) for access in (load, *stores)]
        found = overlaps("0 to 4", f"affine_map<(i) -> (i + {shift})>(%i) to 7 step {step}", store_texts, load_text)
        assert found or not truth, (load_text, store_texts, step, shift)
        apart, proved = apart + (not truth), proved + (not found)
    assert proved >= 0.9 * apart > 20


def test_many_stores_that_differ_in_constants_take_few_proofs(monkeypatch):
    monkeypatch.setattr(dependence, "MAX_WORK", 12 * dependence.PROOF_COST)
    stores = [f"0, %j * 2 + {2 * number}" for number in range(300)]
    assert not overlaps("0 to 4", "0 to 300", stores, "0, 501")
    assert overlaps("0 to 4", "0 to 300", stores, "0, 500")


def test_running_out_of_work_counts_as_an_overlap(monkeypatch):
    stores = ["0, %j * 2", "0, %j * 4", "0, %j * 6"]
    assert not overlaps("0 to 4", "0 to 8", stores, "0, 5")
    monkeypatch.setattr(dependence, "MAX_WORK", dependence.PROOF_COST)
    assert overlaps("0 to 4", "0 to 8", stores, "0, 5")
