"""The passes that fuse ops into loops."""

from pyopt.pipeline.passes import Pass

PASSES = (
    Pass(
        "fuse-consumer",
        "Compute the users of a tiled loop's results inside the loop, tile by tile.",
        "pyopt.transforms.fusion.consumer.driver",
        {
            "reorder": "Move other ops where that lets a consumer fuse.",
            "max-depth": "Enter at most this many loops of a nest.",
            "skip": "Never fuse ops of these names.",
            "assume-full-tiling": "Take it on trust that the tiles cover the tensor, where that cannot be proved.",
        },
    ),
    Pass(
        "fuse-producer",
        "Compute a slice of a Linalg op's result inside the loop that extracts it.",
        "pyopt.transforms.fusion.producer.driver",
        {
            "recompute": "Fuse also where elements are then computed again and again.",
            "post-ops": "Take also the elementwise ops that follow a tiled loop, which are left for --fuse-consumer.",
        },
    ),
)
