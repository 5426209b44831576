"""The options of --linalg-tile."""

from __future__ import annotations

from typing import Literal, NamedTuple

from pyopt.dialects import STANDARD
from pyopt.dialects.linalg import ops as linalg
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import did_you_mean
from pyopt.ir.interfaces import DestinationStyle


class Options(NamedTuple):
    sizes: tuple[int, ...]
    ops: tuple[str, ...] = ()
    loop: Literal["for", "forall"] = "for"
    interchange: tuple[int, ...] = ()
    where: str = ""
    split_reduction: bool = False
    noalias_args: bool = False

    def fault(self) -> str | None:
        """What is wrong with them, whatever the input is."""
        for name, numbers in (("sizes", self.sizes), ("interchange", self.interchange)):
            if negative := [number for number in numbers if number < 0]:
                return f"'{name}' takes no negative number, but has {negative[0]}"
        if len(set(self.interchange)) < len(self.interchange):
            return "'interchange' names a loop twice"
        return next(filter(None, map(_fault_in_name, self.ops)), None)

    def selects(self, op: Operation) -> bool:
        if self.where and self.where not in op.attributes:
            return False
        if self.ops:
            return op.name in self.ops
        if op.definition.dialect is linalg.DIALECT:
            return isinstance(op, DestinationStyle)
        return op.definition.tiling is not None and bool(self.where or _is_from_plugin(op.name))

    def describe_absence(self) -> str:
        """Says that `selects` found nothing."""
        kinds = " or ".join([f"'{name}'" for name in self.ops]) or "Linalg"
        return f"there is no {kinds} op" + (f" with the attribute '{self.where}'" if self.where else "")


def _is_from_plugin(name: str) -> bool:
    return "." in name and name.partition(".")[0] not in STANDARD.modules


def _fault_in_name(name: str) -> str | None:
    """Options are read without the plugins, so a name of theirs is taken on trust unless it looks like a typo."""
    known = [each for each, definition in linalg.DIALECT.ops.items() if issubclass(definition.view, DestinationStyle)]
    standard = STANDARD.find(name)
    if name in known or (standard is not None and standard.tiling is not None):
        return None
    if _is_from_plugin(name) and f"linalg.{name.partition('.')[2]}" not in known:
        return None
    hint = did_you_mean(name if "." in name else f"linalg.{name}", known)
    return f"'ops' names '{name}', which is no Linalg op that computes a tensor{hint}"
