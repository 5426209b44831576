"""Both fusions keep the results of random programs, as passes and op by op.

Consumer fusion also reaches the depth that is known to be legal, and settles in one run.
"""

import pytest

from tests.random.fusion import generator, producers, schedules
from tests.random.harness import check, needs_mlir

GENERATORS = pytest.mark.parametrize("module", [generator, producers, schedules], ids=lambda module: module.__name__)


@GENERATORS
def test_the_interpreter_finds_the_same_results(module):
    check(module.generate, range(40))


@needs_mlir
@GENERATORS
def test_mlir_finds_the_same_results(module):
    check(module.generate, range(40, 46), mlir=True)
