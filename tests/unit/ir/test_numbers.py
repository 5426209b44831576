"""Affine simplification keeps values, and the text of a float gives its bits back."""

from hypothesis import given, settings
from hypothesis import strategies as st

from pyopt.ir.affine_expr import ADD, CEILDIV, FLOORDIV, MOD, MUL, OPERATORS, Binary, Constant, Dim, Symbol
from pyopt.ir.floats import FLOAT_FORMATS

quick = settings(derandomize=True, deadline=None, max_examples=300, database=None)

leaves = st.sampled_from([Dim(0), Dim(1), Symbol(0)]) | st.integers(-6, 6).map(Constant)
unsimplified = st.recursive(
    leaves,
    lambda inner: (
        st.builds(Binary, st.just(ADD), inner, inner)
        | st.builds(Binary, st.just(MUL), inner, st.integers(-4, 4).map(Constant))
        | st.builds(Binary, st.sampled_from([MOD, FLOORDIV, CEILDIV]), inner, st.integers(1, 8).map(Constant))
    ),
    max_leaves=10,
)


def simplified(expr):
    return OPERATORS[expr.kind](simplified(expr.lhs), simplified(expr.rhs)) if isinstance(expr, Binary) else expr


@quick
@given(unsimplified, st.lists(st.integers(-20, 20), min_size=3, max_size=3))
def test_simplification_keeps_the_value(expr, point):
    assert simplified(expr).evaluate(point[:2], point[2:]) == expr.evaluate(point[:2], point[2:])


@quick
@given(st.sampled_from([kind for kind in FLOAT_FORMATS.values() if kind.width <= 64]), st.integers(0, 2**64 - 1))
def test_a_printed_float_reads_back(kind, bits):
    bits %= 1 << kind.width
    text = kind.spell(bits)
    assert (int(text, 16) if text.startswith("0x") else kind.encode(float(text))) == bits
