"""The lit.cfg.py that the docs offer runs a user's own tests, and fails those that should fail."""

import os
import re
import subprocess
import sys

from pyopt.syntax.table_cache import cache_folder
from tests.support.command import ROOT, environment

TEST = "// RUN: mlir-opt %s | FileCheck %s\n// CHECK: module @{}\nmodule @mine {{}}\n"


def test_the_configuration_in_the_docs(tmp_path):
    [configuration] = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "mlir-opt.md").read_text("utf-8"), re.DOTALL)
    # lit hides the environment from the tests, and this checkout need not be installed.
    (tmp_path / "lit.cfg.py").write_text(f"{configuration}config.environment['PYTHONPATH'] = {str(ROOT)!r}")
    (tmp_path / "cache.mlir").write_text("// RUN: env | FileCheck %s\n// CHECK: XDG_CACHE_HOME=\n")
    (tmp_path / "right.mlir").write_text(TEST.format("mine"))
    (tmp_path / "wrong.mlir").write_text(TEST.format("other"))
    lit = [sys.executable, "-c", "from lit.main import main; main()", "-a", "-j1", tmp_path]
    cache_home = os.path.dirname(cache_folder())
    report = subprocess.run(lit, env=environment(XDG_CACHE_HOME=cache_home), capture_output=True, text=True).stdout
    assert "PASS: my-tests :: right.mlir" in report
    assert "PASS: my-tests :: cache.mlir" in report
    assert "FAIL: my-tests :: wrong.mlir" in report
