"""--test-transform-dialect-erase-schedule: erase the scripts, and leave the payload. Their modules stay, empty."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.transforms import NoOptions
from pyopt.transforms.remarks import Remarks


def run(root: Operation, options: NoOptions, remarks: Remarks) -> bool:
    scripts = [op for op in list(root.walk())[1:] if _is_script(op) and not any(map(_is_script, op.ancestors()))]
    for op in reversed(scripts):
        if op.is_unused:
            op.erase()
    return bool(scripts)


def _is_script(op: Operation) -> bool:
    return op.name.startswith("transform.")
