"""The passes that make and merge tiled loops."""

from pyopt.pipeline.passes import Pass

PASSES = (
    Pass(
        "linalg-tile",
        "Put loops around Linalg ops on tensors, so that they compute one tile at a time.",
        "pyopt.transforms.linalg_tile",
        {
            "sizes": "The tile size for each loop of the op. 0, or none, leaves a loop alone.",
            "ops": "Tile only ops of these names.",
            "loop": "Make a nest of scf.for, or one scf.forall.",
            "interchange": "The op's loops in the order of the new ones, outermost first.",
        },
    ),
)
