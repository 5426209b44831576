"""The body that a named linalg op implies is the one that MLIR builds, for integers of every width."""

import pytest

import pyopt
from tests.random.harness import needs_mlir
from tests.support import upstream

MAPS = "indexing_maps = [" + ", ".join(f"affine_map<(m, n, k) -> ({dims})>" for dims in ("m, k", "k, n", "m, n")) + "]"
CASTS = [f"{{cast = #linalg.type_fn<cast_{sign}>}}" for sign in ("signed", "unsigned")]

# Each op with the ranks of its operands, of which the last is the init. None stands for a scalar.
WITH_CAST = {
    "copy": (1, 1),
    "matmul": (2, 2, 2),
    f"contract {MAPS}": (2, 2, 2),
    "batch_matmul": (3, 3, 3),
    "batch_reduce_matmul": (3, 3, 2),
}
CONVERTING = {
    **{f"{name} {cast}": ranks for name, ranks in WITH_CAST.items() for cast in CASTS},
    **{f"pooling_nwc_{kind}": (3, 1, 3) for kind in ("sum", "max", "min")},
    "dot": (1, 1, 0),
    "conv_1d": (1, 1, 1),
}
UNSIGNED_POOLING = {f"pooling_nwc_{kind}_unsigned": (3, 1, 3) for kind in ("max", "min")}
QUANTIZED = {"quantized_matmul": (2, 2, None, None, 2)}


def function(name, ranks, source, target):
    elements = [source] * (len(ranks) - 1) + [target]
    types = [e if rank is None else f"memref<{'?x' * rank}{e}>" for rank, e in zip(ranks, elements, strict=True)]
    names = [f"%a{at}" for at in range(len(types))]
    operands = f"ins({', '.join(names[:-1])} : {', '.join(types[:-1])}) outs({names[-1]} : {types[-1]})"
    arguments = ", ".join(f"{name}: {type_}" for name, type_ in zip(names, types, strict=True))
    return f"module {{ func.func @f({arguments}) {{\nlinalg.{name} {operands}\nreturn }} }}\n"


def functions(width):
    own = f"i{width}"
    for source, target in ((own, "i32"), ("i8", own), (own, "f32"), ("f32", own)):
        # MLIR has no subtraction of i1, and no unsigned maximum of i1 or of floats.
        ops = (
            CONVERTING
            | (QUANTIZED if target != "i1" else {})
            | (UNSIGNED_POOLING if target not in ("i1", "f32") else {})
        )
        yield from (function(name, ranks, source, target) for name, ranks in ops.items())
    for name in ["add", "mul", "max", "min"] + ["sub", "div", "div_unsigned"] * (width > 1):
        yield function(name, (1, 1, 1), own, own)


@needs_mlir
@pytest.mark.parametrize("first", range(1, 65, 16))
def test_the_generic_form_is_that_of_mlir(first):
    text = "".join(each for width in range(first, first + 16) for each in functions(width))
    ours = pyopt.parse(text).to_text(generic=True, local_scope=True)
    assert ours.strip().splitlines() == upstream.generic(text).strip().splitlines()
