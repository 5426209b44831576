"""Integers and tensor sizes are read through the ops that make them, and only as far as that is certain."""

import pytest

import pyopt
from pyopt.analysis.index_expr import spell
from pyopt.analysis.index_values import IndexValues
from pyopt.analysis.progress import Progress
from pyopt.analysis.size_ties import SizeTies

HEADER = """!matrix = tensor<?x?xf32>
func.func @f(%t: !matrix, %u: !matrix, %x: index, %i: i8, %c: i1, %f: f32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = tensor.dim %t, %c0 : !matrix
"""


def body_of(lines):
    (function,) = pyopt.parse(f"{HEADER}{lines}\nreturn\n}}").walk("func.func")
    return function.regions[0].entry


def last_result(lines):
    return body_of(lines).last.previous.results[0]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("%r = arith.divsi %n, %c4 : index", "floordiv(dim(%t, 0), 4)"),
        ("%r = arith.divsi %x, %c4 : index", "%r"),  # It rounds the other way if %x is negative.
        ("%r = arith.ceildivsi %n, %x : index", "%r"),
        ("%r = arith.minui %x, %c4 : index", "%r"),
        ("%r = arith.floordivsi %n, %c0 : index", "%r"),
        ("%less = arith.cmpi slt, %x, %c4 : index\n%r = arith.select %less, %x, %c4 : index", "min(%x, 4)"),
        ("%less = arith.cmpi slt, %x, %c4 : index\n%r = arith.select %less, %c4, %x : index", "max(4, %x)"),
        ("%sum = arith.addi %i, %i : i8\n%r = arith.index_cast %sum : i8 to index", "%sum"),  # It may wrap.
        ("%r = affine.linearize_index [%x, %n] by (3, 5) : index", "5 * %x + dim(%t, 0)"),
    ],
)
def test_integers(lines, expected):
    assert spell(IndexValues().of(last_result(lines))) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("%r = tensor.collapse_shape %t [[0, 1]] : !matrix into tensor<?xf32>", "dim(%t, 0) * dim(%t, 1)"),
        (
            "%r = tensor.expand_shape %t [[0, 1], [2]] output_shape [%x, 2, %n] : !matrix into tensor<?x2x?xf32>",
            "%x",
        ),
        (
            """%r = tensor.pad %t low[1, 0] high[%x, 0] { ^bb0(%a: index, %b: index): tensor.yield %f : f32 }
                 : !matrix to !matrix""",
            "dim(%t, 0) + %x + 1",
        ),
        (
            """%r = scf.for %k = %c0 to %x step %c4 iter_args(%o = %t) -> !matrix {
                 %next = linalg.fill ins(%f : f32) outs(%o : !matrix) -> !matrix
                 scf.yield %next : !matrix }""",
            "dim(%t, 0)",
        ),
        (
            "%r = scf.for %k = %c0 to %x step %c4 iter_args(%o = %t) -> !matrix { scf.yield %u : !matrix }",
            "dim(%r, 0)",
        ),
        (
            "%r = scf.if %c -> !matrix { scf.yield %t : !matrix } else { scf.yield %u : !matrix }",
            "dim(%r, 0)",
        ),
    ],
)
def test_sizes(lines, expected):
    assert spell(IndexValues().size(last_result(lines), 0)) == expected


def test_long_and_explosive_chains_end_in_an_unknown():
    squares = "\n".join(
        f"%s{k} = arith.addi %v{k}, %c4 : index\n%v{k + 1} = arith.muli %s{k}, %v{k} : index" for k in range(2000)
    )
    assert len(spell(IndexValues().of(last_result(f"%v0 = arith.addi %x, %n : index\n{squares}")))) < 10_000


def test_an_op_ties_sizes_only_back_to_the_last_assertion():
    body = body_of("""%before = arith.constant 1 : index
        cf.assert %c, "the sizes differ"
        %after = arith.constant 2 : index
        %r = linalg.negf ins(%t : !matrix) outs(%u : !matrix) -> !matrix""")
    *_, before, _, after, _, _ = body
    values = IndexValues()
    ties, difference = (
        SizeTies(body, values, Progress()),
        values.size(body.arguments[0], 0) - values.size(body.arguments[1], 0),
    )
    assert ties.simplify(difference, after) == 0
    assert ties.simplify(difference, before) != 0
