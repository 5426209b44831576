"""The hoisting and affine passes keep the results of random programs. Hoisting leaves nothing for a second run."""

import pytest

from tests.random import accumulator_loops, affine_programs, loop_nests, subset_loops
from tests.random.harness import check, needs_mlir

GENERATORS = (loop_nests, accumulator_loops, subset_loops, affine_programs)
pytestmark = pytest.mark.parametrize("generator", GENERATORS, ids=lambda module: module.__name__.rpartition(".")[2])


def test_the_interpreter_finds_the_same_results(generator):
    check(generator.generate, range(20))


@needs_mlir
def test_mlir_finds_the_same_results(generator):
    check(generator.generate, range(20, 24), mlir=True)
