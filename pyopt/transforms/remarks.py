"""Why a pass did or did not do something: the refusals it decides by, and the record that `--explain` shows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic, Note
from pyopt.ir.locations import Location

Text = str | Callable[[], str]
"""Words for the user. Pass a lambda where they take work to put together: it runs only if remarks are on."""


class Refusal(NamedTuple):
    code: str
    """Stable, in kebab case, and listed in the docs."""
    reason: Text
    """In the program's own terms. Completes "not fused: ..."."""
    blocker: Operation | None = None
    about_blocker: Text = "this op is in the way"
    remedy: Text | None = None


class Remark(NamedTuple):
    """One decision, in words. It stays true after the IR changes."""

    applied: bool
    action: str
    """"fused", "hoisted" or "tiled"."""
    code: str
    op_name: str
    location: Location
    detail: str
    notes: tuple[Note, ...] = ()
    remedy: str | None = None

    @property
    def message(self) -> str:
        text = f"{self.action} {self.detail}" if self.applied else f"not {self.action}: {self.detail}"
        return text if self.remedy is None else f"{text}; {self.remedy}"


class Remarks:
    """Collects the decisions of a pipeline. The tallies are always kept, and the words only when `enabled`."""

    def __init__(self, enabled: bool = False) -> None:
        self.enabled = enabled
        self.collected: list[Remark] = []
        self.warnings: list[Diagnostic] = []
        """Shown with or without `enabled`: for something that the user asked for by name, and did not get."""
        self.tallies: Counter[str] = Counter()
        """Such as "ops fused", "ops hoisted" and "bytes of intermediate tensors removed"."""

    def applied(self, action: str, op: Operation, detail: Text) -> None:
        """Say once for each op what became of it: `detail` completes "fused ..."."""
        self.tallies[f"ops {action}"] += 1
        if self.enabled:
            self.collected.append(Remark(True, action, action, op.name, op.location, _words(detail)))

    def missed(self, action: str, op: Operation, refusal: Refusal) -> None:
        if self.enabled:
            self.collected.append(missed_remark(action, op, refusal))


def missed_remark(action: str, op: Operation, refusal: Refusal) -> Remark:
    blocker = refusal.blocker
    notes = () if blocker is None else (Note(blocker.location, _words(refusal.about_blocker)),)
    remedy = None if refusal.remedy is None else _words(refusal.remedy)
    return Remark(False, action, refusal.code, op.name, op.location, _words(refusal.reason), notes, remedy)


def _words(text: Text) -> str:
    return text if isinstance(text, str) else text()
