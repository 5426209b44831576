"""--canonicalize and --cse keep the results of random programs, and agree with mlir-opt where they should.

CLEANUP_SEEDS=1000:1500 tries other and more programs than the few that run by default.
"""

import os

import pytest

import pyopt
from tests.random import untidy_programs
from tests.support import upstream
from tests.support.command import pyopt as run_pyopt

SEEDS = range(*map(int, os.environ.get("CLEANUP_SEEDS", "0:25").split(":")))
BATCHES = [SEEDS[start : start + 25] for start in range(0, len(SEEDS), 25)]

pytestmark = [
    pytest.mark.parametrize("seeds", BATCHES, ids=str),
    pytest.mark.parametrize("family", untidy_programs.FAMILIES),
]
needs_mlir = pytest.mark.skipif(not upstream.INSTALLED, reason="needs mlir-opt-22")


def after(text, pipeline):
    module = pyopt.parse(text)
    before = str(module)
    module.run(pipeline)
    assert str(module) != before, "these programs test nothing"
    return str(module)


def test_the_interpreter_finds_the_same_results(family, seeds):
    text = untidy_programs.module(family, seeds)
    finished = run_pyopt("--cse", "--canonicalize", "--check-results", stdin=text.encode())
    assert (finished.returncode, finished.stderr.decode()) == (0, "")


@pytest.mark.parametrize("order", ["true", "false"])
def test_it_converges_and_a_second_run_changes_nothing(family, seeds, order):
    text, once = untidy_programs.module(family, seeds), f"canonicalize{{top-down={order} test-convergence}}"
    assert after(text, f"{once},{once}") == after(text, once)


@needs_mlir
def test_cse_prints_what_mlir_opt_prints(family, seeds):
    text = untidy_programs.module(family, seeds)
    assert after(text, "cse").strip() == upstream.opt(text, "--cse").strip()


@needs_mlir
def test_mlir_opt_accepts_the_canonical_form(family, seeds):
    canonical = after(untidy_programs.module(family, seeds), "canonicalize")
    assert upstream.opt(canonical).count("func.func") == 1 + len(seeds)
