"""Tiling, both fusions and the clean-up keep the results of random chains of Linalg ops."""

import re

import pyopt
from tests.random.harness import check, needs_mlir
from tests.random.linalg_chains import generate


def test_the_interpreter_finds_the_same_results():
    check(generate, range(30))


def test_the_programs_give_each_pass_work():
    applied = []
    for program in map(generate, range(30)):
        module = pyopt.parse(program.text)
        for step in re.findall(r"[\w-]+(?:{.*?})?", program.pipeline):
            applied += [step.partition("{")[0] for remark in module.run(step) if remark.applied]
    assert min(map(applied.count, ["linalg-tile", "fuse-producer", "fuse-consumer"])) >= 10


@needs_mlir
def test_mlir_finds_the_same_results():
    check(generate, range(30, 35), mlir=True)
