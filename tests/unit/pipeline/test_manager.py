"""A nested pipeline runs on the ops that it names, and on no others."""

import pytest

import pyopt
from pyopt.ir.symbols import symbol_name

TEXT = """
func.func private @outer()
module @inner { func.func private @deep() }
"gpu.module"() <{sym_name = "device"}> ({ func.func private @kernel() }) : () -> ()
%zero = arith.constant 0 : i32
"""


def visited(pipeline):
    seen = []
    visit = pyopt.Pass("visit", "", lambda root, options, remarks: seen.append(symbol_name(root)))
    pyopt.parse(TEXT).run(pipeline, passes=[visit])
    return seen


@pytest.mark.parametrize(
    ("pipeline", "names"),
    [
        ("builtin.module(visit)", [None]),
        ("builtin.module(func.func(visit))", ["outer"]),
        ("builtin.module(builtin.module(func.func(visit)))", ["deep"]),
        ("builtin.module(gpu.module(func.func(visit)))", ["kernel"]),
        ("any(any(visit))", ["outer", "inner", "device"]),
        ("builtin.module(scf.for(visit))", []),
    ],
)
def test_anchors(pipeline, names):
    assert visited(pipeline) == names


def test_wrong_top_level_anchor_says_how_to_write_it():
    with pytest.raises(pyopt.DiagnosticError, match=r"write it as builtin\.module\(func\.func"):
        visited("func.func(visit)")


def test_anchor_must_be_isolated():
    with pytest.raises(pyopt.DiagnosticError, match=r"cannot be nested on 'arith\.constant'"):
        visited("any(arith.constant(visit))")
