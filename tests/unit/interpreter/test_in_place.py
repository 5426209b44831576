"""A small write into a large tensor costs little, and never shows in a value from before it."""

import numpy as np
import pytest

from pyopt import api

WRITES = {
    "element": "%u = tensor.insert %i into %t[%i] : BIG",
    "slice": """%s = tensor.extract_slice %t[%i] [1] [1] : BIG to tensor<1xindex>
      %x = tensor.insert %i into %s[%c0] : tensor<1xindex>
      %u = tensor.insert_slice %x into %t[%i] [1] [1] : tensor<1xindex> into BIG""",
    "masked vector": """%v = vector.broadcast %i : index to vector<2xindex>
      %m = vector.create_mask %c1 : vector<2xi1>
      %u = vector.mask %m { vector.transfer_write %v, %t[%i] : vector<2xindex>, BIG } : vector<2xi1> -> BIG""",
    "in a branch": """%yes = arith.cmpi sge, %i, %c0 : index
      %u = scf.if %yes -> BIG { %x = tensor.insert %i into %t[%i] : BIG
        scf.yield %x : BIG } else { scf.yield %t : BIG }""",
    "in a nest": """%u = affine.for %j = 0 to 1 iter_args(%inner = %t) -> BIG {
        %x = tensor.insert %i into %inner[%i] : BIG
        affine.yield %x : BIG }""",
}


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_a_loop_of_small_writes_fits_a_budget_that_copies_would_exceed(write):
    text = f"""func.func @f() -> BIG {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %e = tensor.empty() : BIG
      %r = affine.for %i = 0 to 1000 iter_args(%t = %e) -> BIG {{
        {write}
        affine.yield %u : BIG
      }}
      return %r : BIG
    }}"""
    [result] = api.parse(text.replace("BIG", "tensor<2000000xindex>")).execute("f")
    assert result[:1001].tolist() == [*range(1000), None]


def test_earlier_values_keep_their_elements():
    text = """func.func @f(%a: T) -> (T, T, T, T, tensor<2xindex>) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %first = tensor.insert %c1 into %a[%c0] : T
      %head = tensor.extract_slice %first[0] [2] [1] : T to tensor<2xindex>
      %second = tensor.insert %c0 into %first[%c1] : T
      %r:3 = affine.for %i = 0 to 3 iter_args(%t = %second, %previous = %a, %fresh = %a) -> (T, T, T) {
        %u = tensor.insert %i into %t[%i] : T
        %v = tensor.insert %i into %second[%i] : T
        affine.yield %u, %t, %v : T, T, T
      }
      return %second, %r#0, %r#1, %r#2, %head : T, T, T, T, tensor<2xindex>
    }"""
    results = api.parse(text.replace("T", "tensor<3xindex>")).execute("f", np.array([7, 8, 9]))
    assert [result.tolist() for result in results] == [[1, 0, 9], [0, 1, 2], [0, 1, 9], [1, 0, 2], [1, 8]]
