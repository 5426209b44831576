"""What a pass is, and a pipeline of passes."""

from __future__ import annotations

import importlib
import typing
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pyopt.ir.core import Operation
from pyopt.transforms import NoOptions as NoOptions
from pyopt.transforms.remarks import Remarks

Run = Callable[[Operation, Any, Remarks], bool]
"""`run(root, options, remarks)` says whether it changed anything. `options` is annotated with a NamedTuple."""

ANY_OP = "any"


class PipelineError(ValueError):
    """A pipeline, a pass's options or a plugin cannot be used as given."""


class Pass(NamedTuple):
    name: str
    """Its flag, without the dashes."""
    summary: str
    run: Run | str
    """The function, or "module" or "module:function" to import it on first use."""
    option_help: Mapping[str, str] = {}
    """By the option's name, such as `max-depth`."""
    stands_for: Callable[[Any], str] | None = None
    """For a flag that is short for a pipeline: its text, given the options. `run` then only declares those."""

    def load(self) -> Run:
        if not isinstance(self.run, str):
            return self.run
        module, _, function = self.run.partition(":")
        run: Run = getattr(importlib.import_module(module), function or "run")
        return run

    def options_type(self) -> Any:
        found = typing.get_type_hints(self.load()).get("options", NoOptions)
        if not hasattr(found, "_field_defaults"):
            raise PipelineError(f"pass '{self.name}' must annotate its parameter 'options' with a NamedTuple")
        return found


class Step(NamedTuple):
    """One use of a pass."""

    definition: Pass
    options: Any

    @property
    def name(self) -> str:
        return self.definition.name


class Pipeline(NamedTuple):
    """Steps to run on an op named `anchor`. A nested pipeline runs on the ops that stand directly in that one."""

    anchor: str
    steps: tuple[Step | Pipeline, ...]
