"""The shortcuts past the parser give just what the grammar gives, locations and errors included."""

import pytest

from pyopt.ir.diagnostics import DiagnosticError
from pyopt.syntax import outlines, repeats
from tests.support.samples import reprint, valid_chunks


def outcome(text):
    try:
        return reprint(text, generic=True, debug_info=True)
    except DiagnosticError as error:
        return str(error.diagnostic)


def assert_same_without_shortcuts(texts, monkeypatch):
    with_shortcuts = [outcome(text) for text in texts]
    monkeypatch.setattr(repeats, "LONGEST_LINE", 0)
    monkeypatch.setattr(outlines, "LONGEST_LINE", 0)
    assert with_shortcuts == [outcome(text) for text in texts]


def test_on_repeats_of_the_samples(monkeypatch):
    printed = [reprint(chunk, local_scope=True) for chunk in valid_chunks("dialects/*/ops.mlir")]
    # The second copy teaches the outlines, the third fills them, and the fourth repeats whole lines.
    texts = [text + text.replace("f32", "f64") + text.replace("f32", "f16") + text for text in printed]
    assert_same_without_shortcuts(texts, monkeypatch)


@pytest.mark.parametrize(
    "lines",
    [
        ["%a = affine.load %m[%i, %j] : memref<4x4xf32>", "%b = affine.load %m[%i, %i] : memref<4x4xf32>"],
        ["%a = affine.load %m[%i, %i] : memref<4x4xf32>", "%b = affine.load %m[%i, %j] : memref<4x4xf32>"],
        ['"t.say"(%i) {text = "%i"} : (index) -> ()', '"t.say"(%j) {text = "%j"} : (index) -> ()'],
        ['"t.say"(%i) {a = #t.a<%i>} : (index) -> ()', '"t.say"(%j) {a = #t.a<%j>} : (index) -> ()'],
        [f"%t{n} = tensor.empty() {{like = tensor<{n}xf32>}} : tensor<2xf32>" for n in range(4)],
        ["%a = tensor.empty() : tensor<2xf32>", "%b = tensor.empty() : tensor<?xf32>"],
        ['%a = "t.op"(%i) : (index) -> i1', '%b = "t.op"(%a) : (i1) -> i8', '%c = "t.op"(%b) : (i8) -> (i8, i8)'],
        ['%a = "t.op"(%i) : (index) -> i1', '%b = "t.op"(%a) : (i1, i1) -> i8'],
        ["%a = tensor.empty() : tensor<2xf32>", "%b = tensor.empty() : tensor<2xnone>"],
        ["%a = memref.load %m[%i, %j] : memref<4x4xf32>", "%b = memref.load %m[%i, %j] : memref<4x4xi8>"],
        ["%a = memref.load %m[%i, %j] : memref<4x4xf32>", "%b = memref.load %m[%i, %j] : tensor<4x4xf32>"],
        [f"%t{n} = arith.constant dense<1> : tensor<{n}xi8>" for n in range(1, 5)],
        ["%a = arith.addi %i, %j : index", "%b = arith.addi %i, %j : index", '  loc("elsewhere")'],
        ["%a = arith.subi %i#0, %i : index", "%b = arith.subi %j, %i : index"],
        ["%a = arith.constant true", "%b = arith.constant false"]
        + [line for use in ("%a#0", "%b") for line in ("scf.if %a {", f'"t.use"({use}) : (i1) -> ()', "}")],
        ['%a = "t.op"() : () -> i32', '%a = "t.op"() : () -> i32'],
        ["%a = arith.addi %i, %j : index", "%b = arith.addi %i, %m : index"],
        ["%a = arith.addi %i, %j : index", "%b = arith.addi %i, %missing : index"],
        ['%a:2, %b = "t.op"() : () -> (i1, i8, i16)', '%long:2, %c = "t.op"() : () -> (i1, i8, i16)'],
        ["call @g() : () -> ()", "scf.execute_region {", "call @g() : () -> ()", "scf.yield", "}"],
    ],
)
def test_on_lines_that_only_look_alike(lines, monkeypatch):
    head = ["func.func private @g()", "func.func @f(%m: memref<4x4xf32>, %i: index, %j: index) {"]
    assert_same_without_shortcuts(["\n".join([*head, *lines, "return", "}", ""])], monkeypatch)
