"""What lit tests of the clean-up passes cannot show: deep nests, long chains, and dialects without rules."""

import pytest

import pyopt
from pyopt.ir.constraints import ANY
from pyopt.ir.dialect import Dialect
from pyopt.ir.traits import Trait
from tests.random import harness
from tests.support.command import ROOT


def function(lines, returned="%x"):
    head = ["func.func @f(%x: index, %m: memref<index>) -> index {", "%one = arith.constant 1 : index"]
    return "\n".join([*head, *lines, f"return {returned} : index", "}"])


def names_after(text, pipeline, **options):
    module = pyopt.parse(text, **options)
    module.run(pipeline)
    return [op.name for op in module.walk()]


@pytest.mark.parametrize(("pipeline", "loops"), [("cse", 1000), ("canonicalize", 500)])
def test_a_nest_a_thousand_deep(pipeline, loops):
    bounds = ["%zero to %one", "%zero to %x"]
    openings = [f"scf.for %i{depth} = {bounds[depth % 2]} step %one {{" for depth in range(1000)]
    body = ["%again = arith.constant 1 : index", "memref.store %again, %m[] : memref<index>"]
    names = names_after(function(["%zero = arith.constant 0 : index", *openings, *body, "}" * 1000]), pipeline)
    assert (names.count("scf.for"), names.count("arith.constant")) == (loops, 2)


def test_composition_stops_before_a_map_explodes():
    """Each op uses its operand twice, so composing them all would take 2**60 terms."""
    step = "affine.apply affine_map<(d0) -> (d0 floordiv 3 + d0 mod 7)>"
    lines = [f"%v{at + 1} = {step}(%v{at})" for at in range(60)]
    names = names_after(function(["%v0 = arith.muli %x, %x : index", *lines], "%v60"), "canonicalize{test-convergence}")
    assert 1 < names.count("affine.apply") < 60


def test_a_dialect_without_rules_is_treated_by_its_traits():
    dialect = Dialect("plain")
    dialect.op("twice", operands={"value": ANY}, results={"result": ANY}, traits=Trait.PURE)
    lines = [f'%{name} = "plain.twice"(%x) : (index) -> index' for name in ("a", "b", "unused")]
    text = function([*lines, "%sum = arith.addi %a, %b : index"], "%sum")
    assert names_after(text, "canonicalize", dialects=[dialect]).count("plain.twice") == 2
    assert names_after(text, "cse", dialects=[dialect]).count("plain.twice") == 1


@harness.needs_mlir
def test_mlir_finds_the_same_results_where_the_assumptions_of_folds_are_broken():
    text = (ROOT / "tests/lit/canonicalize/assumptions.mlir").read_text(encoding="utf-8")
    harness.check(lambda seed: harness.Program(text, "canonicalize"), [0], mlir=True)


@pytest.mark.parametrize("pipeline", ["canonicalize", "cse"])
def test_an_implied_body_is_left_as_it_is(pipeline):
    """This one holds constants and casts of them. MLIR would drop a change to it when it prints the op."""
    module = pyopt.parse("""func.func @f(%x: f64, %seed: i32, %t: tensor<4x4xf32>) -> tensor<4x4xf32> {
      %r = linalg.fill_rng_2d ins(%x, %x, %seed : f64, f64, i32) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
      return %r : tensor<4x4xf32>
    }""")
    before = module.to_text(generic=True)
    module.run(pipeline)
    assert module.to_text(generic=True) == before
