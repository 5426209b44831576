"""Hoisting on nests as deep as the parser takes, and the list of its refusal codes."""

import re

import pyopt
from tests.support.command import ROOT

DEPTH = 1000
ROW = "memref<2000xf32>"


def nest(level, upper="2"):
    loops = "".join(f"affine.for %i{n} = 0 to {upper} {{\n{level(n)}\n" for n in range(DEPTH)) + "}\n" * DEPTH
    return pyopt.parse(f"func.func @f(%A: {ROW} {{llvm.noalias}}, %B: {ROW}, %x: f32, %n: index) {{ {loops} return }}")


def test_each_load_leaves_all_of_a_deep_nest():
    module = nest(lambda n: f"%v{n} = affine.load %A[{n}] : {ROW}  affine.store %v{n}, %B[%i{n}] : {ROW}")
    remarks = module.run("affine-licm")
    assert {op.parent_op.name for op in module.walk("affine.load")} == {"func.func"}
    assert {remark.code for remark in remarks} == {"hoisted", "written-twice", "too-deep"}


def test_stores_in_a_deep_nest_of_one_bound_share_a_guard():
    module = nest(lambda n: f"affine.store %x, %B[{n}] : {ROW}", upper="%n")
    module.run("affine-licm")
    [guard] = module.walk("affine.if")
    assert {op.parent_op for op in module.walk("affine.store")} == {guard}


def test_a_pair_leaves_all_of_a_deep_nest():
    tensor = "tensor<8xf32>"
    opening = [f"%r{n} = affine.for %i{n} = 0 to 2 iter_args(%t{n + 1} = %t{n}) -> {tensor} {{" for n in range(DEPTH)]
    closing = [f"affine.yield %r{n} : {tensor} }}" for n in range(DEPTH, 0, -1)]
    pair = f"""%old = tensor.extract %t{DEPTH}[%at] : {tensor}
        %new = arith.addf %old, %old : f32
        %r{DEPTH} = tensor.insert %new into %t{DEPTH}[%at] : {tensor}"""
    body = "\n".join([*opening, pair, *closing])
    module = pyopt.parse(f"func.func @f(%t0: {tensor}, %at: index) -> {tensor} {{ {body} return %r0 : {tensor} }}")
    remarks = module.run("loop-invariant-subset-hoisting")
    assert [remark.detail for remark in remarks] == [f"tensor.{op} out of 1000 loops" for op in ("extract", "insert")]


def test_the_docs_list_exactly_the_refusal_codes():
    sources = [path for name in ("licm", "subset_hoisting") for path in (ROOT / "pyopt/transforms" / name).glob("*.py")]
    text = "".join(path.read_text() for path in [*sources, ROOT / "pyopt/transforms/versioning.py"])
    codes = set(re.findall(r'(?:Refusal|_conflict)\(\s*"([a-z-]+)"', text))
    table = (ROOT / "docs/hoisting.md").read_text().split("## Refusal codes")[1].split("\n## ")[0]
    assert set(re.findall(r"^\| `([a-z-]+)`", table, re.MULTILINE)) == codes
