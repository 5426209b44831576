"""The lit.cfg.py that the docs offer runs a user's own tests, and fails those that should fail."""

import re
import subprocess
import sys

from tests.support.command import ROOT, environment

TEST = "// RUN: mlir-opt %s | FileCheck %s\n// CHECK: module @{}\nmodule @mine {{}}\n"


def test_the_configuration_in_the_docs(tmp_path):
    [configuration] = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "mlir-opt.md").read_text("utf-8"), re.DOTALL)
    # lit hides the environment from the tests, and this checkout need not be installed.
    (tmp_path / "lit.cfg.py").write_text(f"{configuration}import os; config.environment.update(os.environ)")
    (tmp_path / "right.mlir").write_text(TEST.format("mine"))
    (tmp_path / "wrong.mlir").write_text(TEST.format("other"))
    lit = [sys.executable, "-c", "from lit.main import main; main()", "-a", "-j1", tmp_path]
    report = subprocess.run(lit, env=environment(), capture_output=True, text=True).stdout
    assert "PASS: my-tests :: right.mlir" in report
    assert "FAIL: my-tests :: wrong.mlir" in report
