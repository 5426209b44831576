"""A diagnostic is short, points at the right character, and lets nothing from the input act on a terminal."""

import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyopt.cli.rendering import render
from pyopt.ir.diagnostics import Diagnostic, Note
from pyopt.ir.locations import Location, Source
from tests.support.command import pyopt


def error_at(text, marker, message="bad", name="in.mlir"):
    return Diagnostic("error", Location(Source(name, text), text.index(marker)), message)


def test_place_line_and_caret():
    assert render(error_at("one\r\ntwo X three\r\nfour", "X")) == "in.mlir:2:5: error: bad\ntwo X three\n    ^\n"


def test_caret_allows_for_tabs_wide_characters_and_escapes():
    assert render(error_at("\t漢\x1b\udce9X", "X")).splitlines()[1:] == ["    漢\\x1B\\xE9X", " " * 14 + "^"]


def test_a_long_line_shows_a_window():
    _, line, caret = render(error_at("a" * 10**6 + "X" + "b" * 10**6, "X")).splitlines()
    assert line == f"...{'a' * 100}X{'b' * 99}..."
    assert line[len(caret) - 1] == "X"


def test_a_long_message_keeps_both_ends():
    first_line = render(error_at("X", "X", f"cause {'.' * 10**5} remedy")).splitlines()[0]
    assert first_line.startswith("in.mlir:1:1: error: cause") and first_line.endswith("remedy")


def test_markup_and_format_strings_stay_text():
    text = "[red]{0}%s[/red]"
    assert render(error_at(text, "[", text, text), colour=True).count(text) == 3


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text(st.characters(exclude_categories=()), min_size=1, max_size=8), st.sampled_from([1, 60, 2000]))
def test_any_text_renders_short_and_harmless(unit, repeats):
    text = unit * repeats
    location = Location(Source(text, text), len(text) // 2)
    rendered = render(Diagnostic("error", location, text, (Note(location, text),) * 30))
    assert len(rendered.encode()) <= 3000
    assert rendered.replace("\n", "").isprintable()


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal_unless_no_color(no_color, is_coloured):
    ours, theirs = pytest.importorskip("pty").openpty()
    pyopt(stdin=b"nonsense", stderr=theirs, env={"NO_COLOR": no_color, "TERM": "xterm"})
    shown = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"error:" in shown
    assert (b"\x1b[" in shown) == is_coloured
