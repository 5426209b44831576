"""Consumer fusion keeps the results of random programs, reaches the depth known to be legal, and settles in one run."""

from tests.random.fusion.generator import generate
from tests.random.harness import check, needs_mlir


def test_the_interpreter_finds_the_same_results():
    check(generate, range(60))


@needs_mlir
def test_mlir_finds_the_same_results():
    check(generate, range(60, 68), mlir=True)
