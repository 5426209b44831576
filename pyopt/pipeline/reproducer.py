"""A reproducer is a module with a pipeline saved among its resources, in the form that mlir-opt reads and writes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from pyopt.ir.diagnostics import DiagnosticError
from pyopt.pipeline.passes import ANY_OP, Pass, Pipeline, PipelineError
from pyopt.pipeline.text import parse_pipeline, spell_pipeline
from pyopt.syntax.parser import Parsed
from pyopt.syntax.printer import PrintOptions, print_chunks

_GROUP = ("external_resources", "mlir_reproducer")
_ENTRY_TYPES = {"pipeline": str, "disable_threading": bool, "verify_each": bool}


class Job(NamedTuple):
    """A module, and what to run on it."""

    parsed: Parsed
    pipeline: Pipeline
    verify_each: bool


def reproducer_text(job: Job, options: PrintOptions, disable_threading: bool) -> list[str]:
    root, resources = job.parsed
    anchor = root.name if job.pipeline.anchor == ANY_OP else job.pipeline.anchor
    pipeline = f"{anchor}({', '.join([spell_pipeline(step) for step in job.pipeline.steps])})"
    saved: dict[str, str | bool] = {"pipeline": pipeline, "disable_threading": disable_threading}
    saved["verify_each"] = job.verify_each
    # Whatever the flags for printing say, this text must read back as the same program.
    options = options._replace(
        local_scope=False, pretty_locations=False, elide_elements_above=None, elide_resources_above=None
    )
    return print_chunks(root, options, {**resources, _GROUP: saved})


def with_saved_pipeline(job: Job, passes: Mapping[str, Pass]) -> Job:
    """The job with the pipeline that its module has saved, if any, taken out of the module and put before its own."""
    root, resources = job.parsed
    saved = resources.get(_GROUP, {})
    for name, value in saved.items():
        if type(value) is not _ENTRY_TYPES.get(name):
            wanted = "a string as its pipeline, and true or false as disable_threading and verify_each"
            raise DiagnosticError(root.location, f"'{name}' does not fit in an mlir_reproducer, which has {wanted}")
    try:
        first = parse_pipeline(str(saved.get("pipeline", "")), passes)
    except PipelineError as error:
        raise DiagnosticError(root.location, f"the reproducer's pipeline cannot be run: {error}") from None
    anchor = first.anchor if job.pipeline.anchor in (ANY_OP, root.name) else job.pipeline.anchor
    return Job(
        Parsed(root, {group: entries for group, entries in resources.items() if group != _GROUP}),
        Pipeline(anchor, first.steps + job.pipeline.steps),
        bool(saved.get("verify_each", job.verify_each)),
    )
