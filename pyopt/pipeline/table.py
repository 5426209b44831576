"""The built-in passes. Each is imported only when it is used."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

from pyopt.pipeline.passes import Pass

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
        "affine-licm",
        "Hoist invariant ops, loads and stores out of affine loops.",
        "pyopt.transforms.licm:run_affine",
    ),
    Pass(
        "licm",
        "Hoist invariant ops, loads and stores out of every kind of loop.",
        "pyopt.transforms.licm",
    ),
    Pass(
        "loop-invariant-subset-hoisting",
        "Carry a subset that a loop extracts and inserts as an iter_arg of its own.",
        "pyopt.transforms.subset_hoisting",
    ),
)

BUILT_IN: Final[Mapping[str, Pass]] = {definition.name: definition for definition in _PASSES}
