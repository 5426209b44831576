"""--marked-steps applies the primitive that an attribute names, such as `{unroll = 3}`, so that lit can test it."""

import pyopt

STEPS = {
    "peel": lambda schedule, loop, number: schedule.peel(loop, number or 0),
    "peel_front": lambda schedule, loop, number: schedule.peel(loop, number or 0, front=True),
    "unroll": lambda schedule, loop, number: schedule.unroll(loop, number),
}


def run(root: pyopt.Operation, options: pyopt.NoOptions, remarks: pyopt.Remarks) -> bool:
    schedule = pyopt.Schedule(root)
    for op in reversed(list(root.walk())):
        for name in [name for name in STEPS if name in op.attributes]:
            number = getattr(op.attributes[name], "value", None)
            op.set_attribute(name, None)
            try:
                STEPS[name](schedule, op, number)
            except pyopt.Refused as refused:
                remarks.warnings.append(pyopt.Diagnostic("warning", op.location, refused.remark.message))
    return True


PASSES = [pyopt.Pass("marked-steps", "Peel or unroll the loops that are marked.", run)]
