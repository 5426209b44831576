"""Loop merging, tiling through any subscript, and the primitives in any order keep the results of random programs."""

import pytest

from tests.random import loop_pairs, schedules, subscripted_ops
from tests.random.harness import check, needs_mlir


def test_loops_are_merged_or_kept_apart():
    tally = check(loop_pairs.generate, range(40))
    assert {"fused", "different-ranges", "reads-other-tiles", "effects-conflict"} <= tally.remarks.keys()


def test_ops_with_any_subscripts_are_tiled_or_refused():
    tally = check(subscripted_ops.generate, range(80))
    assert {"tiled", "compound-subscript", "may-alias"} <= tally.remarks.keys()


def test_random_schedules():
    assert check(schedules.generate, range(30)).verdicts["same"] >= 20


@needs_mlir
@pytest.mark.parametrize("generator", [loop_pairs, subscripted_ops, schedules], ids=lambda module: module.__name__)
def test_mlir_finds_the_same_results(generator):
    check(generator.generate, range(100, 108), mlir=True)
