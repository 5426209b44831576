"""The hoisting passes keep the results of random programs, and leave nothing for a second run."""

import pytest

from tests.random import loop_nests, subset_loops
from tests.random.harness import check, needs_mlir

pytestmark = pytest.mark.parametrize("generator", [loop_nests, subset_loops], ids=["loop_nests", "subset_loops"])


def test_the_interpreter_finds_the_same_results(generator):
    check(generator.generate, range(20))


@needs_mlir
def test_mlir_finds_the_same_results(generator):
    check(generator.generate, range(20, 24), mlir=True)
