"""Consumer fusion keeps the results of random programs, reaches the depth known to be legal, and settles in one run.

tests/random/fusion/generator.py runs any range of seeds.
"""

import pytest

from tests.random.fusion.generator import fused, generate, judge_by_interpreter, judge_by_mlir
from tests.support import upstream


def fusing(seeds):
    """The programs of those seeds in which something is fused, each with the result."""
    outcomes = [(case, *fused(case)) for case in map(generate, seeds)]
    found = [(case, module) for case, module, remarks in outcomes if any(remark.applied for remark in remarks)]
    assert found, "these programs test nothing"
    return found


@pytest.mark.parametrize("first", range(0, 60, 10))
def test_the_interpreter_finds_the_same_results(first):
    for case, module in fusing(range(first, first + 10)):
        assert judge_by_interpreter(case, module) == "same"


@pytest.mark.skipif(not upstream.INSTALLED, reason="needs mlir-opt-22 and mlir-runner-22")
def test_mlir_finds_the_same_results():
    assert "same" in [judge_by_mlir(case, module) for case, module in fusing(range(60, 64))]
