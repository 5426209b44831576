"""The verdict on two modules: real differences are found, rounding is not one, and doubt is never called sameness."""

import pytest

from pyopt import api
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.locations import Source
from pyopt.pipeline.checking import ResultChecker, compare_modules


def compared(text, *replacements):
    """The verdict and the messages for `text` against itself with each (old, new) pair replaced."""
    changed = text
    for old, new in replacements:
        assert old in changed
        changed = changed.replace(old, new)
    first, second = (api.parse(source, allow_unknown_ops=True).op for source in (text, changed))
    verdict, diagnostics = compare_modules(first, second, Source("a.mlir", text))
    return verdict, "\n".join(map(str, diagnostics))


def check(verdict, fragment, text, *replacements):
    found, messages = compared(text, *replacements)
    assert (found, fragment in messages) == (verdict, True), messages


LOAD = "%x = affine.load %a[0] : memref<4xi32>"
LOOP = "affine.for %i = 0 to 4 {"
HOISTED = (f"{LOOP} {LOAD}", f"{LOAD} {LOOP}")
SPREAD = f"""func.func @f(%a: memref<4xi32>, %b: memref<4xi32>) {{
  {LOOP} {LOAD}
    %y = arith.addi %x, %x : i32
    affine.store %y, %b[%i] : memref<4xi32>
  }}
  return
}}"""


def test_arguments_may_share_memory():
    check("different", "on @f(_, _ = %0)", SPREAD, HOISTED)


@pytest.mark.parametrize(
    "promised",
    [
        SPREAD.replace("%b: memref<4xi32>", "%b: memref<4xi32> {llvm.noalias}"),
        SPREAD.replace("(%a:", "(%p:").replace(
            "%b: memref<4xi32>) {",
            "%q: memref<4xi32>) { %a, %b = memref.distinct_objects %p, %q : memref<4xi32>, memref<4xi32>",
        ),
        "// ARGS: @f(_, _)\n" + SPREAD,
    ],
)
def test_arguments_share_no_memory_where_that_is_ruled_out(promised):
    assert compared(promised, HOISTED) == ("same", "")


def test_an_args_line_can_share_memory():
    check("different", "on @f(_, _ = %0)", "// ARGS: @f(_, _ = %0)\n" + SPREAD, HOISTED)


def test_a_promise_of_distinct_arguments_holds_for_later_passes():
    original, hoisted = api.parse(SPREAD).op, api.parse(SPREAD.replace(*HOISTED)).op
    checker = ResultChecker(original, None)
    checker.after_pass("first", hoisted, distinct_arguments=True)
    checker.after_pass("second", hoisted)
    assert checker.warnings == []
    with pytest.raises(DiagnosticError, match="'first' changed what @f computes"):
        ResultChecker(original, None).after_pass("first", hoisted)


def test_an_argument_may_be_a_global():
    text = 'memref.global "private" @g : memref<4xi32> = dense<5>\n' + SPREAD.replace(
        ", %b: memref<4xi32>) {", ") { %b = memref.get_global @g : memref<4xi32>"
    )
    check("different", "on @f(_ = @g)", text, HOISTED)


COUNTER = """memref.global "private" @g : memref<i32> = dense<5>
func.func @f(%x: i32) {
  %g = memref.get_global @g : memref<i32>
  memref.store %x, %g[] : memref<i32>
  return
}"""


def test_a_global_is_compared_even_if_one_module_never_touches_it():
    untouched = [("%g = memref.get_global @g : memref<i32>", ""), ("memref.store %x, %g[] : memref<i32>", "")]
    check("different", "global @g was 3, and is now 5", COUNTER, *untouched)


def test_an_unused_global_counts_only_if_it_is_public():
    text, private = (
        "memref.global @g : memref<i32> = dense<5>\nfunc.func @f() { return }",
        ("global @", 'global "private" @'),
    )
    check("different", "global @g was 5, and is now 6", text, ("<5>", "<6>"))
    assert compared(text.replace(*private), ("<5>", "<6>")) == ("same", "")


def test_zero_is_tried_for_each_integer_and_size():
    text = """func.func @f(%t: tensor<?x?xf32>, %m: index, %n: index) -> index {
      %c1 = arith.constant 1 : index
      %d = tensor.dim %t, %c1 : tensor<?x?xf32>
      %q = arith.divui %c1, %m : index
      return %q : index
    }"""
    check(
        "different",
        "on @f(tensor<6x6xf32>, 3, 0), it now fails",
        text,
        ("return", "%0 = arith.divui %c1, %n : index return"),
    )
    check("different", "x0xf32>, 2, 3), it now fails", text, ("return", "%0 = arith.divui %c1, %d : index return"))


