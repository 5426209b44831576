"""Reorders the stored elements of a constant, without decoding them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np


def transposed_bytes(data: bytes, shape: Sequence[int], permutation: Sequence[int]) -> bytes:
    """Dimension k of the result is dimension `permutation[k]` of `shape`."""
    element = np.dtype((np.void, len(data) // int(np.prod(shape))))
    return np.frombuffer(data, element).reshape(shape).transpose(permutation).tobytes()
