"""`--explain`: the passes' remarks, as diagnostics or as lines of JSON."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence

from pyopt.cli.rendering import shortened
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic
from pyopt.ir.locations import Location
from pyopt.pipeline.manager import Instrument
from pyopt.pipeline.passes import Step
from pyopt.transforms.remarks import Remark, Remarks


class Explain(Instrument):
    """Hands each pass's remarks to `show` as soon as the pass ends."""

    def __init__(self, remarks: Remarks, show: Callable[[Step, Remark], None]) -> None:
        self._remarks = remarks
        self._show = show

    def after(self, step: Step, ops: Sequence[Operation], changed: bool) -> None:
        for remark in self._remarks.collected:
            self._show(step, remark)
        self._remarks.collected.clear()

    def failed(self, step: Step, ops: Sequence[Operation]) -> None:
        self.after(step, ops, False)


def as_diagnostic(remark: Remark) -> Diagnostic:
    return Diagnostic("remark", remark.location, remark.message, remark.notes)


def as_json_line(step: Step, remark: Remark) -> str:
    """All in ASCII, so that nothing from the input can act on a terminal."""
    fields = {
        "pass": step.name,
        "action": remark.action,
        "applied": remark.applied,
        "code": remark.code,
        "op": remark.op_name,
        **_place(remark.location),
        "message": shortened(remark.message),
        "remedy": remark.remedy and shortened(remark.remedy),
        "notes": [{**_place(note.location), "message": shortened(note.message)} for note in remark.notes],
    }
    return json.dumps(fields) + "\n"


def _place(location: Location) -> dict[str, str | int | None]:
    file, line, column = location.place or (None, None, None)
    return {"file": file, "line": line, "column": column}
