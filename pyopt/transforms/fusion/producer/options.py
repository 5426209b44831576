"""The options of --fuse-producer."""

from __future__ import annotations

from typing import NamedTuple


class Options(NamedTuple):
    recompute: bool = False
    post_ops: bool = False
