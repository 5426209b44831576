"""One call on the caller's arrays: what goes in and comes out, the located errors, and the limits."""

import tracemalloc

import numpy as np
import pytest

from pyopt import api
from pyopt.interpreter import budget
from pyopt.ir.diagnostics import DiagnosticError

ADD_INTO = """func.func @f(%from: memref<?xi32>, %to: memref<?xi32>) {
  affine.for %i = 1 to 4 {
    %x = affine.load %from[%i - 1] : memref<?xi32>
    %y = affine.load %to[%i] : memref<?xi32>
    %z = arith.addi %x, %y : i32
    affine.store %z, %to[%i] : memref<?xi32>
  }
  return
}"""


def run(body, signature="()", *arguments):
    """`body` starts on line 2, and may use %c0 to %c4."""
    constants = " ".join(f"%c{n} = arith.constant {n} : index" for n in range(5))
    ending = "" if "return" in body else "\nreturn"
    return api.parse(f"func.func @f{signature} {{ {constants}\n{body}{ending}\n}}").execute("f", *arguments)


def test_a_memref_is_updated_in_place_and_may_be_passed_twice():
    module, ones, twice = api.parse(ADD_INTO), np.ones(4, np.int32), np.ones(4, np.int32)
    module.execute("f", np.ones(4, np.int32), ones)
    module.execute("f", twice, twice)
    assert (ones.tolist(), twice.tolist()) == ([1, 2, 2, 2], [1, 2, 3, 4])


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        ([np.ones(4, int)], TypeError, "takes 2 arguments, not 1"),
        ([np.ones((2, 2), int), np.ones(4, int)], ValueError, r"argument 0 has the shape \(2, 2\)"),
        ([np.ones(4), np.ones(4, int)], TypeError, "argument 0 holds float64"),
        ([np.ones(4, int), np.ones(4, np.int8)], TypeError, "argument 1 holds int8, which cannot take"),
        ([np.full(4, 2**40), np.ones(4, int)], ValueError, "does not fit i32"),
        ([np.ones(4, int), [1, 2, 3, 4]], TypeError, "must be a NumPy array"),
        ([(whole := np.ones(5, int))[1:], whole[:4]], ValueError, "arguments 0 and 1 overlap"),
    ],
)
def test_arguments_that_do_not_fit_are_refused(arguments, kind, message):
    with pytest.raises(kind, match=message):
        api.parse(ADD_INTO).execute("f", *arguments)


def test_an_unknown_function_gets_a_suggestion():
    with pytest.raises(ValueError, match="no function @forwrad; did you mean 'forward'"):
        api.parse("func.func @forward() { return }").execute("forwrad")


def test_booleans_and_unsigned_integers_keep_their_meaning():
    flag, small = run(
        "return %a, %b : i1, tensor<1xui8>", "(%a: i1, %b: tensor<1xui8>) -> (i1, tensor<1xui8>)", True, [200]
    )
    assert (flag, flag.dtype, small.tolist(), small.dtype) == (True, bool, [200], np.uint8)


def test_elements_that_were_never_written_are_masked():
    body = """%e = tensor.empty() : tensor<3xf32>
      %t = tensor.insert %x into %e[%c1] : tensor<3xf32>
      %r = arith.addf %t, %t : tensor<3xf32>
      return %r : tensor<3xf32>"""
    assert run(body, "(%x: f32) -> tensor<3xf32>", 2)[0].tolist() == [None, 4.0, None]


@pytest.mark.parametrize(
    ("op", "fine", "poisoned"),
    [
        ("arith.addi %a, %b overflow<nsw>", (-1, -1), (127, 1)),
        ("arith.addi %a, %b overflow<nuw>", (127, 1), (-1, 1)),
        ("arith.shli %a, %b", (1, 7), (1, 8)),
        ("arith.divsi %a, %b exact", (-6, 3), (7, 3)),
    ],
)
def test_a_broken_promise_is_poison(op, fine, poisoned):
    body, signature = f"%r = {op} : i8\nreturn %r : i8", "(%a: i8, %b: i8) -> i8"
    assert [np.ma.is_masked(run(body, signature, *pair)[0]) for pair in (fine, poisoned)] == [False, True]


