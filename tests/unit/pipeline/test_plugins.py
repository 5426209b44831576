"""Plugins are found through entry points, and one that cannot be used says why."""

import re

import pytest

from pyopt.pipeline.passes import PipelineError
from pyopt.pipeline.plugins import load_catalog
from tests.support.command import ROOT


def test_an_installed_package_adds_its_passes_and_dialects(tmp_path, monkeypatch):
    record = tmp_path / "mine-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: mine\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[pyopt.plugins]\na = multiply_to_shift\nb = signal_dialect\n")
    monkeypatch.syspath_prepend(ROOT / "examples")
    assert "multiply-to-shift" not in load_catalog().passes
    monkeypatch.syspath_prepend(tmp_path)
    catalog = load_catalog()
    assert "multiply-to-shift" in catalog.passes
    assert catalog.dialects.find("signal.delay") is not None


def test_a_file_may_be_named_twice():
    path = str(ROOT / "examples" / "multiply_to_shift.py")
    assert "multiply-to-shift" in load_catalog([path, path]).passes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "No such file or directory"),
        ("x = (", "SyntaxError"),
        ("x = 1 / 0", "ZeroDivisionError: division by zero (line 2)"),
        ("x = 1", "defines neither PASSES nor DIALECTS"),
        ("PASSES = [print]", "a list of pyopt.Pass"),
        ("PASSES = [pyopt.Pass('licm', '', lambda *_: False)]", "that name is taken"),
        ("PASSES = [pyopt.Pass('my pass', '', lambda *_: False)]", "cannot be the name of a flag"),
        ("def run(root, options: dict, remarks): ...\nPASSES = [pyopt.Pass('x', '', run)]", "with a NamedTuple"),
        ("DIALECTS = [pyopt.Dialect('arith')]", "that name is taken"),
        ("DIALECTS = [pyopt.Dialect('x')]\nDIALECTS[0].op('y', ' $missing')", "the format of x.y"),
    ],
)
def test_unusable_plugins(tmp_path, text, message):
    if text is not None:
        (tmp_path / "plugin.py").write_text(f"import pyopt\n{text}")
    with pytest.raises(PipelineError, match=re.escape(message)):
        load_catalog([str(tmp_path / "plugin.py")])
