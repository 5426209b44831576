"""An op of a plugin runs by the `evaluate` function of its definition."""

import numpy as np
import pytest

import pyopt
from pyopt.ir.constraints import ANY

TOY = pyopt.Dialect("toy")
BINARY = {"operands": {"a": ANY, "b": ANY}, "results": {"result": ANY}}
TOY.op("running_sum", **BINARY, evaluate=lambda op, a, init: np.cumsum(a))
TOY.op("hypot", **BINARY, traits=pyopt.Trait.PURE | pyopt.Trait.ELEMENTWISE, evaluate=lambda op, a, b: np.hypot(a, b))
TOY.op("overwrite", **BINARY, evaluate=lambda op, a, b: np.negative(a, out=a))
TOY.op("forgetful", **BINARY, evaluate=lambda op, a, b: None)
TOY.op("short", **BINARY, evaluate=lambda op, a, b: a[1:])
TOY.op("picky", **BINARY, evaluate=lambda op, a, b: a.reshape(2))


def run(body):
    text = f"""func.func @f(%a: T) -> T {{
      %e = tensor.empty() : T
      {body}
      return %r : T
    }}"""
    module = pyopt.parse(text.replace("T", "tensor<3xf32>"), dialects=[TOY])
    return module.execute("f", np.array([3.0, 4.0, 5.0]))[0].tolist()


def test_an_undefined_operand_spoils_only_the_elements_that_depend_on_it():
    assert run('%r = "toy.running_sum"(%a, %e) : (T, T) -> T') == [3, 7, 12]
    body = """%head = tensor.extract_slice %a[0] [2] [1] : T to tensor<2xf32>
      %part = tensor.insert_slice %head into %e[0] [2] [1] : tensor<2xf32> into T
      %r = "toy.running_sum"(%part, %e) : (T, T) -> T"""
    assert run(body) == [3, 7, None]


def test_an_elementwise_op_runs_in_a_linalg_body_and_rounds_to_its_type():
    body = """%four = arith.constant 4.0 : f32
      %r = linalg.map ins(%a : T) outs(%e : T) (%x: f32, %old: f32) {
        %y = "toy.hypot"(%x, %four) : (f32, f32) -> f32
        linalg.yield %y : f32
      }"""
    assert run(body) == np.sqrt([25, 32, 41], dtype=np.float32).tolist()


def test_writing_to_an_operand_does_not_change_the_program_s_value():
    assert run('%n = "toy.overwrite"(%a, %a) : (T, T) -> T\n%r = arith.subf %a, %n : T') == [6, 8, 10]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("forgetful", "has 1 result, but its `evaluate` gives 0"),
        ("short", "is 2, not 3"),
        ("picky", "fails: ValueError: cannot reshape"),
    ],
)
def test_a_faulty_function_gives_a_located_error(name, message):
    with pytest.raises(pyopt.DiagnosticError, match=rf"<string>:3:\d+: error: 'toy.{name}' .*{message}"):
        run(f'%r = "toy.{name}"(%a, %a) : (T, T) -> T')
