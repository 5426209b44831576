"""An op that takes part in every pass: it is tiled, fused, folded, and run by --check-results.

pyopt --load-dialect-plugin=examples/running_sum.py examples/running-sum.mlir \
    --linalg-tile="ops=rows.running_sum sizes=4" --fuse-producer --fuse-consumer --check-results
"""

import pyopt
from pyopt import constraints

ROWS = pyopt.Dialect("rows")
MATRIX = constraints.holding(constraints.TENSOR, constraints.FLOAT)


def check(op: pyopt.Operation) -> None:
    if op.result.type.rank != 2:
        raise pyopt.Invalid("needs a matrix")


def fold(op: pyopt.Operation) -> pyopt.Value | None:
    """A row of one element is its own running sum."""
    return op.operand("input") if op.result.type.shape[1] == 1 else None


# %sums = rows.running_sum %x into %empty : tensor<8x6xf32>
ROWS.op(
    "running_sum",
    " $input into $output@attrs : @type(input)",
    operands={"input": MATRIX, "output": MATRIX},
    results={"result": MATRIX},
    same_type=["input", "output", "result"],
    traits=pyopt.Trait.PURE,
    view=pyopt.DestinationStyle,
    check=check,
    tiling=pyopt.Tiling(input="row _", output="row _", reads_inits=False),
    fold=fold,
    evaluate=lambda op, matrix, output: matrix.cumsum(axis=1),
)

DIALECTS = [ROWS]
