"""From the words of a command line to settings and a pipeline.

LLVM's tools take a long flag after one dash or two, and pass flags count in their order. click does neither, so the
words are first sorted and respelled here; click then checks and converts the values.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

import click

from pyopt.cli.flags import FLAGS, PLUGINS, RESERVED, Settings
from pyopt.ir.diagnostics import did_you_mean
from pyopt.pipeline import upstream
from pyopt.pipeline.passes import ANY_OP, Pass, Pipeline, Step
from pyopt.pipeline.plugins import Catalog, load_catalog
from pyopt.pipeline.table import SHORT_NAMES
from pyopt.pipeline.text import find_pass, make_steps, parse_pipeline

_FLAGS_BY_NAME = {name.lstrip("-"): flag for flag in FLAGS for name in flag.opts}
_COMMAND = click.Command("pyopt", params=[click.Argument(["input"], default="-"), *FLAGS], add_help_option=False)


class Request(NamedTuple):
    settings: Settings
    catalog: Catalog
    pipeline: Pipeline


class _Words(NamedTuple):
    flags: list[str]
    """Each as `--name=value`."""
    others: list[tuple[str, str]]
    """The name and options of what can only be passes."""
    files: list[str]


def parse_arguments(arguments: Sequence[str]) -> Request:
    # Which words are flags depends on the plugins, so those are found first, by the flags that none can hide.
    plugins = [flag.partition("=") for flag in _sort(iter(arguments), RESERVED).flags]
    catalog = load_catalog([value for name, _, value in plugins if name in PLUGINS.opts])
    if clashes := sorted(catalog.passes.keys() & RESERVED):
        raise click.UsageError(f"a plugin has a pass '{clashes[0]}', but that is the name of a flag")
    words = _sort(iter(arguments), _FLAGS_BY_NAME.keys() - catalog.passes.keys())
    values = _COMMAND.make_context("pyopt", [*words.flags, "--", *words.files[:1]]).params
    steps = tuple(step for name, options in words.others for step in _steps(name, options, catalog.passes))
    if len(words.files) > 1:
        raise click.UsageError(_about_extra_files(words))
    for key in ("mlir_print_ir_before", "mlir_print_ir_after"):
        values[key] = tuple(find_pass(name, catalog.passes).name for text in values[key] for name in text.split(","))
    settings = Settings(*[values[field] for field in Settings._fields])
    if settings.same_as is not None and (settings.split_input_file or settings.verify_diagnostics):
        raise click.UsageError("--same-as compares whole files, without --split-input-file or --verify-diagnostics")
    if settings.same_as == settings.input == "-":
        raise click.UsageError("only one of the two modules can come from standard input")
    return Request(settings, catalog, _pipeline(settings.pass_pipeline, words, steps, catalog.passes))


def _sort(arguments: Iterator[str], flag_names: Container[str]) -> _Words:
    words = _Words([], [], [])
    for word in arguments:
        name, has_value, value = word.removeprefix("-").removeprefix("-").partition("=")
        flag = _FLAGS_BY_NAME[name] if name in flag_names else None
        if word == "--":
            words.files.extend(arguments)
        elif word == "-" or not word.startswith("-"):
            words.files.append(word)
        elif flag is None:
            words.others.append((name, value))
        else:
            given = (value or flag.bare or "") if has_value else flag.bare or next(arguments, None)
            if given is None:
                raise click.UsageError(f"{word} needs a value: {flag.usage}")
            words.flags.append(f"{flag.opts[-1]}={given}")
    return words


def _steps(name: str, options: str, passes: Mapping[str, Pass]) -> tuple[Step | Pipeline, ...]:
    name = name if name in passes else SHORT_NAMES.get(name, name)
    if name not in passes:
        hint = did_you_mean(f"--{name}", [f"--{known}" for known in (*passes, *_FLAGS_BY_NAME) if len(known) > 1])
        unknown = f"there is no flag or pass '--{name}'{hint or '; see pyopt --help'}"
        raise click.UsageError(upstream.advice(name, options) or unknown)
    return make_steps(passes[name], options, passes)


def _about_extra_files(words: _Words) -> str:
    message = f"one input file is read, but both '{words.files[0]}' and '{words.files[1]}' are given"
    if words.others and any("=" in file for file in words.files):
        message += f'; the options of a pass are one word, as in --{words.others[-1][0]}="a=1 b=2"'
    return message


def _pipeline(
    text: str | None, words: _Words, steps: tuple[Step | Pipeline, ...], passes: Mapping[str, Pass]
) -> Pipeline:
    if text is None:
        return Pipeline(ANY_OP, steps)
    if steps:
        raise click.UsageError(
            f"--pass-pipeline cannot be given together with a pass flag, such as --{words.others[0][0]}"
        )
    return parse_pipeline(text, passes)
