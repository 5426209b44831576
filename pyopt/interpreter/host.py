"""What NumPy has found out about the processor that pyopt runs on."""

from __future__ import annotations

import numpy as np


def vector_extension() -> str:
    """The name of the target that is closest to this processor."""
    extensions = np.show_config(mode="dicts")["SIMD Extensions"]
    names = {*extensions.get("baseline", ()), *extensions.get("found", ())}
    if names & {"AVX512F", "AVX512_SKX", "X86_V4"}:
        return "avx512"
    return "neon" if names & {"NEON", "ASIMD"} else "avx2"
