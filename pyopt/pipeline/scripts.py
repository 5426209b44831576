"""The pipeline's side of transform scripts: it reads their libraries, and lends the interpreter what a pass lacks."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.interning import quoted
from pyopt.ir.locations import Source
from pyopt.pipeline.manager import Manager, ManagingPass, ScriptOp
from pyopt.pipeline.passes import ANY_OP, Pass, Pipeline, PipelineError, Step
from pyopt.pipeline.reading import read_attribute, read_verified
from pyopt.pipeline.text import find_pass, make_steps
from pyopt.syntax.naming import Names
from pyopt.syntax.printer import Printer, PrintOptions, print_text
from pyopt.transforms import transform_interpreter
from pyopt.transforms.remarks import Remarks


class PreloadOptions(NamedTuple):
    transform_library_paths: tuple[str, ...] = ()


def preload(root: Operation, options: PreloadOptions, remarks: Remarks, manager: Manager) -> bool:
    """--transform-preload-library. A folder stands for the .mlir files in it."""
    try:
        for path in map(Path, options.transform_library_paths):
            for file in sorted(path.glob("*.mlir")) if path.is_dir() else [path]:
                source = Source(str(file), file.read_text("utf-8-sig", "surrogateescape"))
                library = read_verified(source, manager.catalog.dialects, warn=remarks.warnings.append).root
                manager.libraries[str(file.resolve())] = library
    except OSError as error:
        raise DiagnosticError(root.location, f"cannot read the library '{error.filename}': {error.strerror}") from None
    return False


def interpret(root: Operation, options: transform_interpreter.Options, remarks: Remarks, manager: Manager) -> bool:
    """--transform-interpreter"""
    return transform_interpreter.run(root, options, remarks, _Host(manager))


class _Host:
    def __init__(self, manager: Manager) -> None:
        self._manager = manager
        self._has_promised = False

    @property
    def libraries(self) -> Sequence[Operation]:
        return list(self._manager.libraries.values())

    def step_done(self, step: Operation, *, assumed_distinct_arguments: bool) -> None:
        self._has_promised |= assumed_distinct_arguments
        self._manager.script_op_done(Step(Pass(step.name, "", ""), ScriptOp(step.location, self._has_promised)))

    def check_pass(self, step: Operation, name: str, options: Mapping[str, str] | None) -> None:
        self._pipeline(step, name, options)

    def run_pass(self, step: Operation, name: str, options: Mapping[str, str], target: Operation) -> None:
        """Without the instruments, which are told of the script's op as a whole."""
        pipeline, outer = self._pipeline(step, name, options), self._manager
        promises = [getattr(each.options, "noalias_args", False) for each in pipeline.steps if isinstance(each, Step)]
        self._has_promised |= any(promises)
        Manager(outer.root, outer.remarks, outer.catalog, (), outer.verify_each).run(pipeline, [target])

    def _pipeline(self, step: Operation, name: str, options: Mapping[str, str] | None) -> Pipeline:
        passes = self._manager.catalog.passes
        try:
            definition = find_pass(name, passes)
            if isinstance(definition, ManagingPass):
                raise PipelineError(f"a script cannot run '{name}'; use transform.include")
            if options is None:
                return Pipeline(ANY_OP, ())
            spelled = " ".join([f"{key}={{{value}}}" for key, value in options.items()])
            return Pipeline(ANY_OP, make_steps(definition, spelled, passes))
        except PipelineError as error:
            raise DiagnosticError(step.location, str(error)) from None

    def parse_attribute(self, text: str) -> Attribute | None:
        try:
            return read_attribute(text, self._manager.catalog.dialects)
        except DiagnosticError:
            return None

    def print(self, title: str, ops: Sequence[Operation], *, skip_regions: bool) -> None:
        heading = " ".join(filter(None, ["[[[ IR printer:", quoted(title)[1:-1], "]]]"]))
        texts = [_without_regions(text) if skip_regions else text for text in _texts(ops)]
        print(heading, *texts, sep="\n", file=sys.stdout, flush=True)


def _texts(ops: Sequence[Operation]) -> Iterator[str]:
    """With the names that their values have in the whole module."""
    printer = None
    for op in ops:
        if op.parent is None:
            yield print_text(op).rstrip("\n")
        else:
            options = PrintOptions(local_scope=True)
            printer = printer or Printer(options, Names([*op.ancestors()][-1], options))
            yield printer.top_level(op)


def _without_regions(text: str) -> str:
    """Drops the lines inside each region, which are indented or start with a block's label."""
    kept = [line for line in text.split("\n") if not line.startswith((" ", "^"))]
    return "\n".join(kept).replace("{\n}", "{...}")
