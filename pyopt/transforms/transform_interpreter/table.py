"""The table of the ops that scripts may use. The modules in `ops` fill it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple

from pyopt.transforms.transform_interpreter.step import Results, Step

Run = Callable[[Step], Results]


class Handler(NamedTuple):
    run: Run
    action: str
    """What it does to the payload, such as "tiled". Empty for an op that only looks."""
    consumes: list[str]
    """The names of the operands whose handles it uses up."""
    allows_repeats: bool
    """Whether those may hold an op twice."""


HANDLERS: Final[dict[str, Handler]] = {}


def runs(mnemonic: str, action: str = "", *, consumes: str = "", allows_repeats: bool = False) -> Callable[[Run], Run]:
    def register(run: Run) -> Run:
        HANDLERS[f"transform.{mnemonic}"] = Handler(run, action, consumes.split(), allows_repeats)
        return run

    return register
