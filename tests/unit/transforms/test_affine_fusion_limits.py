"""Loops stop merging at a size, which keeps the pass linear, and are told so."""

import pyopt


def test_a_long_row_of_loops_merges_in_groups():
    loop = "affine.for %i = 0 to 8 { affine.store %v, %x[%i] : memref<8xi32> }"
    module = pyopt.parse(f"func.func @f(%x: memref<8xi32>, %v: i32) {{ {loop * 100} return }}")
    remarks = module.run("affine-loop-fusion")
    assert len(list(module.walk("affine.for"))) == 2
    assert [remark.code for remark in remarks if not remark.applied] == ["too-large"]
