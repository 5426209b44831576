"""Programs that differ only on unusual inputs are never called the same, and harmless changes still are."""

import pytest

from pyopt import api
from pyopt.ir.locations import Source
from pyopt.pipeline.checking import compare_modules


def compared(text, old, new):
    assert old in text
    return compare_modules(api.parse(text).op, api.parse(text.replace(old, new)).op, Source("a.mlir", text))


def scalar(type_, body, more=""):
    return f"func.func @f(%x: T{more}) -> T {{\n{body}\nreturn %r : T\n}}".replace("T", type_)


def mapped(element, body):
    return f"""func.func @f(%t: tensor<?xT>) -> tensor<?xT> {{
      %m = linalg.map ins(%t : tensor<?xT>) outs(%t : tensor<?xT>) (%x: T, %old: T) {{
        {body}
        linalg.yield %r : T
      }}
      return %m : tensor<?xT>
    }}""".replace("T", element)


CLAMP = """%k = arith.constant 100 : T
  %one = arith.constant 1 : T
  %c = arith.cmpi eq, %x, %k : T
  %r = arith.select %c, %one, %x : T"""
CLAMP_FLOAT = "%k = arith.constant 6.0 : T\n%r = arith.minimumf %x, %k : T"
NARROWED = "%low = arith.trunci %x : T to i32\n%r = arith.extsi %low : i32 to T"
COMPUTED = """%k = arith.constant 7 : T
  %goal = arith.constant 8638 : T
  %one = arith.constant 1 : T
  %y = arith.muli %x, %k : T
  %c = arith.cmpi eq, %y, %goal : T
  %r = arith.select %c, %one, %x : T"""
SQUARED = COMPUTED.replace("%x, %k", "%x, %x").replace("8638", "1522756")
BRANCHED = SQUARED.replace(
    "arith.select %c, %one, %x : T", "scf.if %c -> T { scf.yield %one : T } else { scf.yield %x : T }"
)
TILED = """func.func @f(%t: tensor<?xi8>) -> tensor<?xi8> {
  %c0 = arith.constant 0 : index
  %step = arith.constant 256 : index
  %n = tensor.dim %t, %c0 : tensor<?xi8>
  %r = scf.for %i = %c0 to %n step %step iter_args(%o = %t) -> tensor<?xi8> {
    %x = arith.constant 9 : i8
    %u = tensor.insert %x into %o[%i] : tensor<?xi8>
    scf.yield %u : tensor<?xi8>
  }
  return %r : tensor<?xi8>
}"""
STATE = """memref.global "private" @n : memref<i32> = dense<0>
func.func @f() -> i32 {
  %g = memref.get_global @n : memref<i32>
  %one = arith.constant 1 : i32
  %v = memref.load %g[] : memref<i32>
  %w = arith.addi %v, %one : i32
  memref.store %w, %g[] : memref<i32>
  return %w : i32
}"""
SET_AND_GET = """memref.global "private" @n : memref<i32> = dense<0>
func.func @set(%x: i32) { %g = memref.get_global @n : memref<i32>
  memref.store %x, %g[] : memref<i32>
  return }
func.func @get() -> i32 { %g = memref.get_global @n : memref<i32>
  %v = memref.load %g[] : memref<i32>
  return %v : i32 }"""
STRIDED = """func.func @f(%m: memref<4xi32, strided<[?], offset: ?>>) -> index {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m
    : memref<4xi32, strided<[?], offset: ?>> -> memref<i32>, index, index, index
  %one = arith.constant 1 : index
  return %stride : index
}"""
GUARDED = """// ARGS: @f(_, _)
func.func @f(%a: memref<4xi32>, %b: memref<4xi32>) -> i32 {
  %p = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
  %q = memref.extract_aligned_pointer_as_index %b : memref<4xi32> -> index
  %bytes = arith.constant 16 : index
  %end = arith.addi %p, %bytes : index
  %apart = arith.cmpi ule, %end, %q : index
  %nine = arith.constant 9 : i32
  %early = affine.load %a[3] : memref<4xi32>
  affine.store %nine, %b[0] : memref<4xi32>
  %r = scf.if %apart -> i32 { scf.yield %early : i32 } else {
    %late = affine.load %a[3] : memref<4xi32>
    scf.yield %late : i32 }
  return %r : i32
}"""
CALLER = "func.func @g(%x: i32) -> i32 { %r = call @f(%x) : (i32) -> i32\nreturn %r : i32 }\n"

