"""Ops that must round exactly once do so on every platform."""

from fractions import Fraction

import numpy as np
import pytest

from pyopt import api


def fma(element, a, b, c):
    type_ = f"tensor<?x{element}>"
    text = f"""func.func @f(%a: {type_}, %b: {type_}, %c: {type_}) -> {type_} {{
      %r = math.fma %a, %b, %c : {type_}
      return %r : {type_}
    }}"""
    return api.parse(text).execute("f", *[np.array(x, np.float64) for x in (a, b, c)])[0].tolist()


def test_fma_of_doubles_is_the_exact_value_rounded():
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, 600)) * 2.0 ** random.integers(-500, 500, (2, 600))
    c = -a * b * random.choice([1, 1 + 2**-52, 2**-53, 2**53, 0.3], 600)
    assert fma("f64", a, b, c) == [
        float(Fraction(x) * Fraction(y) + Fraction(z)) for x, y, z in zip(a, b, c, strict=True)
    ]


@pytest.mark.parametrize(
    ("element", "operands", "expected"),
    [
        # The product is a tie, which an addend too small for any wider float to hold must still break.
        ("f32", (1 + 2**-12, 1 + 2**-12, 2**-100), 1 + 2**-11 + 2**-23),
        ("f64", (1 + 2**-26, 1 + 2**-27, 2**-200), 1 + 2**-26 + 2**-27 + 2**-52),
        ("bf16", (1 + 2**-4, 1 + 2**-4, 2**-100), 1 + 2**-3 + 2**-7),
        ("f64", (1e308, 2, -1e308), 1e308),
        ("f64", (1e308, 1e308, -np.inf), -np.inf),
    ],
)
def test_fma_rounds_once(element, operands, expected):
    assert fma(element, *[[operand] for operand in operands]) == [expected]


@pytest.mark.parametrize(("cast", "sign"), [("sitofp", 1), ("sitofp", -1), ("uitofp", 1)])
def test_a_long_integer_is_rounded_once_to_a_narrow_float(cast, sign):
    text = f"func.func @f(%x: i64) -> bf16 {{ %r = arith.{cast} %x : i64 to bf16\nreturn %r : bf16 }}"
    assert api.parse(text).execute("f", sign * 4629700416936869889) == [sign * (2**62 + 2**55)]
