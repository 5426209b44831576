"""The options of --fuse-consumer."""

from __future__ import annotations

from typing import NamedTuple


class Options(NamedTuple):
    reorder: bool = True
    max_depth: int | None = None
    skip: tuple[str, ...] = ()
    assume_full_tiling: bool = False
