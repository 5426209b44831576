"""The public Python interface does what docs/python-api.md shows, and leaves the host process as it was."""

import gc
import re
import signal
import sys

import numpy as np
import pytest

import pyopt
from tests.support.command import ROOT

DOUBLE = """
func.func @double(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
"""


def test_every_public_name_exists_and_is_documented():
    page = (ROOT / "docs" / "python-api.md").read_text(encoding="utf-8")
    for name in pyopt.__all__:
        assert getattr(pyopt, name) is not None
        assert re.search(rf"`{name}\b", page), name
    assert not hasattr(pyopt, "missing")


def test_the_examples_in_the_docs_run_and_change_no_global_state():
    def state():
        return gc.isenabled(), sys.getrecursionlimit(), signal.getsignal(signal.SIGINT), np.geterr(), list(sys.path)

    before, names = state(), {}
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python-api.md").read_text("utf-8"), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, names)
    assert state() == before


def test_bad_text_is_a_located_error():
    with pytest.raises(pyopt.DiagnosticError, match=r"^mine\.mlir:4:\d+: error: .*%z"):
        pyopt.parse(DOUBLE.replace("return %y", "return %z"), "mine.mlir")


def test_types_and_attributes_from_text():
    assert pyopt.parse_attribute("3 : i8") is pyopt.IntegerAttr(3, pyopt.parse_type("i8"))
    with pytest.raises(pyopt.DiagnosticError, match=r"^<string>:1:10: error: "):
        pyopt.parse_type("tensor<4x>")
    with pytest.raises(pyopt.DiagnosticError, match="expected a type"):
        pyopt.parse_type("3")


def test_unknown_op_definition():
    with pytest.raises(LookupError, match=r"did you mean 'arith\.addi'"):
        pyopt.op_definition("arith.addii")


def test_a_clone_is_independent_and_an_invalid_edit_is_reported():
    module = pyopt.parse(DOUBLE)
    copy = module.clone()
    next(copy.walk("func.return")).erase()
    assert "return" in str(module)
    assert "func.return" not in copy.to_text(generic=True)
    with pytest.raises(pyopt.DiagnosticError, match="terminator"):
        str(copy)


def test_walk_skips_what_the_loop_erased():
    seen = []
    for op in pyopt.parse(DOUBLE).walk():
        seen.append(op.name)
        if op.name == "func.func":
            op.erase()
    assert seen == ["builtin.module", "func.func"]


def test_a_crash_names_the_pass_and_keeps_its_cause():
    with pytest.raises(pyopt.PassFault, match="pass 'mine' crashed") as caught:
        pyopt.parse(DOUBLE).run("mine", passes=[pyopt.Pass("mine", "", lambda *_: 1 / 0)])
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_deep_nesting():
    depth = 1000
    module = pyopt.parse(f"func.func @f(%c: i1) {{ {'scf.if %c {' * depth} {'}' * depth} return }}")
    module.run("licm")
    assert str(module.clone()).count("scf.if") == depth
