"""What a script needs that a pass cannot do by itself: read and print text, run passes, and be watched step by step."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Protocol

from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation


class Host(Protocol):
    """`pyopt.pipeline.scripts` implements it."""

    @property
    def libraries(self) -> Sequence[Operation]:
        """The modules that --transform-preload-library has read."""

    def step_done(self, step: Operation, *, assumed_distinct_arguments: bool) -> None:
        """Says that an op of the script may have changed the payload. Raises DiagnosticError if a result differs."""

    def check_pass(self, step: Operation, name: str, options: Mapping[str, str] | None) -> None:
        """Raises DiagnosticError, at `step`, for a bad name or option. None stands for options not yet known."""

    def run_pass(self, step: Operation, name: str, options: Mapping[str, str], target: Operation) -> None: ...

    def parse_attribute(self, text: str) -> Attribute | None:
        """None if the text is not one attribute."""

    def print(self, title: str, ops: Sequence[Operation], *, skip_regions: bool) -> None:
        """To standard output."""
