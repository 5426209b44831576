"""The built-in passes. Each is imported only when it is used."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

from pyopt.pipeline.passes import Pass

_HOISTING_OPTIONS = {
    "guard": "Wrap a loop that may be empty in a test of its bounds, where that lets more ops leave it.",
    "noalias-args": "Take it on trust that no two memref arguments of a function overlap.",
}

_PASSES = (
    Pass(
        "fuse-consumer",
        "Compute the users of a tiled loop's results inside the loop, tile by tile.",
        "pyopt.transforms.fuse_consumer",
        {
            "reorder": "Move other ops where that lets a consumer fuse.",
            "max-depth": "Enter at most this many loops of a nest.",
            "skip": "Never fuse ops of these names.",
            "assume-full-tiling": "Take it on trust that the tiles cover the tensor, where that cannot be proved.",
        },
    ),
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
    Pass(
        "fuse-producer",
        "Compute a slice of a Linalg op's result inside the loop that extracts it.",
        "pyopt.transforms.fuse_producer",
        {
            "recompute": "Fuse also where elements are then computed again and again.",
            "post-ops": "Take also the elementwise ops that follow a tiled loop, which are left for --fuse-consumer.",
        },
    ),
    Pass(
        "affine-licm",
        "Hoist invariant ops, loads and stores out of affine loops.",
        "pyopt.transforms.licm:run_affine",
        _HOISTING_OPTIONS,
    ),
    Pass(
        "licm",
        "Hoist invariant ops, loads and stores out of every kind of loop.",
        "pyopt.transforms.licm",
        _HOISTING_OPTIONS,
    ),
    Pass(
        "affine-loop-invariant-code-motion",
        "mlir-opt's name: --affine-licm without guards, and without lifting ops from branches.",
        "pyopt.transforms.licm:run_affine_as_upstream",
        _HOISTING_OPTIONS,
    ),
    Pass(
        "loop-invariant-code-motion",
        "mlir-opt's name: --licm without guards, lifting from branches, or moving memory accesses.",
        "pyopt.transforms.licm:run_as_upstream",
    ),
    Pass(
        "loop-invariant-subset-hoisting",
        "Carry a subset that a loop extracts and inserts as an iter_arg of its own.",
        "pyopt.transforms.subset_hoisting",
        _HOISTING_OPTIONS,
    ),
    Pass(
        "canonicalize",
        "Fold constants, simplify ops and erase dead ones, by a subset of mlir-opt's rewrites.",
        "pyopt.transforms.canonicalize",
        {
            "top-down": "Visit ops from the first to the last.",
            "region-simplify": "Erase unreachable blocks and dead block arguments. aggressive does as normal.",
            "max-iterations": "Sweep over the ops at most this many times; -1 is until nothing changes.",
            "max-num-rewrites": "Apply at most this many patterns in a sweep; -1 is any number.",
            "test-convergence": "Fail if the last sweep still changed something.",
            "disable-patterns": "Leave out the patterns of these names.",
            "enable-patterns": "Use only the patterns of these names.",
        },
    ),
    Pass("cse", "Reuse the results of equal ops, and erase unused ops.", "pyopt.transforms.cse"),
    Pass("symbol-dce", "Erase private symbols that nothing live refers to.", "pyopt.transforms.symbol_dce"),
)

BUILT_IN: Final[Mapping[str, Pass]] = {definition.name: definition for definition in _PASSES}
