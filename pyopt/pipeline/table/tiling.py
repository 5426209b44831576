"""The passes that make and merge tiled loops."""

from pyopt.pipeline.passes import Pass
from pyopt.pipeline.table.shared_options import NOALIAS_ARGS

PASSES = (
    Pass(
        "linalg-tile",
        "Put loops around Linalg ops, so that they compute one tile at a time.",
        "pyopt.transforms.linalg_tile",
        {
            "sizes": "The tile size for each loop of the op. 0, or none, leaves a loop alone.",
            "ops": "Tile only ops of these names.",
            "loop": "Make a nest of scf.for, or one scf.forall.",
            "interchange": "The op's loops in the order of the new ones, outermost first.",
            "where": "Tile only ops that have an attribute of this name.",
            "split-reduction": "Give a reduction that is cut partial results and a merge. Rounding may change.",
            **NOALIAS_ARGS,
        },
    ),
    Pass(
        "fuse-loops",
        "Merge loops with equal ranges. A tensor that one passes to the other then exists only a tile at a time.",
        "pyopt.transforms.fusion.merging.driver",
        {
            "siblings": "Merge also loops of which neither reads the other's results.",
            **NOALIAS_ARGS,
        },
    ),
)
