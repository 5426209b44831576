"""A pass that changes a result."""

import pyopt


def run(root, options, remarks):
    for op in [op for op in root.walk() if op.name == "arith.negf"]:
        op.replace_with(op.operands)
    return True


PASSES = [pyopt.Pass("drop-negations", "Forget each negation.", run)]
