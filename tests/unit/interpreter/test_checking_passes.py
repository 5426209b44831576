"""The checker accepts what the passes that restructure most make, and still finds a fault that is put into it."""

import pytest

from pyopt import api
from pyopt.ir.locations import Source
from pyopt.pipeline.checking import compare_modules


def after(pipeline, text):
    module = api.parse(text)
    module.run(pipeline)
    return str(module)


def compared(text, changed):
    return compare_modules(api.parse(text).op, api.parse(changed).op, Source("a.mlir", text))


LAYER = """func.func @f(%a: tensor<13x40xf32>, %b: tensor<40x35xf32>, %c: tensor<13x35xf32>, %s: tensor<13xf32>)
    -> tensor<13xf32> {
  %p = linalg.matmul ins(%a, %b : tensor<13x40xf32>, tensor<40x35xf32>) outs(%c : tensor<13x35xf32>)
    -> tensor<13x35xf32>
  %r = linalg.reduce { arith.addf } ins(%p : tensor<13x35xf32>) outs(%s : tensor<13xf32>) dimensions = [1]
  return %r : tensor<13xf32>
}"""


@pytest.mark.parametrize(("pipeline", "flag"), [("optimize", "contract"), ("optimize{reassociate}", "reassoc")])
def test_vectorized_code_is_the_same_until_one_addition_is_wrong(pipeline, flag):
    optimized = after(pipeline, LAYER)
    assert flag in optimized
    assert compared(LAYER, optimized) == ("same", [])
    assert compared(LAYER, optimized.replace("arith.addf", "arith.subf", 1)).verdict == "different"


SCALED = """func.func @f(%k: memref<4xi32>, %b: memref<4xi32>) {
  affine.for %i = 0 to 4 {
    %x = affine.load %k[0] : memref<4xi32>
    %y = arith.addi %x, %x : i32
    affine.store %y, %b[%i] : memref<4xi32>
  }
  return
}"""


@pytest.mark.parametrize("copy", [0, 1], ids=["apart", "overlapping"])
@pytest.mark.parametrize("args_line", ["", "// ARGS: @f(_, _)\n"])
def test_both_copies_of_a_versioned_nest_are_run(copy, args_line):
    text = args_line + SCALED
    versioned = after("licm{version}", text)
    assert compared(text, versioned) == ("same", [])

    pieces = versioned.split("arith.addi")
    at = [number for number, piece in enumerate(pieces) if piece.partition("\n")[0].endswith("i32")][copy]
    broken = "arith.addi".join(pieces[:at]) + "arith.subi" + "arith.addi".join(pieces[at:])
    verdict, [error] = compared(text, broken)
    assert (verdict, "= %0" in error.message) == ("different", bool(copy))


BATCHED = """func.func @f(%t: tensor<?x2xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %work = arith.constant 600 : index
  %zero = arith.constant 0 : i32
  %batch = tensor.dim %t, %c0 : tensor<?x2xi32>
  %u = linalg.add ins(%t, %t : tensor<?x2xi32>, tensor<?x2xi32>) outs(%t : tensor<?x2xi32>) -> tensor<?x2xi32>
  %r = scf.for %i = %c0 to %batch step %c1 iter_args(%outer = %zero) -> i32 {
    %x = tensor.extract %u[%i, %c0] : tensor<?x2xi32>
    %s = scf.for %j = %c0 to %work step %c1 iter_args(%inner = %outer) -> i32 {
      %y = arith.xori %inner, %x : i32
      %z = arith.addi %y, %x : i32
      scf.yield %z : i32
    }
    scf.yield %s : i32
  }
  return %r : i32
}"""


def test_an_extra_call_with_a_large_batch_is_dropped_when_it_runs_out_of_steps():
    """A batch of 133 needs over 150,000 steps, where such a call gets 100,000."""
    assert compared(BATCHED, BATCHED) == ("same", [])
