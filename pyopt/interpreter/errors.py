"""Why a run stops early: the program is at fault (Trap), or the interpreter cannot go on (CannotRun)."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.locations import NOWHERE, Location


class Stop(Exception):
    """The message is shown after the op's name. The machine fills in `op` as the exception leaves its block."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message
        self.op: Operation | None = None

    @property
    def location(self) -> Location:
        return NOWHERE if self.op is None else self.op.location

    def __str__(self) -> str:
        return self.message if self.op is None else f"'{self.op.name}' {self.message}"

    def as_error(self) -> DiagnosticError:
        return DiagnosticError(self.location, str(self))


class Trap(Stop):
    """The program has undefined behaviour on this input."""


class Abort(Trap):
    """The program itself declares that this input is not allowed, as with an assertion."""


class OutOfBounds(Trap):
    def __init__(self, position: int, dim: int, size: int) -> None:
        super().__init__(f"is out of bounds: it reaches index {position} of dimension {dim}, whose size is {size}")
        self.position = position
        self.size = size


class SizeMismatch(Trap):
    def __init__(self, what: str, found: int, expected: int) -> None:
        super().__init__(f"has sizes that disagree: {what} is {found}, not {expected}")
        self.sizes = (found, expected)


class CannotRun(Stop):
    """An op or a type that has no semantics here."""


class OverLimit(CannotRun):
    """The run needs more work or memory than it is allowed."""
