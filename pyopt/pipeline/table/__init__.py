"""The built-in passes, by topic. The code of each is imported only when it is used."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

from pyopt.pipeline.passes import Pass
from pyopt.pipeline.table import affine, cleanup, fusion, hoisting, optimizing, scripts, tiling

_TOPICS = (optimizing, fusion, tiling, hoisting, affine, cleanup, scripts)

BUILT_IN: Final[Mapping[str, Pass]] = {definition.name: definition for topic in _TOPICS for definition in topic.PASSES}

RESERVED: Final = frozenset(
    {
        *("fuse-consumer", "fuse-producer", "linalg-tile", "canonicalize", "cse", "symbol-dce", "licm", "affine-licm"),
        *("affine-loop-invariant-code-motion", "loop-invariant-code-motion", "loop-invariant-subset-hoisting"),
    }
)
"""A plugin may use any other name, and then hides the built-in pass. So a new pass never breaks an old plugin."""

SHORT_NAMES: Final = {"O": "optimize"}
