"""The command line is read as mlir-opt reads it, and each mistake in it is named."""

import re
import shlex

import click
import pytest

from pyopt.cli.arguments import parse_arguments
from pyopt.cli.flags import FLAGS
from pyopt.pipeline.passes import PipelineError
from pyopt.pipeline.text import spell_pipeline
from tests.support.command import ROOT


def read(line):
    return parse_arguments(shlex.split(line))


def test_passes_keep_their_order_repeat_and_never_swallow_the_file():
    request = read("--licm -fuse-consumer='reorder=false max-depth=2' --licm in.mlir")
    assert spell_pipeline(request.pipeline) == "any(licm,fuse-consumer{reorder=false max-depth=2},licm)"
    assert request.settings.input == "in.mlir"


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("-o out", "output", "out"),
        ("--o=out", "output", "out"),
        ("-o first -o --licm", "output", "--licm"),
        ("-- -odd.mlir", "input", "-odd.mlir"),
        ("--explain in.mlir", "input", "in.mlir"),
        ("-split-input-file in.mlir", "split_input_file", "// -----"),
        ("--split-input-file=a=b", "split_input_file", "a=b"),
        ("--output-split-marker=", "output_split_marker", ""),
        ("", "verify_each", True),
        ("-verify-each=0", "verify_each", False),
        ("--verify-diagnostics", "verify_diagnostics", "all"),
        ("-pass-pipeline 'any(licm)'", "pass_pipeline", "any(licm)"),
        ("--mlir-print-ir-after=licm,affine-licm", "mlir_print_ir_after", ("licm", "affine-licm")),
    ],
)
def test_spellings(line, field, value):
    assert getattr(read(line).settings, field) == value


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--fuse-consumers", "did you mean '--fuse-consumer'?"),
        ("--split-input", "did you mean '--split-input-file'?"),
        ("--fuse-consumer=max_depth=1", "did you mean 'max-depth'?"),
        ("--one-shot-bufferize", "| mlir-opt --one-shot-bufferize"),
        ("--emit-bytecode-version=1", "| mlir-opt --emit-bytecode-version=1"),
        ("-p 'builtin.module(convert-scf-to-cf)'", "| mlir-opt --convert-scf-to-cf"),
        ("--one-shot-bufferize='a=1 b'", "| mlir-opt --one-shot-bufferize='a=1 b'"),
        ("-p 'any(affine-data-copy-generate{a=1})'", "| mlir-opt --affine-data-copy-generate=a=1"),
        ("-p 'any(licm)' --licm", "cannot be given together with a pass flag"),
        ("--mlir-print-ir-after=lcm", "did you mean 'licm'?"),
        ("--fuse-consumer reorder=false in.mlir", "the options of a pass are one word"),
        ("a.mlir b.mlir", "both 'a.mlir' and 'b.mlir'"),
        ("-o", "-o needs a value"),
        ("--explain=yaml", "'yaml' is not one of"),
        ("--mlir-elide-elementsattrs-if-larger=-1", "-1 is not in the range"),
        ("--same-as=-", "only one of the two modules"),
    ],
)
def test_mistakes(line, message):
    with pytest.raises((click.ClickException, PipelineError), match=re.escape(message)):
        read(line)


def test_every_flag_is_documented():
    page = (ROOT / "docs" / "mlir-opt.md").read_text(encoding="utf-8")
    names = set(re.findall(r"-[\w-]+", page))
    assert [flag.name for flag in FLAGS if not names.intersection(flag.opts)] == []
