"""The passes that take work out of loops."""

from pyopt.pipeline.passes import Pass
from pyopt.pipeline.table.shared_options import NOALIAS_ARGS

_HOISTING_OPTIONS = {
    "guard": "Wrap a loop that may be empty in a test of its bounds, where that lets more ops leave it.",
    **NOALIAS_ARGS,
    "version": "Copy a nest under a run-time test that its buffers do not overlap, where that lets more leave it.",
}

PASSES = (
    Pass(
        "affine-licm",
        "Hoist invariant ops, loads and stores out of affine loops.",
        "pyopt.transforms.licm.passes:run_affine",
        _HOISTING_OPTIONS,
    ),
    Pass(
        "licm",
        "Hoist invariant ops, loads and stores out of every kind of loop.",
        "pyopt.transforms.licm.passes",
        _HOISTING_OPTIONS,
    ),
    Pass(
        "affine-loop-invariant-code-motion",
        "mlir-opt's name: --affine-licm without guards, and without lifting ops from branches.",
        "pyopt.transforms.licm.passes:run_affine_as_upstream",
        _HOISTING_OPTIONS,
    ),
    Pass(
        "loop-invariant-code-motion",
        "mlir-opt's name: --licm without guards, lifting from branches, or moving memory accesses.",
        "pyopt.transforms.licm.passes:run_as_upstream",
    ),
    Pass(
        "loop-invariant-subset-hoisting",
        "Carry a subset that a loop extracts and inserts as an iter_arg of its own.",
        "pyopt.transforms.subset_hoisting.hoist",
        _HOISTING_OPTIONS,
    ),
)
