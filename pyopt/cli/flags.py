"""Every flag that is not a pass, as `--help` lists them, and the settings that they give."""

from typing import Any, NamedTuple

import click

from pyopt.ir.elements import HEX_ABOVE
from pyopt.syntax.printer import PrintOptions

SPLIT_MARKER = "// -----"


class Settings(NamedTuple):
    """A field for each flag that has an effect, under the flag's name."""

    input: str
    output: str
    emit_bytecode: bool
    split_input_file: str | None
    output_split_marker: str
    no_implicit_module: bool
    allow_unknown_ops: bool
    pass_pipeline: str | None
    verify_each: bool
    dump_pass_pipeline: bool
    mlir_pass_pipeline_crash_reproducer: str | None
    run_reproducer: bool
    mlir_disable_threading: bool
    explain: str | None
    diff: bool
    check_results: bool
    same_as: str | None
    verify_diagnostics: str | None
    verify_roundtrip: bool
    mlir_print_op_generic: bool
    mlir_print_local_scope: bool
    mlir_print_debuginfo: bool
    mlir_elide_elementsattrs_if_larger: int | None
    mlir_elide_resource_strings_if_larger: int | None
    mlir_print_elementsattrs_with_hex_if_larger: int
    mlir_print_unique_ssa_ids: bool
    mlir_use_nameloc_as_prefix: bool
    mlir_pretty_debuginfo: bool
    mlir_print_ir_before: tuple[str, ...]
    mlir_print_ir_before_all: bool
    mlir_print_ir_after: tuple[str, ...]
    mlir_print_ir_after_all: bool
    mlir_print_ir_after_change: bool
    mlir_print_ir_after_failure: bool
    mlir_print_ir_module_scope: bool
    mlir_timing: bool
    mlir_output_format: str
    mlir_pass_statistics: bool
    mlir_diagnostic_verbosity_level: str
    mlir_disable_diagnostic_notes: bool
    color: bool | None
    list_passes: bool
    show_dialects: bool
    version: bool
    help: bool

    @property
    def print_options(self) -> PrintOptions:
        hex_above = self.mlir_print_elementsattrs_with_hex_if_larger
        return PrintOptions(
            generic=self.mlir_print_op_generic,
            local_scope=self.mlir_print_local_scope,
            debug_info=self.mlir_print_debuginfo,
            elide_elements_above=self.mlir_elide_elementsattrs_if_larger,
            elide_resources_above=self.mlir_elide_resource_strings_if_larger,
            hex_above=None if hex_above == -1 else hex_above,
            unique_names=self.mlir_print_unique_ssa_ids,
            names_from_locations=self.mlir_use_nameloc_as_prefix,
            pretty_locations=self.mlir_pretty_debuginfo,
        )


class Flag(click.Option):
    """`bare` is the value that it has when given without one. Such a flag takes a value only after `=`."""

    def __init__(self, names: str, metavar: str, help_: str, bare: str | None = None, **settings: Any) -> None:
        super().__init__(names.split(), metavar=metavar, help=help_, **settings)
        self.bare = bare

    @property
    def usage(self) -> str:
        value = "" if not self.metavar else f"={self.metavar}" if self.bare is None else f"[={self.metavar}]"
        return ", ".join(self.opts) + value


def _switch(names: str, help_: str = "", metavar: str = "", default: bool | None = False) -> Flag:
    return Flag(names, metavar, help_, "true", type=click.BOOL, default=default)


def _choice(names: str, choices: str, help_: str = "", **settings: Any) -> Flag:
    return Flag(names, choices, help_, type=click.Choice(choices.split("|")), **settings)


def _size(names: str, help_: str) -> Flag:
    return Flag(names, "N", help_, type=click.IntRange(min=0))


PLUGINS = Flag(
    "--load-pass-plugin --load-dialect-plugin", "FILE", "Add the passes and dialects of a Python file.", multiple=True
)

