"""A dialect of two ops, whose parser, printer and checks all follow from their definitions.

pyopt --load-dialect-plugin=examples/signal_dialect.py in.mlir
"""

import pyopt
from pyopt import constraints, properties

SIGNAL = pyopt.Dialect("signal")
SAMPLES = constraints.holding(constraints.TENSOR, constraints.FLOAT)


def check_delay(op: pyopt.Operation) -> None:
    if op.property_as("steps", pyopt.IntegerAttr).value < 0:
        raise pyopt.Invalid("cannot look into the future")


# %late = signal.delay %x by 3 : tensor<8xf32>
SIGNAL.op(
    "delay",
    " $input by $steps@attrs : @type(input)",
    operands={"input": SAMPLES},
    results={"result": SAMPLES},
    properties={"steps": properties.INT64},
    same_type=["input", "result"],
    traits=pyopt.Trait.PURE,
    check=check_delay,
)

# signal.play %x on @left : tensor<8xf32>
SIGNAL.op(
    "play",
    " $input{ on $channel}@attrs : @type(input)",
    operands={"input": SAMPLES},
    properties={"channel": properties.SYMBOL_NAME.optional()},
)

DIALECTS = [SIGNAL]
