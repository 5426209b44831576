"""The passes, and what they share.

A pass is a function `run(root: Operation, options: Options, remarks: Remarks) -> bool` that says whether it changed
anything. It decides first, reading only, and then applies a plan that cannot fail.
"""

from typing import NamedTuple


class NoOptions(NamedTuple):
    """The options of a pass that has none."""
