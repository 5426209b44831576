"""Lets an op's definition name a function or a class without importing it."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any


class Deferred:
    """Stands for `name` of `module`, which is imported by the first call.

    Reading and printing a file then loads no code that only passes need, and that code may use the analyses.
    """

    __slots__ = ("_target", "module", "name")

    def __init__(self, module: str, name: str) -> None:
        self.module = module
        self.name = name
        self._target: Callable[..., Any] | None = None

    def resolve(self) -> Callable[..., Any]:
        if self._target is None:
            self._target = getattr(importlib.import_module(self.module), self.name)
        return self._target

    def __call__(self, *arguments: Any) -> Any:
        return (self._target or self.resolve())(*arguments)
