"""The hoisting passes keep the results of random programs, and leave nothing for a second run.

HOISTING_SEEDS=1000:1500 tries other and more programs than the few that run by default.
"""

import os

import pytest

import pyopt
from tests.random import loop_nests, subset_loops
from tests.support import execution, upstream
from tests.support.command import pyopt as run_pyopt

SEEDS = range(*map(int, os.environ.get("HOISTING_SEEDS", "0:6").split(":")))
BATCHES = [SEEDS[start : start + 12] for start in range(0, len(SEEDS), 12)]
ON_MEMREFS = ["licm", "affine-licm", "licm{guard=false}", "affine-loop-invariant-code-motion"]
ON_TENSORS = ["loop-invariant-subset-hoisting", "licm,loop-invariant-subset-hoisting"]
CASES = [(loop_nests, pipeline) for pipeline in ON_MEMREFS] + [(subset_loops, pipeline) for pipeline in ON_TENSORS]


def case_name(value):
    return getattr(value, "__name__", str(value)).rpartition(".")[2]


def hoisted(text, pipeline):
    module = pyopt.parse(text)
    remarks = module.run(pipeline)
    assert any(remark.applied for remark in remarks), "these programs test nothing"
    return module


@pytest.mark.parametrize("seeds", BATCHES, ids=str)
@pytest.mark.parametrize(("generator", "pipeline"), CASES, ids=case_name)
def test_the_interpreter_finds_the_same_results(generator, pipeline, seeds):
    flag = f"--pass-pipeline=builtin.module({pipeline})"
    finished = run_pyopt(flag, "--check-results", stdin=generator.module(seeds).encode())
    assert (finished.returncode, finished.stderr.decode()) == (0, "")


@pytest.mark.parametrize("seeds", BATCHES, ids=str)
@pytest.mark.parametrize(("generator", "pipeline"), CASES, ids=case_name)
def test_a_second_run_changes_nothing(generator, pipeline, seeds):
    module = hoisted(generator.module(seeds), pipeline)
    once = str(module)
    module.run(pipeline.split(",")[-1])
    assert str(module) == once


@pytest.mark.skipif(not upstream.INSTALLED, reason="needs mlir-opt-22 and mlir-runner-22")
@pytest.mark.parametrize("seeds", BATCHES if "HOISTING_SEEDS" in os.environ else [SEEDS[:2]], ids=str)
@pytest.mark.parametrize(("generator", "pipeline"), [CASES[0], CASES[-1]], ids=case_name)
def test_mlir_finds_the_same_results(generator, pipeline, seeds):
    text = generator.module(seeds)
    assert execution.difference(text, str(hoisted(text, pipeline))) is None
