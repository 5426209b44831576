"""What passes rely on in scf and affine: carried values, constructors, traps, effects, and valid dims and symbols."""

import pytest

from pyopt.dialects import STANDARD
from pyopt.dialects.affine import build as affine_build
from pyopt.dialects.affine import ops as affine
from pyopt.dialects.affine import validity
from pyopt.dialects.scf import build as scf_build
from pyopt.dialects.scf import ops as scf
from pyopt.ir.affine_expr import Dim
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.builder import Builder
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.effects import EffectKind
from pyopt.ir.locations import Source
from pyopt.ir.verifier import verify
from pyopt.syntax.parser import parse
from pyopt.syntax.printer import PrintOptions, print_text

ARGUMENTS = "%n: index, %flag: i1, %t: tensor<8xf32>, %u: tensor<4xf32>, %row: memref<8xf32>, %far: memref<8xf32>"


def read(text):
    module = parse(Source("test.mlir", text), STANDARD).root
    verify(module)
    return module


def function(body):
    return read(f"func.func @f({ARGUMENTS}) {{\n{body}\nreturn\n}}")


def find(module, name):
    return next(op for op in module.walk() if op.name == name)


def text_of(module):
    verify(module)
    return print_text(module, PrintOptions(local_scope=True))


LOOPS = {
    "scf.for": """%r = scf.for %i = %n to %n step %n iter_args(%a = %t) -> tensor<8xf32> {
        scf.yield %t : tensor<8xf32> }""",
    "affine.for": """%r = affine.for %i = 0 to %n iter_args(%a = %t) -> tensor<8xf32> {
        affine.yield %t : tensor<8xf32> }""",
    "scf.forall": """%r = scf.forall (%i) in (%n) shared_outs(%a = %t) -> tensor<8xf32> { scf.forall.in_parallel {
        tensor.parallel_insert_slice %u into %a[%i] [4] [1] : tensor<4xf32> into tensor<8xf32> } }""",
}


@pytest.mark.parametrize("name", LOOPS)
def test_a_carried_value_is_added_in_place_and_can_be_removed_again(name):
    module = function(LOOPS[name])
    loop, init, before = find(module, name), find(module, "func.func").body.entry.arguments[3], text_of(module)
    body, terminator = loop.body, loop.body.terminator

    iter_arg, result = loop.add_carried(init)

    assert (loop.inits[1], loop.iter_args[1], loop.results[1]) == (init, iter_arg, result)
    assert (loop.body, loop.body.terminator, loop.induction_variables) == (body, terminator, body.arguments[:1])
    assert "(%arg7 = %arg2, %arg8 = %arg3) -> (tensor<8xf32>, tensor<4xf32>)" in text_of(module)
    loop.remove_carried([1])
    assert text_of(module) == before


@pytest.mark.parametrize("name", LOOPS)
def test_removing_a_carried_value_renumbers_the_rest(name):
    module = function(LOOPS[name])
    loop = find(module, name)
    iter_arg, result = loop.add_carried(find(module, "func.func").body.entry.arguments[3])

    loop.remove_carried([0])

    assert (loop.iter_args, loop.results, result.index) == ([iter_arg], [result], 0)
    assert "(%arg7 = %arg3) -> (tensor<4xf32>)" in text_of(module)
    assert "parallel_insert_slice" not in text_of(module)


def test_constructors_make_what_the_parser_makes():
    module = function("")
    n, flag, tensor = find(module, "func.func").body.entry.arguments[:3]
    builder = Builder.before(find(module, "func.return"))
    scf_build.for_loop(builder, n, n, n, [tensor])
    scf_build.forall(builder, [0, n], [n, 8], [1, 2], [tensor])
    scf_build.if_op(builder, flag, [], with_else=True)
    choice = affine_build.if_op(builder, IntegerSet(1, 0, [(Dim(0), False)]), [n], [n.type])
    for block, build in ((choice.then_block, affine_build.minimum), (choice.else_block, affine_build.apply)):
        affine_build.yield_op(Builder(block), [build(Builder(block), AffineMap.identity(1), [n])])

    written = """
        %0 = scf.for %i = %n to %n step %n iter_args(%a = %t) -> tensor<8xf32> { scf.yield %a : tensor<8xf32> }
        %1 = scf.forall (%i, %j) = (0, %n) to (%n, 8) step (1, 2) shared_outs(%a = %t) -> tensor<8xf32> {}
        scf.if %flag {} else {}
        %2 = affine.if affine_set<(d0) : (d0 >= 0)>(%n) -> index {
          %3 = affine.min affine_map<(d0) -> (d0)>(%n)
          affine.yield %3 : index
        } else {
          %3 = affine.apply affine_map<(d0) -> (d0)>(%n)
          affine.yield %3 : index
        }"""
    assert text_of(module) == text_of(function(written))


