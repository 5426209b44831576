"""Tiling, both fusions and the clean-up keep the results of random chains of Linalg ops.

TILING_SEEDS=1000:1500 tries other and more programs than the few that run by default.
"""

import os

import pytest

import pyopt
from pyopt.ir.locations import Source
from pyopt.pipeline.checking import ResultChecker
from tests.random import linalg_chains
from tests.support import execution, upstream

SEEDS = range(*map(int, os.environ.get("TILING_SEEDS", "0:30").split(":")))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_interpreter_finds_the_same_results(seed):
    text = linalg_chains.function(seed)
    module = pyopt.parse(text)
    checker = ResultChecker(module.op, Source("chain.mlir", text))
    for step in linalg_chains.pipeline(seed):
        module.run(step)
        checker.after_pass(step, module.op)
    assert checker.warnings == []


def test_the_programs_give_each_pass_work():
    applied = []
    for seed in range(30):
        module = pyopt.parse(linalg_chains.function(seed))
        for step in linalg_chains.pipeline(seed):
            applied += [step.partition("{")[0] for remark in module.run(step) if remark.applied]
    assert min(map(applied.count, ["linalg-tile", "fuse-producer", "fuse-consumer"])) >= 10


@pytest.mark.skipif(not upstream.INSTALLED, reason="needs mlir-opt-22 and mlir-runner-22")
@pytest.mark.parametrize("seed", SEEDS if "TILING_SEEDS" in os.environ else SEEDS[:3])
def test_mlir_finds_the_same_results(seed):
    text = linalg_chains.function(seed)
    module = pyopt.parse(text)
    module.run(",".join(linalg_chains.pipeline(seed)))
    assert execution.difference(text, str(module)) is None
