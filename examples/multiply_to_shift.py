"""A pass: `x * 8` becomes `x << 3`.

pyopt --load-pass-plugin=examples/multiply_to_shift.py --multiply-to-shift="max-shift=4" --explain in.mlir
"""

from typing import NamedTuple

import pyopt


class Options(NamedTuple):
    max_shift: int = 63


def run(root: pyopt.Operation, options: Options, remarks: pyopt.Remarks) -> bool:
    changed = False
    for op in [op for op in root.walk() if op.name == "arith.muli"]:
        factor = pyopt.constant_of(op.operand("rhs"))
        if not isinstance(factor, pyopt.IntegerAttr) or factor.value <= 0 or factor.value.bit_count() != 1:
            continue
        shift = factor.value.bit_length() - 1
        if shift > options.max_shift:
            remarks.missed("shifted", op, pyopt.Refusal("too-far", f"a shift by {shift} is more than max-shift"))
            continue
        builder = pyopt.Builder.before(op)
        amount = builder.build(pyopt.op_definition("arith.constant"), value=pyopt.IntegerAttr(shift, factor.type))
        shifted = builder.build(pyopt.op_definition("arith.shli"), lhs=op.operand("lhs"), rhs=amount.result)
        remarks.applied("shifted", op, f"by {shift} in place of multiplying")
        op.replace_with(shifted.results)
        changed = True
    return changed


PASSES = [
    pyopt.Pass("multiply-to-shift", "Multiply by powers of two with shifts.", run, {"max-shift": "Shift no further."})
]