DIFFERENT = {
    "a threshold in a callee": (
        CALLER + scalar("i32", CLAMP).replace("@f", "private @f"),
        "constant 1 ",
        "constant 2 ",
        "@g(100)",
    ),
    "a threshold in the second module only": (
        scalar("i32", CLAMP).replace("eq, %x, %k", "ne, %x, %x"),
        "ne, %x, %x",
        "eq, %x, %k",
        "@f(100)",
    ),
    "a float threshold": (scalar("f32", CLAMP_FLOAT), "6.0", "6.05", "result 0"),
    "a threshold on elements": (mapped("i32", CLAMP), "constant 1 ", "constant 2 ", "constants among"),
    "a float threshold on elements": (mapped("f32", CLAMP_FLOAT), "6.0", "6.05", "result 0"),
    "a computed condition": (scalar("i32", COMPUTED), "constant 1 ", "constant 2 ", "@f(1234)"),
    "a wide integer": (scalar("i64", NARROWED), "return %r", "return %x", "@f(9223372036854775807)"),
    "a wide index": (
        scalar("index", "%t = arith.index_cast %x : T to i32\n%r = arith.index_cast %t : i32 to T"),
        "return %r",
        "return %x",
        "result 0",
    ),
    "wide elements": (mapped("i64", NARROWED), "yield %r", "yield %x", "very large"),
    "NaN": (scalar("f32", CLAMP_FLOAT), "minimumf", "minnumf", "@f(nan)"),
    "NaN among elements": (mapped("f32", CLAMP_FLOAT), "minimumf", "minnumf", "with NaN"),
    "infinity": (scalar("f32", "%r = arith.subf %x, %x : T"), "arith.subf %x, %x", "arith.constant 0.0", "was nan"),
    "lost precision": (
        mapped("f64", "%low = arith.truncf %x : T to f32\n%r = arith.extf %low : f32 to T"),
        "yield %r",
        "yield %x",
        "very large",
    ),
    "a second tile": (TILED, "%o[%i]", "%o[%c0]", "tensor<257xi8>"),
    "a second call": (STATE, "addi %v, %one", "muli %one, %one", "@f() after @f()"),
    "the eleventh call": (
        STATE.replace("return", "%ten = arith.constant 10 : i32\n%m = arith.minsi %w, %ten : i32\nreturn"),
        "return %w",
        "return %m",
        "@f() after 10 calls of @f()",
    ),
    "state that another function sets": (
        SET_AND_GET,
        "memref.load %g[] : memref<i32>",
        "arith.constant 0 : i32",
        "@get() after @set(3)",
    ),
    "a dynamic stride": (STRIDED, "return %stride", "return %one", "with gaps"),
    "an address range that is one element short": (GUARDED, "constant 16", "constant 12", "_ = %0 + 3"),
    "an imaginary part": (mapped("complex<f32>", "%r = complex.mul %x, %x : T"), "mul %x, %x", "conj %x", "result 0"),
}


@pytest.mark.parametrize(("text", "old", "new", "fragment"), DIFFERENT.values(), ids=DIFFERENT)
def test_the_difference_is_found_and_the_unchanged_program_is_the_same(text, old, new, fragment):
    verdict, diagnostics = compared(text, old, new)
    assert (verdict, fragment in str(diagnostics[0])) == ("different", True), diagnostics[0].message
    assert compared(text, old, old) == ("same", [])


@pytest.mark.parametrize(
    ("text", "old", "new", "reason", "line"),
    [
        (scalar("i64", BRANCHED), "constant 1 ", "constant 2 ", "no call entered a block of 'scf.if'", 7),
        (scalar("i64", SQUARED), "constant 1 ", "constant 2 ", "'arith.select' was false in every call", 7),
        (scalar("index", SQUARED), "constant 1 ", "constant 2 ", "'arith.select' was false in every call", 7),
        (mapped("i64", SQUARED), "constant 1 ", "constant 2 ", "'arith.select' was false in every call", 8),
        (TILED.replace("256", "100000000"), "%o[%i]", "%o[%c0]", "past its first 100,000,000 elements", 5),
    ],
)
def test_a_part_that_no_call_reaches_is_not_checked(text, old, new, reason, line):
    comparison = compared(text, old, new)
    [warning] = comparison.diagnostics
    assert (comparison.verdict, comparison.ran, reason in warning.message) == ("unknown", True, True)
    assert f"<string>:{line}:" in str(warning.notes[0].location)


def test_a_block_that_no_input_can_reach_is_no_reason_for_doubt():
    text = scalar("i32", BRANCHED.replace("eq, %y", "eq, %k"))
    assert compared(text, "constant 1 ", "constant 2 ") == ("same", [])


def test_a_select_on_a_size_is_no_reason_for_doubt():
    text = """func.func @f(%t: tensor<?xf32>) -> i64 {
      %c0 = arith.constant 0 : index
      %zero = arith.constant 0 : i64
      %size = tensor.dim %t, %c0 : tensor<?xf32>
      %n = arith.index_cast %size : index to i64
      %negative = arith.cmpi slt, %n, %zero : i64
      %r = arith.select %negative, %zero, %n : i64
      return %r : i64
    }"""
    assert compared(text, "arith.select %negative, %zero, %n", "arith.addi %n, %zero") == ("same", [])


def test_a_function_that_cannot_run_did_not_run():
    assert not compared("func.func @f(%x: i128) { return }", "%x", "%y").ran


@pytest.mark.parametrize("element", ["f16", "bf16", "f32", "f64"])
def test_a_multiply_and_an_add_may_be_fused(element):
    body = """%k = arith.constant 0.3 : T
      %c = arith.constant -0.2 : T
      %p = arith.mulf %x, %k : T
      %r = arith.addf %p, %c : T"""
    assert compared(mapped(element, body), "arith.addf %p", "math.fma %x, %k") == ("same", [])
    assert compared(mapped(element, body), "arith.addf %p", "math.fma %x, %c").verdict == "different"
