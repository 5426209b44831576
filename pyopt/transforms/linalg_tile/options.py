"""The options of --linalg-tile."""

from __future__ import annotations

from typing import Literal, NamedTuple

from pyopt.dialects.linalg import ops as linalg
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import did_you_mean
from pyopt.ir.interfaces import DestinationStyle


class Options(NamedTuple):
    sizes: tuple[int, ...]
    ops: tuple[str, ...] = ()
    loop: Literal["for", "forall"] = "for"
    interchange: tuple[int, ...] = ()

    def fault(self) -> str | None:
        """What is wrong with them, whatever the input is."""
        for name, numbers in (("sizes", self.sizes), ("interchange", self.interchange)):
            if negative := [number for number in numbers if number < 0]:
                return f"'{name}' takes no negative number, but has {negative[0]}"
        if len(set(self.interchange)) < len(self.interchange):
            return "'interchange' names a loop twice"
        known = [
            name for name, definition in linalg.DIALECT.ops.items() if issubclass(definition.view, DestinationStyle)
        ]
        for name in self.ops:
            if name not in known:
                hint = did_you_mean(name if "." in name else f"linalg.{name}", known)
                return f"'ops' names '{name}', which is no Linalg op that computes a tensor{hint}"
        return None

    def selects(self, op: Operation) -> bool:
        if self.ops:
            return op.name in self.ops
        return op.definition.dialect is linalg.DIALECT and isinstance(op, DestinationStyle)