def test_the_larger_zero_is_the_positive_one():
    body = "%x = arith.maximumf %a, %b : f32\n%y = arith.minimumf %a, %b : f32\nreturn %x, %y : f32, f32"
    for pair in ((0.0, -0.0), (-0.0, 0.0)):
        assert np.signbit(run(body, "(%a: f32, %b: f32) -> (f32, f32)", *pair)).tolist() == [False, True]


def test_eight_bit_floats_round_and_overflow_by_their_format():
    body = """%x = arith.truncf %a : tensor<2xf32> to tensor<2xf8E4M3FN>
      %y = arith.truncf %a : tensor<2xf32> to tensor<2xf8E5M2>
      return %x, %y : tensor<2xf8E4M3FN>, tensor<2xf8E5M2>"""
    x, y = run(body, "(%a: tensor<2xf32>) -> (tensor<2xf8E4M3FN>, tensor<2xf8E5M2>)", [1.1, 1e6])
    np.testing.assert_equal([x, y], [[1.125, np.nan], [1.0, np.inf]])


def test_bufferization_ops_copy_and_realloc_keeps_what_fits():
    body = """%b = bufferization.to_buffer %t : tensor<2xi32> to memref<2xi32>
      %copy = bufferization.clone %b : memref<2xi32> to memref<2xi32>
      %grown = memref.realloc %copy : memref<2xi32> to memref<3xi32>
      %before = bufferization.to_tensor %out : memref<2xi32> to tensor<2xi32>
      bufferization.materialize_in_destination %t in writable %out : (tensor<2xi32>, memref<2xi32>) -> ()
      return %grown, %before : memref<3xi32>, tensor<2xi32>"""
    out = np.array([8, 9])
    results = run(body, "(%t: tensor<2xi32>, %out: memref<2xi32>) -> (memref<3xi32>, tensor<2xi32>)", [1, 2], out)
    assert [array.tolist() for array in (*results, out)] == [[1, 2, None], [8, 9], [1, 2]]


def test_a_reshaped_buffer_is_a_view():
    body = """%rows = memref.reshape %a(%sizes) : (memref<6xindex>, memref<2xindex>) -> memref<?x?xindex>
      memref.store %c4, %rows[%c1, %c0] : memref<?x?xindex>"""
    run(body, "(%a: memref<6xindex>, %sizes: memref<2xindex>)", flat := np.zeros(6, int), np.array([3, 2]))
    assert flat.tolist() == [0, 0, 4, 0, 0, 0]


def test_a_tensor_is_reshaped_in_row_major_order():
    body = """%r = tensor.reshape %t(%sizes) : (tensor<2x3xi8>, tensor<2xindex>) -> tensor<?x?xi8>
      return %r : tensor<?x?xi8>"""
    [r] = run(body, "(%t: tensor<2x3xi8>, %sizes: tensor<2xindex>) -> tensor<?x?xi8>", [[1, 2, 3], [4, 5, 6]], [3, 2])
    assert r.tolist() == [[1, 2], [3, 4], [5, 6]]


def test_an_unpack_may_leave_whole_tiles_out():
    body = """%e = tensor.empty(%c3) : tensor<?xi32>
      %r = linalg.unpack %t inner_dims_pos = [0] inner_tiles = [2] into %e : tensor<?x2xi32> -> tensor<?xi32>
      return %r : tensor<?xi32>"""
    assert run(body, "(%t: tensor<?x2xi32>) -> tensor<?xi32>", np.arange(8).reshape(4, 2))[0].tolist() == [0, 1, 2]


