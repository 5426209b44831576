"""-O, and the passes that take an exported model to fast code."""

from pyopt.pipeline.options import spell_options
from pyopt.pipeline.passes import Pass

_TARGET_OPTIONS = {
    "target": "The vector registers and caches to choose sizes for. native asks this machine.",
    "l1-cache": "The size of the first-level data cache, in KiB.",
    "l2-cache": "The size of the second-level cache, in KiB.",
    "reassociate": "Let a sum or product of floats combine its terms in another order, which changes rounding.",
}

_OPTIMIZE = """
    inline, simplify-sizes, decompose-ops, linalg-generalize-named-ops, linalg-fuse-elementwise-ops,
    linalg-fold-unit-extent-dims, cse, linalg-fuse-elementwise-ops, propagate-reshapes, linalg-fuse-elementwise-ops,
    tile-and-fuse{TARGET}, fold-constant-layouts, linalg-vectorize{TARGET}, canonicalize,
    lower-dynamic-expansions, affine-loop-fusion{shift=false version}, affine-scalrep, licm{version}
"""


def _optimize(options: object) -> str:
    return _OPTIMIZE.replace("TARGET", spell_options(options))


PASSES = (
    Pass(
        "optimize",
        "Or -O: normalize, tile, fuse, vectorize and hoist. --dump-pass-pipeline shows its passes.",
        "pyopt.transforms.tile_and_fuse",
        _TARGET_OPTIONS,
        _optimize,
    ),
    Pass(
        "tile-and-fuse",
        "Group Linalg ops, and tile and pack each group by a model of the target.",
        "pyopt.transforms.tile_and_fuse",
        _TARGET_OPTIONS,
    ),
    Pass(
        "linalg-vectorize",
        "Turn Linalg ops into vector ops, with accumulators in registers.",
        "pyopt.transforms.vectorize",
        _TARGET_OPTIONS,
    ),
    Pass(
        "linalg-fuse-elementwise-ops",
        "Compute elementwise ops, transpositions and broadcasts in the linalg.generic that reads them.",
        "pyopt.transforms.normalize.elementwise",
    ),
    Pass(
        "linalg-fold-unit-extent-dims",
        "Drop the loops and dimensions of size 1 from linalg.generic.",
        "pyopt.transforms.normalize.unit_dims",
        {"use-rank-reducing-slices": "Drop dimensions with slices rather than with reshapes."},
    ),
    Pass(
        "linalg-generalize-named-ops",
        "Write each named Linalg op as a linalg.generic.",
        "pyopt.transforms.normalize.generalize",
    ),
    Pass(
        "propagate-reshapes",
        "Split the loops of Linalg ops so that no reshape keeps them from fusing.",
        "pyopt.transforms.normalize.reshapes",
    ),
    Pass(
        "simplify-sizes",
        "Resolve dynamic sizes, reshapes to known shapes, and extractions that are plain inputs.",
        "pyopt.transforms.normalize.sizes",
    ),
    Pass(
        "decompose-ops",
        "Write pads, concatenations, softmax, packs and unpacks as structured ops.",
        "pyopt.transforms.normalize.decompose",
    ),
    Pass(
        "fold-constant-layouts",
        "Transpose and pack constant weights at compile time.",
        "pyopt.transforms.normalize.constants",
    ),
    Pass(
        "lower-dynamic-expansions",
        "Write a tensor.expand_shape that MLIR 22 cannot lower as a tensor.reshape.",
        "pyopt.transforms.normalize.expansions",
    ),
    Pass(
        "inline",
        "Put the body of a function in place of each call to it.",
        "pyopt.transforms.inline",
        {
            "default-pipeline": "What to run afterwards.",
            "inlining-threshold": "Leave a function that has more than this percentage of its caller's ops; -1 is any.",
            "max-iterations": "Accepted for mlir-opt's sake. One pass, from the callees up, is always enough.",
        },
    ),
)