@pytest.mark.parametrize(
    ("text", "may_trap"),
    [
        ("scf.for %i = %n to %n step %two {}", False),
        ("scf.for %i = %n to %n step %n {}", True),
        ("scf.forall (%i) = (0) to (%n) step (%two) {}", False),
        ("scf.forall (%i, %j) = (0, 0) to (4, 4) step (1, 0) {}", True),
        ("scf.parallel (%i) = (%n) to (%n) step (%n) {}", True),
        ("scf.while : () -> () { scf.condition(%flag) } do { scf.yield }", True),
        ("scf.if %flag {}", False),
        ("scf.execute_region { cf.br ^exit\n ^exit: scf.yield }", False),
        ("scf.execute_region { cf.br ^spin\n ^spin: cf.br ^spin }", True),
        ("affine.for %i = 0 to %n step 3 {}", False),
        ("affine.for %i = 0 to %n step 0 {}", True),
        ("affine.for %i = 0 to affine_map<()[s0] -> (8 ceildiv s0)>()[%n] {}", True),
        ("affine.parallel (%i) = (0) to (4) step (-1) {}", True),
        ("affine.if affine_set<(d0)[s0] : (d0 mod s0 == 0)>(%n)[%n] {}", True),
        ("%r = affine.apply affine_map<(d0) -> (d0 floordiv 4)>(%n)", False),
        ("%r = affine.apply affine_map<(d0) -> (d0 floordiv 0)>(%n)", True),
        ("%r = affine.apply affine_map<(d0)[s0] -> (d0 mod s0)>(%n)[%two]", False),
        ("%r = affine.min affine_map<(d0)[s0] -> (4, d0 mod s0)>(%two)[%n]", True),
        ("%r:2 = affine.delinearize_index %n into (%n, %two) : index, index", False),
        ("%r:2 = affine.delinearize_index %n into (%n) : index, index", True),
    ],
)
def test_only_what_may_divide_by_zero_or_never_end_may_trap(text, may_trap):
    op = find(function(f"%two = arith.constant 2 : index\n{text}"), "func.return").previous
    assert op.definition.may_trap(op) == may_trap


def effects_of(module, name):
    op = find(module, name)
    return {(kind, buffer and buffer.name) for kind, buffer in op.definition.effects(op)}


TRANSFER = """%tag = memref.alloc() : memref<i32>
    affine.dma_start %far[0], %row[0], %tag[], %n : memref<8xf32>, memref<8xf32>, memref<i32>
    affine.dma_wait %tag[], %n : memref<i32>"""


@pytest.mark.parametrize("name", ["affine.dma_start", "affine.dma_wait"])
def test_both_ends_of_a_transfer_touch_its_buffers(name):
    assert effects_of(function(TRANSFER), name) == {
        (EffectKind.READ, "%far"),
        (EffectKind.WRITE, "%row"),
        (EffectKind.READ, "%tag"),
        (EffectKind.WRITE, "%tag"),
        (EffectKind.OBSERVABLE, None),
    }


def test_a_wait_on_a_tag_with_another_name_may_end_any_transfer():
    module = function(f"{TRANSFER}\n%alias = memref.cast %tag : memref<i32> to memref<*xi32>")
    assert {(EffectKind.READ, None), (EffectKind.WRITE, None)} <= effects_of(module, "affine.dma_wait")


def test_passes_are_not_told_that_a_foreign_result_is_a_symbol():
    module = function("""affine.for %i = 0 to 4 {
        %id = "other.id"() : () -> index
        %x = affine.load %row[symbol(%id) + %i] : memref<8xf32> }""")
    load = find(module, affine.LOAD.name)
    variable, foreign = load.subscripts.operands
    assert (validity.is_valid_dim(variable, load), validity.is_valid_symbol(variable, load)) == (True, False)
    assert (validity.is_valid_dim(foreign, load), validity.is_valid_symbol(foreign, load)) == (False, False)


def test_each_link_of_a_long_chain_is_judged_once(monkeypatch):
    length = 2000
    links = [f"%v{k + 1} = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%v{k}, %v{k})\n" for k in range(length)]
    loads = [f"%x{k} = affine.load %row[%v{k}] : memref<8xf32>\n" for k in range(length, 0, -1)]
    judged = []
    for name in ("_dim_rule", "_symbol_rule"):
        rule = getattr(validity.Scope, name)
        monkeypatch.setattr(validity.Scope, name, lambda *arguments, rule=rule: judged.append(1) or rule(*arguments))

    function(f"affine.for %v0 = 0 to 4 {{\n{''.join(links + loads)}}}")

    assert len(judged) == 2 * (length + 1)


def test_a_subscript_that_depends_on_itself_is_an_error():
    with pytest.raises(DiagnosticError, match="cannot take %a as a dimension"):
        function("""affine.for %i = 0 to 4 {
            %a = affine.apply affine_map<(d0) -> (d0)>(%b)
            %b = affine.apply affine_map<(d0) -> (d0)>(%a)
            %x = affine.load %row[%a] : memref<8xf32> }""")


def test_forall_mixes_static_and_dynamic_bounds():
    loop = find(function("scf.forall (%i, %j) = (0, %n) to (%n, 8) step (1, 2) {}"), scf.FORALL.name)
    n = loop.operands[0]
    assert (loop.lower_bounds, loop.upper_bounds, loop.steps) == ([0, n], [n, 8], [1, 2])
