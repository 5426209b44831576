"""The options of --fuse-consumer."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.dialects import STANDARD
from pyopt.dialects.linalg import ops as linalg
from pyopt.ir.diagnostics import did_you_mean


class Options(NamedTuple):
    reorder: bool = True
    max_depth: int | None = None
    skip: tuple[str, ...] = ()
    assume_full_tiling: bool = False

    def fault(self) -> str | None:
        """A misspelt name would skip nothing, without a word. Names of other dialects cannot be judged."""
        for name in self.skip:
            prefix, dot, _ = name.partition(".")
            if (not dot or prefix in STANDARD.names) and STANDARD.find(name) is None:
                hint = did_you_mean(name if dot else f"linalg.{name}", linalg.DIALECT.ops)
                return f"'skip' names '{name}', which is no op{hint}"
        return None
