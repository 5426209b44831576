"""`@FILE` gives the words that mlir-opt would read from it, and a file that cannot be used is named."""

import pytest

from pyopt.cli.files import FileError
from pyopt.cli.response_files import expand_response_files
from tests.support.command import needs_posix


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"\xef\xbb\xbf--cse\r\n\t-o caf\xc3\xa9.mlir", ["--cse", "-o", "caf\u00e9.mlir"]),
        (b"--a='x=1 y=2' \"\" #b", ["--a=x=1 y=2", "#b"]),
        pytest.param(rb"""a\ b'c\'d'"e\"f" """, ["a bc'de\"f"], marks=needs_posix),
        (b"@inner @missing @inner", ["--licm", "@missing", "--licm"]),
    ],
)
def test_words(tmp_path, content, words):
    (tmp_path / "inner").write_text("--licm")
    (tmp_path / "flags").write_bytes(content)
    assert expand_response_files(["first", "@flags", "last"]) == ["first", *words, "last"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"--cse @./flags", "includes itself"),
        (b"--a='b", "ends inside quotes"),
        ("--cse".encode("utf-16"), "not UTF-8 text"),
        pytest.param(b"a " * (1 << 20), "larger than the limit", id="large"),
    ],
)
def test_mistakes(tmp_path, content, cause):
    (tmp_path / "flags").write_bytes(content)
    with pytest.raises(FileError, match=f"flags'.* {cause}"):
        expand_response_files(["@flags"])