def test_a_linear_index_is_poison_where_its_basis_or_its_promise_is_broken():
    body = "%r = affine.linearize_index disjoint [%i, %j] by (4, %n) : index\nreturn %r : index"
    calls = [(3, 4, 5), (3, 5, 5), (4, 4, 5), (0, -1, 5), (0, 0, 0), (-1, 2, 5)]
    results = [run(body, "(%i: index, %j: index, %n: index) -> index", *call)[0].tolist() for call in calls]
    assert results == [19, None, None, None, None, -3]


def test_math_ops_that_the_runner_cannot_compile():
    body = """%p = math.ipowi %n, %m : tensor<4xi8>
      %q = math.fpowi %x, %m : tensor<4xf32>, tensor<4xi8>
      %clamped = math.clampf %q to [%x, %x] : tensor<4xf32>
      %sin, %cos = math.sincos %x : tensor<4xf32>
      %infinite = math.isinf %q : tensor<4xf32>
      %normal = math.isnormal %x : tensor<4xf32>
      return %p, %q, %clamped, %cos, %infinite, %normal : RESULTS"""
    types = "tensor<4xi8>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xi1>, tensor<4xi1>"
    signature, x = f"(%n: tensor<4xi8>, %m: tensor<4xi8>, %x: tensor<4xf32>) -> ({types})", [2.0, -2.0, 0.0, 1e-40]
    results = run(body.replace("RESULTS", types), signature, [3, -1, 2, 5], [5, -3, -1, 0], x)
    expected = [[-13, -1, 0, 1], [32, -0.125, np.inf, 1], x, np.cos(x), [0, 0, 1, 0], [1, 1, 0, 0]]
    np.testing.assert_allclose(results, expected, rtol=1e-5)


def test_multi_reduction_starts_from_its_accumulator():
    body = """%r = vector.multi_reduction <add>, %v, %start [0, 2] : vector<2x3x2xi32> to vector<3xi32>
      return %r : vector<3xi32>"""
    signature = "(%v: vector<2x3x2xi32>, %start: vector<3xi32>) -> vector<3xi32>"
    assert run(body, signature, np.arange(12).reshape(2, 3, 2), [100, 200, 300])[0].tolist() == [114, 222, 330]


def test_regions_nested_to_the_limit_run():
    depth = 1000
    body = "%x0 = scf.execute_region -> index {" + "".join(
        f"%x{n} = scf.execute_region -> index {{" for n in range(1, depth)
    )
    body += "scf.yield %c3 : index" + "".join(f"}} scf.yield %x{n} : index" for n in range(depth - 1, 0, -1))
    assert run(body + "} return %x0 : index", "() -> index") == [3]


