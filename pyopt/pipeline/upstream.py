"""The passes and flags that only mlir-opt has, so that asking for one is not mistaken for a typing error."""

from __future__ import annotations

import os

_NAMES_FILE = os.path.join(os.path.dirname(__file__), "upstream_names.txt")


def advice(name: str, value: str = "") -> str | None:
    """How to get `--name=value` from mlir-opt, if it is one of mlir-opt's."""
    with open(_NAMES_FILE, encoding="utf-8") as names:
        if name not in names.read().splitlines()[1:] and not name.startswith("test-"):
            return None
    import shlex

    flag = f"--{name}={shlex.quote(value)}" if value else f"--{name}"
    return (
        f"'{name}' is in mlir-opt but not in pyopt; pipe through it, before or after pyopt: "
        f"mlir-opt {flag} in.mlir | pyopt ..., or pyopt ... in.mlir | mlir-opt {flag}"
    )
