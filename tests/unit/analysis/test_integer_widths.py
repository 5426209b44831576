"""Only `index` is taken not to overflow: at every other width, what the analyses say is what the machine computes."""

import pytest

import pyopt
from pyopt.analysis.facts import Facts
from pyopt.analysis.index_expr import bounds, spell
from pyopt.analysis.index_values import IndexValues

WIDTHS = range(1, 65)


def ops_of(lines, type_):
    text = f"!t = {type_}\nfunc.func @f(%x: !t, %n: index) {{\n{lines}\nreturn\n}}"
    return list(pyopt.parse(text).walk())


def read(lines, type_):
    """The expression for the value named %r."""
    (value,) = [result for op in ops_of(lines, type_) for result in op.results if result.name == "%r"]
    return IndexValues().of(value)


def test_a_constant_with_its_top_bit_set_is_negative():
    for width in WIDTHS:
        assert read(f"%r = arith.constant {2**width - 1} : !t", f"i{width}") == -1


@pytest.mark.parametrize("op", ["addi %a, %a", "muli %a, %two", "shli %a, %one"])
def test_arithmetic_that_wraps_is_not_looked_through(op):
    for width in WIDTHS[2:]:
        quarter = 2 ** (width - 2)
        for number, expected in [(quarter - 1, str(2 * quarter - 2)), (quarter, "%r")]:
            lines = f"%a = arith.constant {number} : !t\n%one = arith.constant 1 : !t\n%two = arith.constant 2 : !t"
            assert spell(read(f"{lines}\n%r = arith.{op} : !t", f"i{width}")) == expected


def test_a_cast_is_looked_through_only_if_it_loses_no_bits():
    for width in [*WIDTHS, 65, 128]:
        to_index = spell(read("%r = arith.index_cast %x : !t to index", f"i{width}"))
        from_index = spell(read("%r = arith.index_cast %n : index to !t", f"i{width}"))
        assert (to_index, from_index) == ("%x" if width <= 64 else "%r", "%n" if width >= 64 else "%r")


def test_an_index_whose_bounds_show_an_overflow_is_not_looked_through():
    lines = "%a = arith.constant 6364136223846793005 : index\n%r = arith.addi %a, %a : index"
    assert spell(read(lines, "i8")) == "%r"


def loop_of(type_, header, **constants):
    lines = [f"%{name} = arith.constant {number} : !t" for name, number in constants.items()]
    return next(op for op in ops_of("\n".join([*lines, f"scf.for {header} : !t {{}}"]), type_) if op.name == "scf.for")


def test_a_loop_whose_last_step_wraps_has_no_known_range():
    for width in WIDTHS[2:]:
        largest = 2 ** (width - 1) - 1
        for stop, wraps in [(largest - 1, False), (largest, True)]:
            loop = loop_of(f"i{width}", "%i = %a to %b step %s", a=0, b=stop, s=2)
            assert (Facts().intervals(loop) is None) == wraps
            assert (bounds(IndexValues().of(loop.induction_variables[0]))[0] < 0) == wraps


@pytest.mark.parametrize(
    ("header", "is_known"),
    [
        ("%i = %zero to %x step %one", True),
        ("%i = %zero to %x step %two", False),
        ("%i = %zero to %two step %x", False),
        ("unsigned %i = %zero to %two step %one", True),
        ("unsigned %i = %zero to %two step %big", False),
        ("unsigned %i = %zero to %big step %one", False),
    ],
)
def test_loops_over_a_narrow_integer(header, is_known):
    loop = loop_of("i8", header, zero=0, one=1, two=2, big=200)
    assert (Facts().intervals(loop) is not None) == is_known


def test_true_is_less_than_false():
    loop = loop_of("i1", "%i = %false to %true step %x", false=0, true=1)
    assert not Facts().always_runs(loop)