def test_both_sides_of_a_comparison_with_a_constant_are_tried():
    text = """func.func @f(%x: i32) -> i1 {
      %limit = arith.constant 1000 : i32
      %r = arith.cmpi slt, %x, %limit : i32
      return %r : i1
    }"""
    check("different", "on @f(1000), result 0 was false, and is now true", text, ("slt", "sle"))


def test_sizes_of_several_tiles_are_tried():
    text = """func.func @f(%t: tensor<?xindex>) -> tensor<?xindex> {
      %r = linalg.map outs(%t : tensor<?xindex>) (%old: index) {
        %i = linalg.index 0 : index
        %x = affine.apply affine_map<(i) -> (i)>(%i)
        linalg.yield %x : index
      }
      return %r : tensor<?xindex>
    }"""
    check("different", "element [128], was 128, and is now 0", text, ("-> (i)", "-> (i mod 128)"))


def test_a_loop_with_a_long_step_takes_several_trips():
    text = """func.func @f(%n: index) -> index {
      %r = affine.for %i = 0 to %n step 50 iter_args(%x = %n) -> index {
        %y = arith.addi %x, %i : index
        affine.yield %y : index
      }
      return %r : index
    }"""
    check("different", "on @f(101)", text, ("addi %x", "addi %n"))


def test_sizes_are_made_to_fit():
    text = """func.func @f(%a: tensor<?x?xf32>, %b: tensor<20x?xf32>, %c: tensor<?x?xf32>,
                           %m: memref<?xf32>) -> tensor<?x?xf32> {
      %x = affine.load %m[50] : memref<?xf32>
      %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<20x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
      return %r : tensor<?x?xf32>
    }"""
    assert compared(text) == ("same", "")
    check("different", "result 0, element [0, 0]", text, ("return %r", "return %c"))


HALF_WRITTEN = """func.func @f(%x: f32, %t: tensor<2xf32>) -> tensor<2xf32> {
  %c0 = arith.constant 0 : index
  %e = tensor.empty() : tensor<2xf32>
  %r = tensor.insert %x into %e[%c0] : tensor<2xf32>
  return %r : tensor<2xf32>
}"""


def test_what_was_never_written_may_become_anything_but_not_the_reverse():
    assert compared(HALF_WRITTEN, ("into %e", "into %t")) == ("same", "")
    check("different", "and is now undefined", HALF_WRITTEN.replace("into %e", "into %t"), ("into %t", "into %e"))


def test_a_dropped_zero_fill_is_found():
    """Memory that was never written often holds zeros, so the values alone would agree."""
    text = """func.func @f(%a: tensor<4xf32>) -> tensor<f32> {
      %zero = arith.constant 0.0 : f32
      %e = tensor.empty() : tensor<f32>
      %z = linalg.fill ins(%zero : f32) outs(%e : tensor<f32>) -> tensor<f32>
      %r = linalg.dot ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%z : tensor<f32>) -> tensor<f32>
      return %r : tensor<f32>
    }"""
    check("different", "and is now undefined", text, ("outs(%z", "outs(%e"))


def test_a_buffer_that_was_freed_may_stay_but_not_the_reverse():
    kept, free = "func.func @f(%a: memref<f32>) { return }", "memref.dealloc %a : memref<f32> return"
    check("different", "argument 0 was a memref<f32>, and is now a buffer that has been freed", kept, ("return", free))
    assert compared(kept.replace("return", free), (free, "return")) == ("same", "")


def test_printed_values_are_compared():
    text = "func.func @f(%x: i32) { vector.print %x : i32\n return }"
    check("different", "printed item 1 was nothing, and is now a i32", text, ("return", "vector.print %x : i32 return"))


def row_sums(element, columns):
    """Sums of quotients, so that every addition rounds."""
    a, out = f"tensor<64x{columns}x{element}>", f"tensor<64x{element}>"
    return f"""func.func @f(%a: {a}, %b: tensor<{columns}x{element}>, %out: {out}) -> {out} {{
      %r = linalg.generic {{
          indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
          iterator_types = ["parallel", "reduction"]}} ins(%a, %a : {a}, {a}) outs(%out : {out}) {{
      ^bb0(%unused: {element}, %x: {element}, %sum: {element}):
        %scale = arith.constant 0.3 : {element}
        %term = arith.divf %x, %scale : {element}
        %next = arith.addf %sum, %term : {element}
        linalg.yield %next : {element}
      }} -> {out}
      return %r : {out}
    }}"""


def backwards(columns):
    return "(i, j)>, affine_map<(i, j) -> (i)>", f"(i, {columns - 1} - j)>, affine_map<(i, j) -> (i)>"


