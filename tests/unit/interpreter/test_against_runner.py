"""The interpreter computes what MLIR's compiled code does: to the bit, unless a test gives a tolerance."""

import itertools
from pathlib import Path

import pytest

from pyopt.dialects.arith.views import FLOAT_PREDICATES, INTEGER_PREDICATES
from pyopt.interpreter.semantics.arithmetic import BINARY, DIVISIONS
from tests.support import upstream
from tests.support.runner_inputs import disagreements

pytestmark = pytest.mark.skipif(not upstream.INSTALLED, reason="needs mlir-runner-22")

PROGRAMS = Path(__file__).with_name("programs")
INTEGER_OPS = [name for name in BINARY if name.endswith("i")]
FLOAT_OPS = [name for name in BINARY if name.endswith("f")]
EDGE_FLOATS = {
    "f16": ["0.0", "-0.0", "1.0", "-2.5", "0.1", "60000.0", "0x0001", "0x7C00", "0xFC00", "0x7E00"],
    # No quotient of these is subnormal: processors that convert to bf16 themselves would flush it to zero.
    "bf16": ["0.0", "-0.0", "1.0", "-2.5", "0.1", "3.0e30", "257.0", "0x7F80", "0xFF80", "0x7FC0"],
    "f32": ["0.0", "-0.0", "1.0", "-2.5", "0.1", "3.0e38", "0x00000001", "0x7F800000", "0xFF800000", "0x7FC00000"],
    "f64": ["0.0", "-0.0", "1.0", "-2.5", "0.1", "1.0e308", "0x7FF0000000000000", "0x7FF8000000000000"],
}


def tabulated(name, element, pairs, ops, *, as_loop):
    """A function that applies each op to each pair. An op is its text, on %a and %b, and its last result's type.

    As a loop it takes the interpreter's path for scalars, and as a linalg.generic the one for arrays.
    """
    column = f"tensor<{len(pairs)}x{element}>"
    types = [f"tensor<{len(pairs)}x{result}>" for _, result in ops]
    lines = [f"%in{n} = arith.constant dense<[{', '.join(str(pair[n]) for pair in pairs)}]> : {column}" for n in (0, 1)]
    lines += [f"%e{n} = tensor.empty() : {type_}" for n, type_ in enumerate(types)]
    body = [f"%low{n}, " * ("_extended" in text) + f"%r{n} = {text}" for n, (text, _) in enumerate(ops)]

    def listed(pattern):
        return ", ".join(pattern.format(n=n, element=ops[n][1], type=types[n]) for n in range(len(ops)))

    if as_loop:
        lines += [f"%all:{len(ops)} = affine.for %i = 0 to {len(pairs)} iter_args({listed('%o{n} = %e{n}')})"]
        lines += [
            f"-> ({listed('{type}')}) {{",
            *[f"%{x} = tensor.extract %in{n}[%i] : {column}" for n, x in enumerate("ab")],
        ]
        lines += [*body, *[f"%n{n} = tensor.insert %r{n} into %o{n}[%i] : {type_}" for n, type_ in enumerate(types)]]
        lines += [f"affine.yield {listed('%n{n}')} : {listed('{type}')} }}"]
    else:
        maps = ", ".join(["affine_map<(i) -> (i)>"] * (len(ops) + 2))
        lines += [f'%all:{len(ops)} = linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel"]}}']
        lines += [f"ins(%in0, %in1 : {column}, {column}) outs({listed('%e{n}')} : {listed('{type}')}) {{"]
        lines += [f"^bb0(%a: {element}, %b: {element}, {listed('%o{n}: {element}')}):", *body]
        lines += [f"linalg.yield {listed('%r{n}')} : {listed('{element}')} }} -> ({listed('{type}')})"]
    lines += [f"return {listed('%all#{n}')} : {listed('{type}')}"]
    return f"func.func @{name}() -> ({listed('{type}')}) {{\n" + "\n".join(lines) + "\n}\n"


def both_ways(tables, **options):
    """MLIR compiles the generics only, and its answer is the one for the loops too."""
    generics, loops = ("".join(tabulated(*table, as_loop=as_loop) for table in tables) for as_loop in (False, True))
    return disagreements(generics, loops, **options)


def test_integers_wrap_at_their_width():
    tables = []
    for width in (1, 5, 8, 32, 40, 64):
        type_, top = f"i{width}", 2 ** (width - 1)
        edges = [0, 1] if width == 1 else [0, 1, -1, 3, -7, top - 1, -top]
        pairs = list(itertools.product(edges, repeat=2))
        ops = [(f"arith.{name} %a, %b : {type_}", type_) for name in INTEGER_OPS if name not in DIVISIONS]
        ops += [(f"arith.cmpi {predicate}, %a, %b : {type_}", "i1") for predicate in INTEGER_PREDICATES]
        ops += [(f"math.{name} %a : {type_}", type_) for name in ("absi", "ctlz", "cttz", "ctpop")]
        ops += [(f"arith.{name} %a : {type_} to index", "index") for name in ("index_cast", "index_castui")]
        ops += [(f"arith.{name} %a : {type_} to f32", "f32") for name in ("sitofp", "uitofp")]
        ops += [(f"arith.{name} %a : {type_} to i64", "i64") for name in ("extsi", "extui") if width < 64]
        ops += [(f"arith.trunci %a : {type_} to i3", "i3")] if width > 3 else []
        ops += [(f"arith.{name}_extended %a, %b : {type_}", type_) for name in ("mulsi", "mului")]
        ops += [(f"arith.addui_extended %a, %b : {type_}, i1", "i1")]
        tables.append((f"plain{width}", type_, pairs, ops))
        if width > 1:
            allowed = [(a, b) for a, b in pairs if b and (a, b) != (-top, -1)]
            divisions = [(f"arith.{name} %a, %b : {type_}", type_) for name in DIVISIONS]
            tables.append((f"divide{width}", type_, allowed, divisions))
    assert both_ways(tables) == []


