"""The text of `--help` and `--list-passes`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import click

from pyopt.cli.flags import SECTIONS, WITHOUT_EFFECT
from pyopt.pipeline.options import options_of, spell_value
from pyopt.pipeline.passes import Pass

_WIDTH = 110
_NAME_COLUMN = 36
_ABOUT = (
    "Read MLIR from FILE or standard input, run the passes in the order given, and print the result. "
    'A pass takes its options in one word, as in --fuse-consumer="reorder=false max-depth=2". '
    "As in mlir-opt, a flag takes one dash or two, and a required value follows = or a space. "
    "@FILE stands for the words in that file."
)


def help_text(passes: Mapping[str, Pass]) -> str:
    page = click.HelpFormatter(width=_WIDTH)
    page.write_usage("pyopt", "[FLAGS] [PASSES] [FILE]")
    page.write_paragraph()
    page.write_text(_ABOUT)
    _write_passes(page, passes)
    for title, flags in SECTIONS.items():
        with page.section(title):
            page.write_dl([(flag.usage, flag.help or "") for flag in flags], _NAME_COLUMN)
    with page.section("Accepted for mlir-opt's sake, with no effect"):
        for flag in WITHOUT_EFFECT:
            page.write_text(flag.usage)
    return page.getvalue()


def pass_list(passes: Mapping[str, Pass]) -> str:
    page = click.HelpFormatter(width=_WIDTH)
    _write_passes(page, passes)
    return page.getvalue()


def _write_passes(page: click.HelpFormatter, passes: Mapping[str, Pass]) -> None:
    with page.section("Passes"):
        page.write_dl([row for definition in passes.values() for row in _rows(definition)], _NAME_COLUMN)


def _rows(definition: Pass) -> Iterator[tuple[str, str]]:
    yield f"--{definition.name}", definition.summary
    for option in options_of(definition).values():
        default = "" if option.default in (None, (), "") else f"[default: {spell_value(option.default)}]"
        words = [definition.option_help.get(option.name), "[required]" if option.is_required else default]
        yield f"    {option.name}={option.placeholder}", " ".join(filter(None, words))