SECTIONS = {
    "Input and output": [
        Flag("-o --output", "FILE", "Write here, and only if all went well. - is standard output.", default="-"),
        _switch("--emit-bytecode", "Write MLIR's bytecode in place of text. Either is read without a flag."),
        Flag("--split-input-file", "MARKER", f"Process each part between '{SPLIT_MARKER}' alone.", SPLIT_MARKER),
        Flag("--output-split-marker", "MARKER", "Put this between the parts' outputs.", default=SPLIT_MARKER),
        _switch("--no-implicit-module", "Take the file's one op as the top, without a module around it."),
        _switch("--allow-unknown-ops", "Keep an unknown op of a known dialect, as from another MLIR version."),
    ],
    "Pipeline": [
        Flag("-p --pass-pipeline", "TEXT", "In place of pass flags: 'builtin.module(func.func(a,b{x=1}))'."),
        PLUGINS,
        _switch("--verify-each", "Verify the IR after each pass that changed it. [default: true]", "BOOL", True),
        _switch("--dump-pass-pipeline", "Show the pipeline before running it."),
        Flag("--mlir-pass-pipeline-crash-reproducer", "FILE", "If a pass fails, save the input and the pipeline here."),
        _switch("--run-reproducer", "First run the pipeline that is saved in the input."),
    ],
    "Explaining and checking": [
        _choice(
            "--explain", "text|summary|json", "Say what was fused or hoisted, and why the rest was not.", bare="text"
        ),
        _switch("--diff", "Show what each pass changed."),
        _switch("--check-results", "Run each public function before and after each pass, and compare."),
        Flag("--same-as", "FILE", "Run this module and that one. Exit 0 if the same, 1 if not, 2 if unknown."),
        _choice("--verify-diagnostics", "all|only-expected", "Match diagnostics to expected-* comments.", bare="all"),
        _switch("--verify-roundtrip", "Check that the input, once printed, reads back the same."),
    ],
    "Printing": [
        _switch("--mlir-print-op-generic", "Print the generic form."),
        _switch("--mlir-print-local-scope", "Spell attributes out in place of aliases."),
        _switch("--mlir-print-debuginfo", "Print locations."),
        _switch("--mlir-pretty-debuginfo", "Print them in a form for people, which cannot be read back."),
        _switch("--mlir-print-unique-ssa-ids", "Number values through the whole module, not each function alone."),
        _switch("--mlir-use-nameloc-as-prefix", 'Name a value after the loc("name") that it has.'),
        Flag(
            "--mlir-print-elementsattrs-with-hex-if-larger",
            "N",
            f"Print constants of more than N elements in hexadecimal; -1 is never. [default: {HEX_ABOVE}]",
            type=click.INT,
            default=HEX_ABOVE,
        ),
        _size("--mlir-elide-elementsattrs-if-larger", "Leave out constants of more than N elements."),
        _size("--mlir-elide-resource-strings-if-larger", "Leave out resources of more than N characters."),
    ],
    "Watching the passes, on standard error": [
        Flag("--mlir-print-ir-before", "PASS,...", "Print the IR before these passes.", multiple=True),
        _switch("--mlir-print-ir-before-all", "Print the IR before every pass."),
        Flag("--mlir-print-ir-after", "PASS,...", "Print the IR after these passes.", multiple=True),
        _switch("--mlir-print-ir-after-all", "Print the IR after every pass."),
        _switch("--mlir-print-ir-after-change", "Print it after a pass only if the pass changed it."),
        _switch("--mlir-print-ir-after-failure", "Print it after a pass only if the pass failed."),
        _switch("--mlir-print-ir-module-scope", "Print the whole module, also in a nested pipeline."),
        _switch("--mlir-timing", "Report the time of parsing, each pass and printing."),
        _choice("--mlir-output-format", "text|json", "The form of that report.", default="text"),
        _switch("--mlir-pass-statistics", "Report what each pass counted."),
    ],
    "Diagnostics": [
        _choice("--mlir-diagnostic-verbosity-level", "errors|warnings|remarks", "Show none milder.", default="remarks"),
        _switch("--mlir-disable-diagnostic-notes", "Leave out notes."),
        _switch("--color", "Use colour. [default: on a terminal, unless NO_COLOR is set]", "BOOL", None),
    ],
    "About pyopt": [
        _switch("--list-passes", "List the passes and their options."),
        _switch("--show-dialects", "List the dialects."),
        _switch("--version", "Show the version."),
        _switch("-h --help", "Show this help."),
    ],
}

WITHOUT_EFFECT = [
    _switch("--allow-unregistered-dialect"),
    _switch("--mlir-disable-threading"),
    _switch("--mlir-print-assume-verified"),
    _switch("--mlir-print-op-on-diagnostic"),
    _switch("--mlir-print-stacktrace-on-diagnostic"),
    _choice("--mlir-timing-display", "list|tree"),
    _choice("--mlir-pass-statistics-display", "list|pipeline"),
]
"""Accepted so that mlir-opt's command lines work unchanged."""

FLAGS = [*(flag for section in SECTIONS.values() for flag in section), *WITHOUT_EFFECT]

RESERVED = frozenset(
    """
    allow-unknown-ops allow-unregistered-dialect check-results color diff dump-pass-pipeline explain h help list-passes
    load-dialect-plugin load-pass-plugin mlir-diagnostic-verbosity-level mlir-disable-diagnostic-notes
    mlir-disable-threading mlir-elide-elementsattrs-if-larger mlir-elide-resource-strings-if-larger mlir-pass-statistics
    mlir-pass-statistics-display mlir-print-assume-verified mlir-print-debuginfo mlir-print-ir-after
    mlir-print-ir-after-all mlir-print-ir-after-change mlir-print-ir-after-failure mlir-print-ir-before
    mlir-print-ir-before-all mlir-print-ir-module-scope mlir-print-local-scope mlir-print-op-generic
    mlir-print-op-on-diagnostic mlir-print-stacktrace-on-diagnostic mlir-timing mlir-timing-display no-implicit-module o
    output output-split-marker p pass-pipeline same-as show-dialects split-input-file verify-diagnostics verify-each
    verify-roundtrip version
    """.split()  # noqa: SIM905
)
"""A plugin's pass may have the name of any other flag, and then hides it. So a new flag never breaks an old plugin."""
