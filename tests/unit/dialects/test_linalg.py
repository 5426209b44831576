"""What passes rely on in linalg ops: loop nests, effects, whether an op may trap, and the constructors."""

import pytest

from pyopt.dialects import STANDARD
from pyopt.dialects.linalg import build
from pyopt.ir.builder import Builder
from pyopt.ir.core import Block, Region
from pyopt.ir.effects import effects_within, may_trap_within
from pyopt.ir.locations import Source
from pyopt.ir.types import F32
from pyopt.ir.verifier import verify
from pyopt.syntax.parser import parse
from pyopt.syntax.printer import print_text


def read_op(head, types, tail=""):
    """`linalg.<head>` on the arguments %a, %b, ... of a function. The last is its init."""
    *inputs, init = types.split()
    *names, init_name = [f"%{letter}" for letter in "abcd"[: len(inputs) + 1]]
    arguments = ", ".join(f"{name}: {type_}" for name, type_ in zip([*names, init_name], [*inputs, init], strict=True))
    tail = tail or (f"-> {init}" if init.startswith("tensor") else "")
    op = f"linalg.{head} ins({', '.join(names)} : {', '.join(inputs)}) outs({init_name} : {init}) {tail}"
    module = parse(Source("test", f"func.func @f({arguments}) {{\n{op}\nreturn\n}}"), STANDARD).root
    verify(module)
    return module.regions[0].entry.first.regions[0].entry.first


@pytest.mark.parametrize(
    ("head", "types", "tail", "maps", "iterators"),
    [
        ("fill", "f32 tensor<2x3xf32>", "", ["", "d0, d1"], "pp"),
        ("vecmat", "tensor<3xf32> tensor<3x2xf32> tensor<2xf32>", "", ["d1", "d1, d0", "d0"], "pr"),
        (
            "transpose",
            "tensor<2x3x4xf32> tensor<3x4x2xf32>",
            "permutation = [1, 2, 0]",
            ["d2, d0, d1", "d0, d1, d2"],
            "ppp",
        ),
        ("broadcast", "tensor<3xf32> tensor<2x3xf32>", "dimensions = [0]", ["d1", "d0, d1"], "pp"),
        ("reduce { arith.addf }", "tensor<2x3xf32> tensor<3xf32>", "dimensions = [0]", ["d0, d1", "d1"], "rp"),
        (
            "depthwise_conv_1d_ncw_cw {strides = dense<2> : tensor<1xi64>, dilations = dense<3> : tensor<1xi64>}",
            "tensor<?x?x?xf32> tensor<?x?xf32> tensor<?x?x?xf32>",
            "",
            ["d0, d2, d1 * 2 + d3 * 3", "d2, d3", "d0, d2, d1"],
            "pppr",
        ),
    ],
)
def test_loop_nest(head, types, tail, maps, iterators):
    op = read_op(head, types, tail)
    assert [", ".join(map(str, indexing.results)) for indexing in op.indexing_maps] == maps
    assert list(op.reduces) == [letter == "r" for letter in iterators]


@pytest.mark.parametrize(
    ("head", "types", "expected"),
    [
        ("dot", "tensor<4xf32> tensor<4xf32> tensor<f32>", []),
        ("dot", "memref<4xf32> memref<4xf32> memref<f32>", ["READ %a", "READ %b", "READ %c", "WRITE %c"]),
        ("copy", "memref<4xf32> memref<4xf32>", ["READ %a", "WRITE %b"]),
        ("fill", "f32 memref<4xf32>", ["WRITE %b"]),
        ("softmax dimension(0)", "tensor<4xf32> tensor<4xf32>", []),
        ("softmax dimension(0)", "memref<4xf32> memref<4xf32>", ["READ %a", "READ %b", "WRITE %b"]),
    ],
)
def test_effects(head, types, expected):
    assert [f"{kind.name} {buffer.name}" for kind, buffer in effects_within(read_op(head, types))] == expected


@pytest.mark.parametrize(
    ("head", "types", "expected"),
    [
        ("exp", "tensor<4xf32> tensor<4xf32>", False),
        ("fill", "f32 tensor<?xf32>", False),
        ("conv_1d", "tensor<6xf32> tensor<3xf32> tensor<4xf32>", False),
        # Sizes may disagree where the op would not have run.
        ("exp", "tensor<?xf32> tensor<?xf32>", True),
        ("conv_1d", "tensor<?xf32> tensor<3xf32> tensor<4xf32>", True),
        ("softmax dimension(0)", "tensor<?xf32> tensor<4xf32>", True),
        # The verifier lets an empty dimension pass.
        ("conv_1d", "tensor<0xf32> tensor<3xf32> tensor<4xf32>", True),
        ("div", "tensor<4xi32> tensor<4xi32> tensor<4xi32>", True),
        ("exp", "memref<4xf32> memref<4xf32>", True),
    ],
)
def test_may_trap(head, types, expected):
    assert may_trap_within(read_op(head, types)) is expected


def test_a_built_generic_has_the_nest_it_was_given():
    named = read_op("reduce { arith.addf }", "tensor<2x3xf32> tensor<3xf32>", "dimensions = [0]")
    body = Block([F32, F32])
    build.index(Builder(body), 1)
    build.yield_op(Builder(body), body.arguments[:1])
    op = build.generic(
        Builder.after(named), named.inputs, named.inits, named.indexing_maps, named.reduces, Region([body])
    )
    verify(op.parent_op)
    assert op.result.type is named.result.type
    assert 'iterator_types = ["reduction", "parallel"]' in print_text(op.parent_op)
