"""-O and its passes keep the results of random small models."""

from tests.random.harness import check, needs_compiler
from tests.random.small_models import generate
from tests.support import native


def test_the_interpreter_finds_the_same_results():
    tally = check(generate, range(30))
    assert min(tally.remarks[code] for code in ("scheduled", "vectorized", "merged", "decomposed")) >= 5


@needs_compiler
def test_the_compiled_code_gives_the_same_results():
    check(generate, range(30, 40), mlir=native.difference)