@pytest.mark.parametrize(("element", "columns"), [("f32", 2000), ("f64", 2000), ("f16", 24)])
def test_a_reordered_reduction_is_the_same(element, columns):
    assert compared(row_sums(element, columns), backwards(columns)) == ("same", "")


def test_a_small_fault_beside_a_reordered_reduction_is_found():
    check("different", "result 0", row_sums("f32", 2000), backwards(2000), ("0.3", "0.3001"))


def test_a_reduction_too_inexact_to_judge_is_not_called_the_same():
    check("unknown", "rounding alone could move it that far", row_sums("bf16", 500), backwards(500))


def test_a_reordered_loop_of_scalar_additions_is_the_same():
    text = """func.func @f(%a: memref<500xf32>, %start: f32) -> f32 {
      %r = affine.for %i = 0 to 500 iter_args(%sum = %start) -> f32 {
        %x = affine.load %a[%i] : memref<500xf32>
        %term = math.sin %x : f32
        %next = arith.addf %sum, %term : f32
        affine.yield %next : f32
      }
      return %r : f32
    }"""
    assert compared(text, ("[%i]", "[499 - %i]")) == ("same", "")
    check("different", "result 0", text, ("0 to 500", "0 to 499"))


def test_rounding_outside_a_reduction_is_not_excused():
    text = """func.func @f(%x: f32) -> f32 {
      %big = arith.constant 1.0e5 : f32
      %up = arith.addf %x, %big : f32
      %down = arith.subf %up, %big : f32
      return %down : f32
    }"""
    check("different", "result 0", text, ("return %down", "return %x"))


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ('%r = "other.op"(%x) : (f32) -> f32', "'other.op' is not supported"),
        ("%r = func.call @external(%x) : (f32) -> f32", "needs @external, which has no body"),
        ("%q = arith.divui %n, %c0 : index\n%r = arith.negf %x : f32", "it fails on every input that was tried"),
        (
            "scf.for %i = %c0 to %n step %c1 { %q = arith.divui %n, %c0 : index }\n%r = arith.negf %x : f32",
            "part of it fails on every input that reaches it",
        ),
        ("%zero = arith.subf %x, %x : f32\n%r = arith.divf %zero, %zero : f32", "NaN or infinite on every input"),
        (
            "%p = ub.poison : f32\n%r = arith.addf %p, %x : f32",
            "all that it computes depends on values that were never",
        ),
        (
            "affine.for %i = 0 to 1000000000000 {}\n%r = arith.negf %x : f32",
            "exceeds the work limit of 5,000,000 steps",
        ),
    ],
)
def test_what_is_not_checked_is_not_the_same(body, reason):
    text = f"""func.func private @external(f32) -> f32
    func.func @f(%x: f32, %n: index) -> f32 {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      {body}
      return %r : f32
    }}"""
    check("unknown", reason, text)


def test_a_loop_that_never_ends_on_one_input_does_not_stop_the_check():
    text = """func.func @f(%n: i64) -> i64 {
      %one = arith.constant 1 : i64
      %r = scf.while (%x = %n) : (i64) -> i64 {
        %goes_on = arith.cmpi ne, %x, %one : i64
        scf.condition(%goes_on) %x : i64
      } do {
      ^bb0(%x: i64):
        %half = arith.shrui %x, %one : i64
        scf.yield %half : i64
      }
      return %r : i64
    }"""
    assert compared(text) == ("same", "")


IDENTITY = "func.func @f(%x: i32) -> i32 { return %x : i32 }"


def test_functions_that_come_go_or_change_type():
    check("different", "no longer a public function", IDENTITY, ("@f", "private @f"))
    check("unknown", "its type has changed to (i64) -> i64", IDENTITY, ("i32", "i64"))
    check("unknown", "@g was not checked", IDENTITY, ("}", "}\nfunc.func @g() { return }"))
    check("unknown", "there is no public function", IDENTITY.replace("@f", "private @f"))
    check("unknown", "in the changed module, 'other.op'", IDENTITY, ("return", '"other.op"() : () -> () return'))


def test_functions_of_nested_modules_are_told_apart():
    doubled = IDENTITY.replace("return %x", "%y = arith.addi %x, %x : i32 return %y")
    text = f"module @a {{ {IDENTITY} }}\nmodule @b {{ {doubled} }}"
    check("different", "error: @b::@f differs", text, ("addi", "muli"))


def test_args_lines_read_the_same_however_the_file_was_saved():
    text = "//\tARGS:\t@f( 0x10 )  // café\r\n" + IDENTITY
    check("different", "on @f(16)", text, ("return %x", "%y = arith.addi %x, %x : i32 return %y"))
