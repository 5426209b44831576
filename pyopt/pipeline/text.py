"""A pipeline as text: `builtin.module(func.func(licm,fuse-consumer{reorder=false}))`."""

from __future__ import annotations

import re
from collections.abc import Mapping

from pyopt.ir.diagnostics import did_you_mean
from pyopt.pipeline import upstream
from pyopt.pipeline.options import end_of_group, parse_options, spell_options
from pyopt.pipeline.passes import ANY_OP, Pass, Pipeline, PipelineError, Step
from pyopt.pipeline.table import BUILT_IN

_NAME = re.compile(r"[^\s,(){}=]*")
_SPACE = re.compile(r"\s*")
_DEEPEST = 100


def find_pass(name: str, passes: Mapping[str, Pass], options: str = "") -> Pass:
    if name in passes:
        return passes[name]
    raise PipelineError(upstream.advice(name, options) or f"there is no pass '{name}'{did_you_mean(name, passes)}")


def make_steps(definition: Pass, options: str, passes: Mapping[str, Pass]) -> tuple[Step | Pipeline, ...]:
    """One step, unless the pass stands for a pipeline."""
    parsed = parse_options(definition, options)
    if definition.stands_for is None:
        return (Step(definition, parsed),)
    return parse_pipeline(definition.stands_for(parsed), {**passes, **BUILT_IN}).steps


def parse_pipeline(text: str, passes: Mapping[str, Pass]) -> Pipeline:
    """Read `anchor(steps)`, or a bare list of steps, which runs on whatever op is at the top."""
    reader = _Reader(text, passes)
    steps = reader.steps(0)
    if reader.at < len(text):
        raise reader.expected("',' or the end")
    if len(steps) == 1 and isinstance(steps[0], Pipeline):
        return steps[0]
    return Pipeline(ANY_OP, steps)


def spell_pipeline(part: Pipeline | Step) -> str:
    if isinstance(part, Pipeline):
        return f"{part.anchor}({','.join(spell_pipeline(step) for step in part.steps)})"
    options = spell_options(part.options)
    return f"{part.name}{{{options}}}" if options else part.name


class _Reader:
    def __init__(self, text: str, passes: Mapping[str, Pass]) -> None:
        self.text = text
        self.passes = passes
        self.at = 0

    def steps(self, depth: int) -> tuple[Step | Pipeline, ...]:
        if depth > _DEEPEST:
            raise PipelineError(f"the pipeline is nested more than {_DEEPEST} deep")
        if self.peek() in (")", ""):
            return ()
        found = [*self.step(depth)]
        while self.accept(","):
            found += self.step(depth)
        return tuple(found)

    def step(self, depth: int) -> tuple[Step | Pipeline, ...]:
        self.take(_SPACE)
        name = self.take(_NAME)
        if not name:
            raise self.expected("the name of a pass or an op")
        if self.accept("("):
            if name in self.passes:
                raise PipelineError(f"the options of a pass go in braces, as in {name}{{...}}")
            nested = Pipeline(name, self.steps(depth + 1))
            if not self.accept(")"):
                raise self.expected("',' or ')'")
            return (nested,)
        options = ""
        if self.peek() == "{":
            start, self.at = self.at, end_of_group(self.text, self.at)
            options = self.text[start + 1 : self.at - 1]
        return make_steps(find_pass(name, self.passes, options), options, self.passes)

    def take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.at)
        assert found is not None
        self.at = found.end()
        return found[0]

    def peek(self) -> str:
        self.take(_SPACE)
        return self.text[self.at : self.at + 1]

    def accept(self, character: str) -> bool:
        is_next = self.peek() == character
        self.at += is_next
        return is_next

    def expected(self, wanted: str) -> PipelineError:
        found = f"'{self.text[self.at : self.at + 30]}'" if self.at < len(self.text) else "its end"
        return PipelineError(f"expected {wanted} at character {self.at + 1} of the pipeline, but found {found}")
