"""Small programs and exported models, each with the depth that its consumers must reach, or must not pass.

An op with `min_depth = N` must end inside at least N loops. With `max_depth = N`, any deeper place would be wrong.
The models were exported with torch-mlir and tiled by mlir-opt.
"""

from pathlib import Path

import pytest

import pyopt
from pyopt.ir.interfaces import LoopLike
from pyopt.ir.locations import Source
from pyopt.pipeline.checking import compare_modules

FILES = sorted(path for folder in ("fusion", "models") for path in (Path(__file__).parent / folder).glob("*.mlir"))


def marked_ops(module):
    return [op for op in module.walk() if "min_depth" in op.attributes or "max_depth" in op.attributes]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_consumer_reaches_its_depth_and_the_results_stay(path):
    text = path.read_text(encoding="utf-8")
    before, module = pyopt.parse(text), pyopt.parse(text)
    remarks = module.run("fuse-consumer")

    assert len(marked_ops(module)) == len(marked_ops(before)) > 0
    for op in marked_ops(module):
        depth = sum(isinstance(around, LoopLike) for around in op.ancestors())
        if "min_depth" in op.attributes:
            assert depth >= op.attributes["min_depth"].value, op.location
        if "max_depth" in op.attributes:
            assert depth <= op.attributes["max_depth"].value, op.location
        if depth == 0:
            assert any(not remark.applied and remark.location is op.location for remark in remarks), op.location

    if any(remark.applied for remark in remarks):
        assert compare_modules(before.op, module.op, Source(path.name, text)).verdict == "same"
    else:
        assert str(module) == str(before)
    once = str(module)
    module.run("fuse-consumer")
    assert str(module) == once
