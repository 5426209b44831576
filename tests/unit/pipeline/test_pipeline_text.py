"""Pipelines and typed options are read from text, and each mistake in them is named."""

import re
from typing import Literal, NamedTuple

import pytest

from pyopt.pipeline.passes import Pass, PipelineError
from pyopt.pipeline.text import parse_pipeline, spell_pipeline


class Options(NamedTuple):
    flag: bool = False
    max_depth: int | None = None
    scale: float = 1.0
    label: str = ""
    loop: Literal["for", "forall"] = "for"
    sizes: tuple[int, ...] = ()
    names: tuple[str, ...] = ()


class Required(NamedTuple):
    size: int

    def fault(self):
        return "size must be positive" if self.size <= 0 else None


def typed(root, options: Options, remarks):
    return False


def needy(root, options: Required, remarks):
    return False


PASSES = {"a": Pass("a", "", typed), "needy": Pass("needy", "", needy)}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("", Options()),
        ("flag  max-depth=-3 scale=0.5", Options(flag=True, max_depth=-3, scale=0.5)),
        ("flag=1 flag=False loop=forall", Options(loop="forall")),
        ("sizes=4,0 sizes={8, 16}", Options(sizes=(4, 0, 8, 16))),
        ("label='x }, y' names=\"p,q\"", Options(label="x }, y", names=("p", "q"))),
    ],
)
def test_options(text, options):
    [step] = parse_pipeline(f"a{{{text}}}", PASSES).steps
    assert step.options == options
    assert parse_pipeline(spell_pipeline(step), PASSES).steps == (step,)


def test_nesting_and_spaces():
    pipeline = parse_pipeline(" builtin.module( a , func.func(\n a {flag} , any() ) ) ", PASSES)
    assert spell_pipeline(pipeline) == "builtin.module(a,func.func(a{flag=true},any()))"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("any(a", "expected ',' or ')' at character 6"),
        ("any(a))", "expected ',' or the end"),
        ("any(a,)", "expected the name of a pass"),
        ("a{flag", "a closing } is missing"),
        ("a(flag)", "go in braces"),
        ("neddy", "did you mean 'needy'?"),
        ("needy", "needs the option size=N"),
        ("needy{size=0}", "pass 'needy': size must be positive"),
        ("a{zzz=1}", "it takes flag, max-depth,"),
        ("a{flag=yes}", "is true or false, not 'yes'"),
        ("a{sizes}", "needs a value, as in sizes=N,..."),
        ("a{sizes=1,x}", "takes a 64-bit integer, not 'x'"),
        ("a{max-depth=9223372036854775808}", "takes a 64-bit integer"),
        ("a{loop=foral}", "did you mean 'forall'?"),
        ("any(" * 200, "nested more than"),
    ],
)
def test_mistakes(text, message):
    with pytest.raises(PipelineError, match=re.escape(message)):
        parse_pipeline(text, PASSES)
