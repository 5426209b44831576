"""Passes with known behaviour, good and bad, for testing what surrounds a pass."""

import pyopt


def erase_unused(root, options, remarks):
    unused = [op for op in root.walk() if op.has(pyopt.Trait.CONSTANT) and op.is_unused]
    for op in unused:
        remarks.applied("erased", op, "an unused constant")
        op.erase()
    return bool(unused)


def warn(root, options, remarks):
    remarks.warnings.append(pyopt.Diagnostic("warning", root.location, "could not"))
    return False


def crash(root, options, remarks):
    return {}["missing"]


def erase_returns(root, options, remarks):
    for op in [op for op in root.walk() if op.name == "func.return"]:
        op.erase()
    return True


def swap_operands(root, options, remarks):
    for op in root.walk():
        if op.name == "arith.subi":
            op.set_operands(op.operands[::-1])
    return True


PASSES = [
    pyopt.Pass("erase-unused", "Sound.", erase_unused),
    pyopt.Pass("nothing", "Changes nothing.", lambda root, options, remarks: False),
    pyopt.Pass("warn", "Only warns.", warn),
    pyopt.Pass("crash", "Raises.", crash),
    pyopt.Pass("erase-returns", "Leaves invalid IR.", erase_returns),
    pyopt.Pass("swap-operands", "Leaves a valid but wrong program.", swap_operands),
]
