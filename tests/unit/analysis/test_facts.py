"""What loops and branches prove: that a loop runs or does not, and that an access is in bounds."""

import pytest

import pyopt
from pyopt.analysis.facts import Facts
from pyopt.analysis.footprints import cannot_trap
from pyopt.ir.interfaces import LoopLike


def read(nest):
    """A function of ops that each stand in the one before."""
    body = nest + "\n}" * (nest.count("{") - nest.count("}"))
    return pyopt.parse(f"""func.func @f(%n: index, %m: index, %A: memref<8xf32>) {{
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        {body}
        return
    }}""")


@pytest.mark.parametrize(
    ("nest", "runs"),
    [
        ("affine.for %i = 0 to 1 {", True),
        ("affine.for %i = 1 to 1 {", False),
        ("affine.for %i = 0 to %n {", None),
        ("affine.for %i = 0 to %n { affine.for %j = 0 to %n {", True),
        ("affine.for %i = 0 to %n { affine.for %j = 0 to %m {", None),
        ("affine.for %i = 0 to %n { affine.for %j = affine_map<(i) -> (i)>(%i) to %n {", True),
        ("affine.for %i = 0 to %n { affine.for %j = affine_map<(i) -> (i + 1)>(%i) to %n {", None),
        ("affine.for %i = 0 to %n { affine.for %j = %n to affine_map<(i) -> (i)>(%i) {", False),
        ("affine.for %i = 0 to %n step 8 { affine.for %j = 0 to min affine_map<(i)[n] -> (8, n - i)>(%i)[%n] {", True),
        ("affine.if affine_set<()[n] : (n - 4 >= 0)>()[%n] { affine.for %j = 3 to %n {", True),
        ("affine.if affine_set<()[n] : (-n >= 0)>()[%n] { } else { affine.for %j = 0 to %n {", True),
        ("affine.if affine_set<()[n] : (n == 0)>()[%n] { } else { affine.for %j = 0 to %n {", None),
        ("%c = arith.cmpi sgt, %n, %m : index scf.if %c { scf.for %j = %m to %n step %c1 {", True),
        ("%c = arith.cmpi sgt, %n, %m : index scf.if %c { } else { scf.for %j = %m to %n step %c1 {", False),
        ("%c = arith.cmpi ugt, %n, %m : index scf.if %c { scf.for %j = %m to %n step %c1 {", None),
        ("scf.for %i = %c0 to %n step %m { scf.for %j = %c0 to %n step %c1 {", True),
        ("scf.for unsigned %i = %c0 to %n step %c1 { scf.for %j = %c0 to %n step %c1 {", None),
    ],
)
def test_whether_the_innermost_loop_runs(nest, runs):
    *_, loop = (op for op in read(nest).walk() if isinstance(op, LoopLike))
    assert (Facts().always_runs(loop), Facts().never_runs(loop)) == (runs is True, runs is False)


@pytest.mark.parametrize(
    ("nest", "subscript", "is_safe"),
    [
        ("affine.for %i = 0 to 8 {", "%i", True),
        ("affine.for %i = 0 to 8 {", "%i + 1", False),
        ("affine.for %i = 0 to 8 step 2 {", "%i + 1", True),
        ("affine.for %i = 0 to 8 {", "%i - 1", False),
        ("affine.for %i = 0 to %n {", "%i", False),
        ("affine.for %i = 0 to %n {", "%i mod 8", True),
        ("affine.for %i = 0 to 8 {", "%i mod symbol(%n)", False),
        ("affine.for %i = 0 to %n { affine.if affine_set<()[n] : (8 - n >= 0)>()[%n] {", "%i", True),
    ],
)
def test_whether_a_load_is_in_bounds(nest, subscript, is_safe):
    [load] = read(f"{nest} %v = affine.load %A[{subscript}] : memref<8xf32>").walk("affine.load")
    facts = Facts()
    assert cannot_trap(load, facts.known(load.parent), facts) == is_safe
