"""The harness fails when it should: on a wrong result, and when it could judge too little."""

import pytest

from tests.random.harness import Program, needs_mlir, run

TWICE = """func.func @f(%x: i32) -> i32 {
  %a = arith.addi %x, %x : i32
  %b = arith.addi %x, %x : i32
  %r = arith.muli %a, %b : i32
  return %r : i32
}
"""
UNRUNNABLE = "func.func private @outside()\n" + TWICE.replace("return", "call @outside() : () -> ()\n return")


def spoil(module, remarks):
    """Stands for a wrong pass."""
    (product,) = module.walk("arith.muli")
    product.set_operand(0, product.parent.arguments[0])


@pytest.mark.parametrize("mlir", [False, pytest.param(True, marks=needs_mlir)])
def test_a_wrong_result_is_traced_to_its_seed(mlir):
    tally = run(lambda seed: Program(TWICE, "cse", inspect=spoil if seed == 1 else None), range(2), mlir=mlir)
    assert (tally.holds, tally.verdicts, list(tally.reasons)) == (False, {"same": 1, "failed": 1}, [1])


def test_mostly_unknown_verdicts_do_not_hold():
    tally = run(lambda seed: Program(UNRUNNABLE if seed else TWICE, "cse"), range(3))
    assert (tally.holds, tally.verdicts) == (False, {"same": 1, "unknown": 2})


def test_passes_that_change_nothing_test_nothing():
    tally = run(lambda seed: Program(TWICE, "symbol-dce"), range(1))
    assert (tally.holds, tally.verdicts) == (False, {"unchanged": 1})
