"""Configures `lit tests/lit`. Set FILECHECK to a command to use it in place of PyPI's filecheck."""

# ruff: noqa: F821  (lit defines `config`)

import os
import shlex
import shutil
import sys

import lit.formats

root = os.path.dirname(os.path.abspath(__file__))
python = f'"{sys.executable}"'  # Double quotes, so that it can stand inside `sh -c '...'`.

config.name = "pyopt"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.excludes = ["Inputs"]
config.test_source_root = root
config.test_exec_root = os.path.join(root, ".lit")

# The tests run this checkout, whether or not it is the one installed.
config.environment["PYTHONPATH"] = root
for name in ("HOME", "XDG_CACHE_HOME", "PYTHONPYCACHEPREFIX"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

config.substitutions += [
    (r"(?<![\w./-])pyopt(?![\w./-])", f"{python} -m pyopt"),
    (r"\bFileCheck\b", os.environ.get("FILECHECK", f"{python} -m filecheck")),
    ("%python", python),
    # lit's own diff would replace PYTHONPATH for the rest of the test. `env` gives it a copy to change.
    (r"(?<![\w./=-])diff(?= )", "env diff"),
    # lit fills these in afterwards, and does not quote them for a checkout with a space in its path.
    *((rf"%{letter}\b", f'"%{letter}"') for letter in "sSt"),
    ("%examples", shlex.quote(os.path.join(root, "examples"))),
]
if shutil.which("mlir-opt-22"):
    config.available_features.add("mlir")
