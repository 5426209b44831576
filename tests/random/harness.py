"""Runs passes on seeded random programs, and has the interpreter or real MLIR judge the results.

A generator is a module with a function `generate(seed)` that gives a `Program`. A test calls `check`, and
`python -m tests.random` makes a run of any length.
"""

import re
import textwrap
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import pytest

import pyopt
from pyopt.ir.locations import Source
from pyopt.pipeline.checking import compare_modules
from tests.support import execution, native, upstream

BATCH = 25
"""Starting MLIR's tools costs more than a program does, so they get this many in one module."""

needs_mlir = pytest.mark.skipif(not upstream.INSTALLED, reason="needs mlir-opt-22 and mlir-runner-22")
needs_compiler = pytest.mark.skipif(not native.INSTALLED, reason="needs MLIR 22, LLVM 22 and cc")


class Program(NamedTuple):
    text: str
    """A whole module, with its ARGS lines. All its public functions are called."""
    pipeline: str
    settled: str = ""
    """Passes that must find nothing more to change after the pipeline."""
    inspect: Callable | None = None
    """Is given the module after the pipeline, and the remarks. Asserts what can be seen without running it."""
    schedule: Callable | None = None
    """Is given the module before the pipeline, to apply scheduling primitives to it."""


@dataclass
class Tally:
    verdicts: Counter = field(default_factory=Counter)
    """How many programs were the `same`, `failed`, were left `unchanged`, or could not be judged: `unknown`.

    Random programs often have a block that no call enters. If all else agrees, they are `same where reached`.
    """
    remarks: Counter = field(default_factory=Counter)
    """How often each remark's code came up."""
    reasons: dict = field(default_factory=dict)
    """The verdict and its reason, for each seed that failed or is unknown."""

    def record(self, seed, verdict, reason=""):
        self.verdicts[verdict] += 1
        if reason:
            self.reasons[seed] = verdict, reason

    @property
    def holds(self):
        """Nothing failed, and most of the programs that the passes changed were judged."""
        judged = self.verdicts["same"] + self.verdicts["same where reached"]
        return not self.verdicts["failed"] and judged > self.verdicts["unknown"]

    def __str__(self):
        lines = [f"seed {seed}: {verdict}: {reason}" for seed, (verdict, reason) in sorted(self.reasons.items())]
        counts = [
            ", ".join(f"{count} {name}" for name, count in c.most_common()) for c in (self.remarks, self.verdicts)
        ]
        return "\n".join([*lines, *filter(None, counts)])


class _Change(NamedTuple):
    seed: int
    text: str
    before: pyopt.Module
    after: pyopt.Module


def run(generate, seeds, *, mlir=False, pipeline=None, any_sizes=False):
    """`pipeline` stands in for the programs' own. With `any_sizes`, the interpreter ignores the ARGS lines.

    `mlir` is True for `execution.difference`, or another function like it.
    """
    tally, waiting = Tally(), []
    for seed in seeds:
        try:
            program = generate(seed)
            change = _transform(seed, Program(program.text, pipeline) if pipeline else program, tally)
            if change is None:
                tally.record(seed, "unchanged")
            elif mlir:
                waiting.append(change)
            else:
                tally.record(seed, *_interpret(change, any_sizes))
        except Exception as error:  # One bad seed should not hide the others.
            tally.record(seed, "failed", f"{type(error).__name__}: {error}")
    for start in range(0, len(waiting), BATCH):
        _compile_and_run(waiting[start : start + BATCH], tally, execution.difference if mlir is True else mlir)
    return tally


def check(generate, seeds, **options):
    """Like `run`, but fails the test unless the tally holds."""
    tally = run(generate, seeds, **options)
    assert tally.holds, str(tally)
    return tally


def _transform(seed, program, tally):
    before = pyopt.parse(program.text)
    after = before.clone()
    if program.schedule:
        program.schedule(after)
    remarks = after.run(program.pipeline)
    tally.remarks.update(remark.code for remark in remarks)
    if program.inspect:
        program.inspect(after, remarks)
    printed = str(after)
    if program.settled:
        after.run(program.settled)
        assert str(after) == printed, f"a further run of {program.settled} changed the IR"
    # What users get is the printed text, which holds less than the IR does: no implied bodies, for one.
    return None if printed == str(before) else _Change(seed, program.text, before, pyopt.parse(printed))


def _interpret(change, any_sizes):
    source = None if any_sizes else Source(f"seed-{change.seed}.mlir", change.text)
    comparison = compare_modules(change.before.op, change.after.op, source)
    if comparison.verdict == "unknown" and comparison.ran:
        return "same where reached", ""
    verdict = "failed" if comparison.verdict == "different" else comparison.verdict
    return verdict, "\n".join(map(str, comparison.diagnostics))


def _compile_and_run(changes, tally, judge):
    """Judges all at once, and then by halves if that does not find them all the same."""
    before = "".join(_with_own_symbols(change, change.before) for change in changes)
    after = "".join(_with_own_symbols(change, change.after) for change in changes)
    try:
        difference = judge(before, after)
        verdict = ("failed", difference) if difference else ("same",)
    except execution.CannotRun as reason:
        verdict = "unknown", str(reason)
    if verdict[0] == "same" or len(changes) == 1:
        for change in changes:
            tally.record(change.seed, *verdict)
    else:
        _compile_and_run(changes[: len(changes) // 2], tally, judge)
        _compile_and_run(changes[len(changes) // 2 :], tally, judge)


def _with_own_symbols(change, module):
    """The ARGS lines and the contents of a module, with the seed in each symbol's name."""
    contents = module.to_text(local_scope=True).strip().splitlines()[1:-1]
    text = "\n".join([*re.findall(r"// ARGS:.*", change.text), textwrap.dedent("\n".join(contents)), ""])
    return re.sub(r"@(?=\w)", f"@seed{change.seed}_", text)
