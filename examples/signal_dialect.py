"""A dialect of three ops, a type and an attribute, whose parser, printer and checks all follow from their definitions.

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

# !signal.wave<8>, !signal.wave<8, f64>
WAVE = SIGNAL.type(
    "wave", "<$length{, $element}>", parameters={"length": properties.INT64, "element": properties.TYPE.optional()}
)


def check_band(band: pyopt.Attribute) -> None:
    low, high = band.parameters["low"], band.parameters.get("high")
    if high is not None and high.value < low.value:
        raise pyopt.Invalid("this band ends below its start")


# #signal.band<low = 20, high = 200>
BAND = SIGNAL.attribute(
    "band",
    "<@keyed(low, high)>",
    parameters={"low": properties.INT64, "high": properties.INT64.optional()},
    check=check_band,
)

# %noise = signal.noise #signal.band<low = 20> -> !signal.wave<8>
SIGNAL.op(
    "noise",
    " $band@attrs -> @type(result)",
    results={"result": WAVE.constraint},
    properties={"band": BAND.property},
)

DIALECTS = [SIGNAL]
