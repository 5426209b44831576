"""Small programs and exported models, each with the depth that its marked ops must reach, or must not pass.

An op with `min_depth = N` must end inside at least N loops. With `max_depth = N`, any deeper place would be wrong.
The models were exported with torch-mlir and tiled by mlir-opt. The programs in soundness/ are easy to miscompile,
those in reach/ are hard to fuse or tile, memory/ has loops on buffers, and whole/ has models for -O. Each of these
names its passes in a PASSES line.
"""

import re
import shlex
from pathlib import Path

import pytest

import pyopt
from pyopt.ir.interfaces import LoopLike
from pyopt.ir.locations import Source
from pyopt.pipeline.checking import compare_modules
from tests.random.harness import needs_compiler, needs_mlir
from tests.support import execution, native


def cases_in(*folders):
    paths = sorted(path for folder in folders for path in (Path(__file__).parent / folder).glob("*.mlir"))
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def marked_ops(module):
    return [op for op in module.walk() if "min_depth" in op.attributes or "max_depth" in op.attributes]


def depth_of(op):
    return sum(isinstance(around, LoopLike) for around in op.ancestors())


def check_depths(module):
    for op in marked_ops(module):
        if "min_depth" in op.attributes:
            assert depth_of(op) >= op.attributes["min_depth"].value, op.location
        if "max_depth" in op.attributes:
            assert depth_of(op) <= op.attributes["max_depth"].value, op.location


def after_its_passes(text):
    """The printed module, which holds less than the IR does: no implied bodies, for one."""
    line = re.search(r"// PASSES:(.*)", text)[1].replace(" -O", " --optimize")
    flags = [flag.removeprefix("--").partition("=") for flag in shlex.split(line)]
    module = pyopt.parse(text)
    module.run(",".join(f"{name}{{{options}}}" for name, _, options in flags))
    return str(module)


@cases_in("soundness", "reach", "memory", "whole")
def test_the_marked_ops_end_at_their_depths(path):
    text = path.read_text(encoding="utf-8")
    after = pyopt.parse(after_its_passes(text))
    assert len(marked_ops(after)) >= len(marked_ops(pyopt.parse(text)))
    check_depths(after)


@cases_in("reach")
def test_the_interpreter_finds_the_same_results(path):
    text = path.read_text(encoding="utf-8")
    before, after = pyopt.parse(text), pyopt.parse(after_its_passes(text))
    assert str(after) != str(before)
    assert compare_modules(before.op, after.op, Source(path.name, text)).verdict == "same"


@needs_mlir
@cases_in("soundness", "reach", "memory")
def test_mlir_finds_the_same_results(path):
    text = path.read_text(encoding="utf-8")
    assert execution.difference(text, after_its_passes(text)) is None


@needs_compiler
@cases_in("whole")
def test_the_compiled_model_gives_the_same_results(path):
    text = path.read_text(encoding="utf-8")
    assert native.difference(text, after_its_passes(text)) is None


def test_two_products_over_the_same_rows_end_as_one_loop():
    text = (Path(__file__).parent / "reach" / "same-rows.mlir").read_text(encoding="utf-8")
    [loop] = pyopt.parse(after_its_passes(text)).walk("scf.forall")
    assert len(loop.results) == 1


@cases_in("fusion", "models")
def test_each_consumer_reaches_its_depth_and_the_results_stay(path):
    text = path.read_text(encoding="utf-8")
    before, module = pyopt.parse(text), pyopt.parse(text)
    remarks = module.run("fuse-consumer")

    assert len(marked_ops(module)) == len(marked_ops(before)) > 0
    check_depths(module)
    for op in marked_ops(module):
        if depth_of(op) == 0:
            assert any(not remark.applied and remark.location is op.location for remark in remarks), op.location

    if any(remark.applied for remark in remarks):
        assert compare_modules(before.op, module.op, Source(path.name, text)).verdict == "same"
    else:
        assert str(module) == str(before)
    once = str(module)
    module.run("fuse-consumer")
    assert str(module) == once
