"""`--mlir-timing` and `--mlir-pass-statistics`: how long each stage took, and what each pass counted."""

from __future__ import annotations

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pyopt.ir.core import Operation
from pyopt.pipeline.manager import Instrument
from pyopt.pipeline.passes import Step
from pyopt.transforms.remarks import Remarks


class Timing(Instrument):
    """A pass's time includes verifying its result. All runs of one pass are added up."""

    def __init__(self) -> None:
        self._seconds: defaultdict[str, float] = defaultdict(float)
        self._created = self._pass_began = time.perf_counter()

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        began = time.perf_counter()
        try:
            yield
        finally:
            self._seconds[name] += time.perf_counter() - began

    def before(self, step: Step, ops: Sequence[Operation]) -> None:
        self._pass_began = time.perf_counter()

    def after_script_op(self, step: Step, root: Operation) -> None:
        """A script counts as one pass."""

    def after(self, step: Step, ops: Sequence[Operation], changed: bool) -> None:
        self._seconds[step.name] += time.perf_counter() - self._pass_began

    def report(self, as_json: bool) -> str:
        total = time.perf_counter() - self._created
        rows = [*self._seconds.items(), ("Rest", total - sum(self._seconds.values())), ("Total", total)]
        if as_json:
            return "[\n" + ",\n".join([_json_row(name, seconds, total) for name, seconds in rows]) + "\n]\n"
        lines = [f"  Total Execution Time: {total:.4f} seconds", "", "  ----Wall Time----  ----Name----"]
        lines += [f"  {seconds:8.4f} ({100 * seconds / total:5.1f}%)  {name}" for name, seconds in rows]
        return _framed("Execution time report", lines)


class Statistics(Instrument):
    """Divides the tallies of `remarks` among the passes."""

    def __init__(self, remarks: Remarks) -> None:
        self._remarks = remarks
        self._earlier: Counter[str] = Counter()
        self._by_pass: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def before(self, step: Step, ops: Sequence[Operation]) -> None:
        self._earlier = self._remarks.tallies.copy()

    def after_script_op(self, step: Step, root: Operation) -> None:
        """A script counts as one pass."""

    def after(self, step: Step, ops: Sequence[Operation], changed: bool) -> None:
        self._by_pass[step.name].update(self._remarks.tallies)
        self._by_pass[step.name].subtract(self._earlier)

    def report(self) -> str:
        lines: list[str] = []
        for name, tallies in self._by_pass.items():
            lines += [name, *(f"  (S) {count} {what}" for what, count in sorted(tallies.items()) if count)]
        return _framed("Pass statistics report", [*lines, ""])


def _json_row(name: str, seconds: float, total: float) -> str:
    """Laid out as mlir-opt's. The name of a pass has nothing to escape."""
    wall = f'{{"duration": {seconds:8.4f}, "percentage": {100 * seconds / total:5.1f}}}'
    nested = "" if name in ("Rest", "Total") else ', "passes": [\n{}]'
    return f'{{"wall": {wall}, "name": "{name}"{nested}}}'


def _framed(title: str, lines: list[str]) -> str:
    rule = f"==={'-' * 73}==="
    return "\n".join([rule, f"... {title} ...".center(len(rule)).rstrip(), rule, *lines, ""])
