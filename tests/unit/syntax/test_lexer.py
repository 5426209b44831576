"""What the lexer guesses and remembers gives just what scanning each token gives, locations and errors included."""

from collections import defaultdict

import pytest

from pyopt.ir.diagnostics import DiagnosticError
from pyopt.syntax import lexer, text_memo
from pyopt.syntax.lalr import END, token
from tests.support.samples import LIT, chunks, reprint, valid_chunks


def outcome(text):
    try:
        return reprint(text, generic=True, debug_info=True)
    except DiagnosticError as error:
        return str(error.diagnostic)


def assert_same_without_guessing(texts, monkeypatch):
    with_guessing = [outcome(text) for text in texts]
    for name in ("_AS_OP_START", "_AS_VALUE", "_AS_TYPED_VALUE"):
        monkeypatch.setattr(lexer, name, token(END, ()))
    monkeypatch.setattr(text_memo, "_shared", defaultdict(dict))
    monkeypatch.setattr(text_memo.TextMemo, "put", lambda *_: None)
    assert with_guessing == [outcome(text) for text in texts]


def test_on_the_samples(monkeypatch):
    samples = [chunk for path in sorted(LIT.glob("syntax/*.mlir")) for chunk in chunks(path)]
    assert_same_without_guessing([*samples, *valid_chunks("dialects/*/ops.mlir")], monkeypatch)


def test_one_input_does_not_see_the_names_of_another():
    use = '"t.op"() {a = [#a], b = distinct[0]<>, c = dense_resource<r> : tensor<1xi8>} : () -> tensor<1x!t>\n'
    blob = '{-# dialect_resources: {builtin: {r: "0x0100000007"}} #-}'
    assert "[1]" in reprint(f"#a = 1\n!t = i8\n{use}{blob}")
    second = reprint(f"#a = 2\n!t = f16\n{use}")
    assert "[2]" in second and "tensor<1xf16>" in second and "0x01" not in second
    assert "alias '#a' is not defined" in outcome(use)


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
        ['"t.op"() {a = 1, b = 1 : i8, c = [1], d = array<i8: 1>, e = tensor<1xi8>} : () -> ()'] * 2,
        ['"t.op"() {index = index, f32, to = @f::@g, e = @f} : () -> ()', "%a = arith.index_cast %i : index to i32"],
        ["%a = affine.load %m[%i -1, -1] : memref<4x4xf32>"] * 2,
        ["call @g() : () -> ()", "scf.execute_region {", "call @g() : () -> ()", "scf.yield", "}"],
    ],
)
def test_on_lines_that_only_look_alike(lines, monkeypatch):
    head = ["func.func private @g()", "func.func @f(%m: memref<4x4xf32>, %i: index, %j: index) {"]
    assert_same_without_guessing(["\n".join([*head, *lines, "return", "}", ""])], monkeypatch)


def test_a_name_in_a_string_is_kept_after_similar_lines():
    types = ["tensor<2xf32>", "tensor<3xf32>", 'tensor<4xf32, "%">', 'tensor<4xf32, "%d">']
    printed = reprint("".join(f"%t{n} = tensor.empty() : {type_}\n" for n, type_ in enumerate(types)))
    assert [line.partition(" : ")[2] for line in printed.splitlines()[1:-1]] == types


def test_many_complex_booleans_are_read_back():
    """Over 100 elements print in hexadecimal, where MLIR gives each part a byte, and not a bit as for plain i1."""
    pairs = ", ".join(["(true,false)", "(true,true)"] * 51)
    printed = reprint(f'"t.op"() {{a = dense<[{pairs}]> : tensor<102xcomplex<i1>>}} : () -> ()')
    assert f'dense<"0x{"01000101" * 51}">' in printed
    assert reprint(printed) == printed
