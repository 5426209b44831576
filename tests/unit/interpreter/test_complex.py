"""Complex numbers run as scalars, in constants, and in Linalg bodies."""

import cmath

import numpy as np
import pytest

from pyopt import api

Z, W = 0.5 - 1.25j, 2 + 0.75j


def run(signature, body, *arguments):
    return api.parse(f"func.func @f{signature} {{ {body} }}".replace("C", "complex<f32>")).execute("f", *arguments)


def test_functions_agree_with_cmath():
    unary = {name: getattr(cmath, name)(Z) for name in ("sqrt", "exp", "log", "sin", "cos", "tan", "tanh")}
    unary |= {"neg": -Z, "conj": Z.conjugate(), "sign": Z / abs(Z), "rsqrt": Z**-0.5, "log1p": cmath.log(1 + Z)}
    binary = {"add": Z + W, "sub": Z - W, "mul": Z * W, "div": Z / W, "pow": Z**W, "atan2": cmath.atan(Z / W)}
    parts = {"re": Z.real, "im": Z.imag, "abs": abs(Z), "angle": cmath.phase(Z)}
    for name, expected in (unary | binary | parts).items():
        result, operands = "f32" if name in parts else "C", "%z, %w" if name in binary else "%z"
        body = f"%r = complex.{name} {operands} : C\nreturn %r : {result}"
        assert run(f"(%z: C, %w: C) -> {result}", body, Z, W) == [pytest.approx(expected, rel=1e-6)], name


def test_constants_and_bit_casts_put_the_real_part_first():
    body = """%z = complex.constant [1.0 : f32, -2.0 : f32] : C
      %bits = complex.bitcast %z : C to i64
      %back = complex.bitcast %bits : i64 to C
      %t = arith.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xC>
      return %bits, %back, %t : i64, C, tensor<2xC>"""
    bits, back, tensor = run("() -> (i64, C, tensor<2xC>)", body)
    assert (int(bits) % 2**64, back, tensor.tolist()) == (0xC0000000_3F800000, 1 - 2j, [1 + 2j, 3 + 4j])


def test_a_matrix_product():
    a = np.array([[1 + 2j, 3], [-1j, 2 - 1j]])
    body = "%r = linalg.matmul ins(%a, %a : M, M) outs(%a : M) -> M\nreturn %r : M".replace("M", "tensor<2x2xC>")
    assert run("(%a: tensor<2x2xC>) -> tensor<2x2xC>", body, a)[0].tolist() == (a + a @ a).tolist()
