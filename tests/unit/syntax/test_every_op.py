"""Each op that pyopt defines stands in a sample, survives custom > generic > custom, and prints as in mlir-opt."""

import shutil
import subprocess

import pytest

from pyopt.dialects import STANDARD
from pyopt.ir.locations import Source
from pyopt.syntax.parser import parse
from pyopt.syntax.printer import PrintOptions, print_text
from tests.support.samples import LIT, chunks, read, reprint

SAMPLES = [*sorted(LIT.glob("dialects/*/ops.mlir")), LIT / "syntax" / "attributes.mlir"]
each_sample = pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.parent.name)


def test_the_samples_hold_every_op():
    # mlir-opt prints foreign.mlir differently, since it knows the dialects whose ops stand in it.
    paths = [*SAMPLES, LIT / "dialects" / "transform" / "foreign.mlir"]
    seen = {op.name for path in paths for chunk in chunks(path) for op in read(chunk).root.walk()}
    assert {definition.name for definition in STANDARD.all_ops()} - seen == set()


@each_sample
def test_both_forms_give_the_same_ir(path):
    for chunk in chunks(path):
        custom = reprint(chunk)
        assert reprint(reprint(custom, generic=True)) == reprint(custom)
        assert reprint(reprint(chunk, generic=True)) == custom


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")
@pytest.mark.parametrize("generic", [False, True], ids=["custom", "generic"])
@each_sample
def test_the_bytes_are_those_of_mlir_opt(path, generic):
    flags = ["--split-input-file", "--allow-unregistered-dialect", *["--mlir-print-op-generic"] * generic]
    theirs = subprocess.run(["mlir-opt-22", *flags, path], capture_output=True, encoding="utf-8", check=True).stdout
    assert "// -----\n".join(f"{reprint(chunk, generic=generic)}\n" for chunk in chunks(path)) == theirs


def test_generic_form_shows_an_op_that_does_not_verify():
    text = """func.func @f(%a: memref<8xf32>, %b: memref<1x4x1xf32>) {
      linalg.pooling_nwc_max {strides = dense<1> : tensor<3xi64>} ins(%b, %a : memref<1x4x1xf32>, memref<8xf32>)
          outs(%b : memref<1x4x1xf32>)
    }"""
    root = parse(Source("in.mlir", text), STANDARD).root
    assert "strides = dense<1> : tensor<3xi64>" in print_text(root, PrintOptions(generic=True))
