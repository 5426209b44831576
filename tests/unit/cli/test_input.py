"""Files as people really save them work, and what is not MLIR text gets a short error that names the cause."""

import subprocess

import pytest

from pyopt.cli.files import MAX_INPUT_BYTES
from tests.support.command import COMMAND, environment, limiting, pyopt

CLEAN = b'module {\n  func.func private @f() attributes {s = "\\E9\\C3\\A9"}\n}\n\n'


def test_bom_crlf_tabs_bad_bytes_and_no_final_newline_in_the_c_locale(tmp_path):
    path = tmp_path / "mon modèle [v2].mlir"
    path.write_bytes(
        b'\xef\xbb\xbf// caf\xe9 caf\xc3\xa9\r\n\tfunc.func private @f()\r\nattributes {s = "\xe9\xc3\xa9"}'
    )
    done = pyopt(path, env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert (done.stdout, done.stderr) == (CLEAN, b"")


def test_markers_and_expectations_with_crlf():
    text = b"// expected-error @below {{unknown op}}\r\nnonsense\r\n// -----\r\nmodule {}\r\n"
    done = pyopt("--split-input-file", "--verify-diagnostics", stdin=text)
    assert (done.returncode, done.stdout) == (0, b"// -----\nmodule {\n}\n\n")


def test_a_lone_carriage_return_ends_a_comment():
    text = b'// first\rfunc.func private @f() // second\rattributes {s = "\xe9\xc3\xa9"}\r'
    assert pyopt(stdin=text).stdout == CLEAN


def test_empty_input_is_an_empty_module():
    assert pyopt().stdout == b"module {\n}\n\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"func.func @f() {\n  return", b"in.mlir:2:9: error: "),
        (b"ML\xefR\x0dMLIR22", b"in.mlir:0:0: error: the bytecode is cut short"),
        (b"\x89PNG\r\n\x1a\n", b"in.mlir:1:1: error: the input is not UTF-8 text"),
        ("module {}".encode("utf-16"), b"in.mlir:1:1: error: the input is not UTF-8 text"),
        ("module {}".encode("utf-16-le"), b"in.mlir:1:2: error: the input is not UTF-8 text"),
    ],
)
def test_what_is_not_a_whole_text(tmp_path, content, message):
    (tmp_path / "in.mlir").write_bytes(content)
    done = pyopt(tmp_path / "in.mlir")
    assert (done.returncode, done.stdout) == (1, b"")
    assert message in done.stderr


@pytest.mark.parametrize(("name", "cause"), [(".", "it is a folder"), ("gone.mlir", "No such file or directory")])
def test_what_is_not_a_file(tmp_path, name, cause):
    done = pyopt(name, cwd=tmp_path)
    assert (done.returncode, done.stderr.decode()) == (1, f"pyopt: error: cannot read '{name}': {cause}\n")


def test_file_past_the_size_limit(tmp_path):
    with (tmp_path / "huge.mlir").open("wb") as sparse:
        sparse.truncate(MAX_INPUT_BYTES + 1)
    assert b"larger than the limit of 1 GiB" in pyopt(tmp_path / "huge.mlir").stderr


def test_endless_stream_is_refused_within_2_gb():
    cap_memory = limiting("RLIMIT_AS", 2 << 30)
    with open("/dev/zero", "rb") as zeros:
        done = subprocess.run(COMMAND, stdin=zeros, capture_output=True, env=environment(), preexec_fn=cap_memory)
    assert b"larger than the limit of 1 GiB" in done.stderr