def test_floats_round_at_their_width():
    tables = []
    for type_, edges in EDGE_FLOATS.items():
        pairs = list(itertools.product(edges, repeat=2))
        # MLIR's lowering of the four maxima and minima does not tell 0.0 from -0.0.
        extrema = [(f"arith.{name} %a, %b : {type_}", type_) for name in FLOAT_OPS if "um" in name]
        ops = [(f"arith.{name} %a, %b : {type_}", type_) for name in FLOAT_OPS if "um" not in name]
        ops += [(f"arith.cmpf {predicate}, %a, %b : {type_}", "i1") for predicate in FLOAT_PREDICATES]
        ops += [(f"{name} %a : {type_}", type_) for name in ("arith.negf", "math.absf", "math.sqrt")]
        ops += [(f"math.{name} %a : {type_}", type_) for name in ("ceil", "floor", "round", "roundeven", "trunc")]
        ops += [(f"arith.{name} %a : {type_} to i8", "i8") for name in ("fptosi", "fptoui")]
        ops += [(f"arith.truncf %a : {type_} to {narrow}", narrow) for narrow in ("f16", "bf16") if "16" not in type_]
        tables += [
            (type_, type_, pairs, ops),
            (f"extrema_{type_}", type_, [p for p in pairs if "-0.0" not in p], extrema),
        ]
    assert both_ways(tables) == []


def test_math_functions():
    unary = "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 log10 log1p"
    ops = [(f"math.{name} %a : f32", "f32") for name in [*unary.split(), "rsqrt", "cbrt", "erf", "erfc"]]
    ops += [(f"math.{name} %a, %b : f32", "f32") for name in ("atan2", "copysign", "powf")]
    ops += [("math.fma %a, %b, %a : f32", "f32")]
    ops += [(f"math.{name} %a : f32", "i1") for name in ("isnan", "isfinite")]
    pairs = list(itertools.product(["0.0", "0.3", "-0.7", "1.5", "-4.0", "0x7F800000"], ["2.0", "-0.5"]))
    assert both_ways([("f", "f32", pairs, ops)], tolerance=1e-6) == []


def test_index_ops():
    names = "add sub mul and or xor maxs maxu mins minu shl shrs shru divs divu ceildivs ceildivu floordivs rems remu"
    ops = [(f"index.{name} %a, %b", "index") for name in names.split()]
    ops += [(f"index.cmp {predicate}(%a, %b)", "i1") for predicate in INTEGER_PREDICATES]
    ops += [(f"index.{name} %a : index to i8", "i8") for name in ("casts", "castu")]
    assert both_ways([("f", "index", list(itertools.product([0, 7, -7, 2**62 + 300], [1, 3, -2])), ops)]) == []


@pytest.mark.parametrize("path", sorted(PROGRAMS.glob("*.mlir")), ids=lambda path: path.stem)
def test_program(path):
    source = path.read_text()
    assert disagreements(source, tolerance=1e-5 if "// INEXACT" in source else 0) == []


def test_winograd_stages_agree_with_their_decomposition():
    functions = []
    for (tile, size), across in itertools.product([(2, 3), (4, 3), (2, 5)], (True, False)):
        span, variant = tile + size - 1, f"fmr(F_{tile}_{size})"
        columns, filter_width, span_width = (tile, size, span) if across else (1, 1, 1)
        stages = {
            "filter": ([2, size, filter_width, 3], [span, span_width, 3, 2]),
            "input": ([1, tile + span, span_width, 2], [span, span_width, 2, 1, 1, 2]),
            "output": ([span, span_width, 2, 1, 1, 2], [1, 2 * tile, columns, 2]),
        }
        for stage, shapes in stages.items():
            source, dest = (f"tensor<{'x'.join(map(str, shape))}xf32>" for shape in shapes)
            functions.append(f"""func.func @f{len(functions)}(%a: {source}, %b: {dest}) -> {dest} {{
              %r = linalg.winograd_{stage}_transform {variant} ins(%a : {source}) outs(%b : {dest}) -> {dest}
              return %r : {dest}
            }}""")
    text = "\n".join(functions)
    decomposed = upstream.opt(text, "--test-linalg-transform-patterns=test-decompose-winograd-ops")
    assert disagreements(decomposed, text, tolerance=1e-5) == []


def test_a_disagreement_is_noticed():
    source = "func.func @f(%a: i32) -> i32 { %r = arith.addi %a, %a : i32\n return %r : i32 }"
    assert disagreements(source, source.replace("addi", "muli")) == ["@f(_) output 0, element 0: 9, but MLIR gives 6"]