ALLOC = "%m = memref.alloc() : memref<4xindex>\n"
EMPTY = "%t = tensor.empty(%c4) : tensor<?xf32>\n"


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        (ALLOC + "%x = memref.load %m[%c4] : memref<4xindex>", 3, "reaches index 4 of dimension 0, whose size is 4"),
        (ALLOC + "%x = affine.load %m[%c0 - 1] : memref<4xindex>", 3, "reaches index -1"),
        (ALLOC + "memref.dealloc %m : memref<4xindex>\nmemref.dealloc %m : memref<4xindex>", 4, "that was freed"),
        (
            ALLOC + "%v = memref.cast %m : memref<4xindex> to memref<?xindex>\nmemref.dealloc %m : memref<4xindex>\n"
            "memref.store %c0, %v[%c0] : memref<?xindex>",
            5,
            "uses a buffer that was freed",
        ),
        (
            "%m = memref.alloca_scope -> memref<f32> { %s = memref.alloca() : memref<f32>\n"
            "memref.alloca_scope.return %s : memref<f32> }\n%x = memref.load %m[] : memref<f32>\nreturn",
            4,
            "on the stack of a scope that has ended",
        ),
        (
            ALLOC + "%x = memref.load %m[%c0] : memref<4xindex>\n%y = memref.load %m[%x] : memref<4xindex>",
            4,
            "depends on a value that was never written",
        ),
        ("%x = arith.remui %c1, %c0 : index", 2, "'arith.remui' divides by zero"),
        ("%x = affine.apply affine_map<()[a, b] -> (a mod b)>()[%c1, %c0]", 2, "divides by zero"),
        ("%a = arith.constant -128 : i8\n%b = arith.constant -1 : i8\n%x = arith.divsi %a, %b : i8", 4, "overflows"),
        ('%no = arith.constant false\ncf.assert %no, "why"', 3, "'cf.assert' fails: \"why\""),
        ("scf.for %i = %c0 to %c4 step %c0 {}", 2, "the step 0, which is not positive"),
        (EMPTY + "%s = tensor.extract_slice %t[2] [2] [2] : tensor<?xf32> to tensor<2xf32>", 3, "reaches index 4"),
        (EMPTY + "%s = tensor.cast %t : tensor<?xf32> to tensor<5xf32>", 3, "is 4, not 5"),
        (
            EMPTY + "%u = tensor.empty(%c3) : tensor<?xf32>\n"
            "%s = linalg.copy ins(%t : tensor<?xf32>) outs(%u : tensor<?xf32>) -> tensor<?xf32>",
            4,
            "dimension 0 of operand 1 is 3, not 4",
        ),
        (
            EMPTY + "%u = tensor.empty() : tensor<3xf32>\n"
            "%s = linalg.conv_1d ins(%t, %u : tensor<?xf32>, tensor<3xf32>) outs(%u : tensor<3xf32>) -> tensor<3xf32>",
            4,
            "reaches index 4 of dimension 0",
        ),
        (
            EMPTY + "%r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<?xf32> {\n"
            "%u = tensor.empty() : tensor<2xf32>\nscf.forall.in_parallel {\n"
            "tensor.parallel_insert_slice %u into %o[%i] [2] [1] : tensor<2xf32> into tensor<?xf32> } }",
            6,
            r"races: element \[1\] is written more than once",
        ),
        (
            ALLOC + "%v = vector.transfer_read %m[%c3], %c0 {in_bounds = [true]} : memref<4xindex>, vector<2xindex>",
            3,
            "reaches index 4",
        ),
        ("%x = arith.constant 1 : i128", 2, "uses the type i128, which the interpreter does not support"),
        ("%n = arith.constant 1000000000000 : index\nscf.for %i = %c0 to %n step %c1 {}", 3, "exceeds the work limit"),
        ("%m = memref.alloc() : memref<100000x100000xf32>", 2, "needs an array of 10,000,000,000 elements"),
        ("func.call @f() : () -> ()", 2, "exceeds the limit of 1,000 nested calls"),
    ],
)
def test_a_failure_is_a_located_error(body, line, message):
    with pytest.raises(DiagnosticError, match=rf"<string>:{line}:\d+: error: .*{message}"):
        run(body)


def test_a_huge_splat_or_empty_tensor_takes_no_memory():
    huge = "tensor<1000000x1000000xf32>"
    body = f"""%s = arith.constant dense<2.5> : {huge}
      %e = tensor.empty() : {huge}
      %flat = tensor.collapse_shape %s [[0, 1]] : {huge} into tensor<1000000000000xf32>
      %x = tensor.extract %flat[%c3] : tensor<1000000000000xf32>
      %n = tensor.dim %e, %c1 : {huge}
      return %x, %n : f32, index"""
    run("")  # Loads the interpreter, whose own memory is not the question.
    tracemalloc.start()
    try:
        assert run(body, "() -> (f32, index)") == [2.5, 1000000]
        assert tracemalloc.get_traced_memory()[1] < 2**22
    finally:
        tracemalloc.stop()


def test_memory_is_limited_by_what_is_live(monkeypatch):
    monkeypatch.setattr(budget, "MAX_ELEMENTS", 1000)
    monkeypatch.setattr(budget, "MAX_LIVE_BYTES", 12000)
    alloc = "%m{} = memref.alloc() : memref<1000xf32>\n"
    assert run("affine.for %i = 0 to 9 {" + alloc.format(0) + "}") == []
    with pytest.raises(DiagnosticError, match="exceeds the memory limit"):
        run("".join(map(alloc.format, range(9))))
