"""The passes that restructure affine loops on buffers."""

from pyopt.pipeline.passes import Pass
from pyopt.pipeline.table.shared_options import NOALIAS_ARGS

PASSES = (
    Pass(
        "affine-loop-fusion",
        "Merge affine loops as deeply as their dependences allow, and shrink the buffers between them.",
        "pyopt.transforms.affine_fusion.driver",
        {
            "mode": "Merge the writer of a buffer with its user, or two readers of one buffer, or both.",
            "compute-tolerance": "The share of iterations in which one of two merged bodies may have nothing to do.",
            "maximal": "Merge loops however much they differ in length.",
            "fast-mem-space": "The memory space for a shrunk buffer that is within local-buf-threshold.",
            "local-buf-threshold": "The size in KiB up to which a shrunk buffer goes to fast-mem-space.",
            "shift": "Delay the later loop by a few iterations where needed, and merge loops of unequal length.",
            **NOALIAS_ARGS,
            "version": "Copy a row of loops under a run-time test that its buffers do not overlap, if they then merge.",
        },
    ),
    Pass(
        "affine-scalrep",
        "Forward stores to loads, and remove repeated loads, dead stores, and local buffers that nothing reads.",
        "pyopt.transforms.scalar_replacement.driver",
        NOALIAS_ARGS,
    ),
)
