"""The hoisting passes keep the results of random programs, and leave nothing for a second run."""

import pytest

from tests.random import accumulator_loops, loop_nests, subset_loops
from tests.random.harness import check, needs_mlir

GENERATORS = {"loop_nests": loop_nests, "accumulator_loops": accumulator_loops, "subset_loops": subset_loops}
pytestmark = pytest.mark.parametrize("generator", GENERATORS.values(), ids=GENERATORS)


def test_the_interpreter_finds_the_same_results(generator):
    check(generator.generate, range(20))


@needs_mlir
def test_mlir_finds_the_same_results(generator):
    check(generator.generate, range(20, 24), mlir=True)
