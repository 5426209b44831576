"""The passes that restructure affine loops on buffers."""

from pyopt.pipeline.passes import Pass

_NOALIAS_ARGS = {"noalias-args": "Take it on trust that no two memref arguments of a function overlap."}

PASSES = (
    Pass(
        "affine-scalrep",
        "Forward stores to loads, and remove repeated loads, dead stores, and local buffers that nothing reads.",
        "pyopt.transforms.scalar_replacement.driver",
        _NOALIAS_ARGS,
    ),
)
