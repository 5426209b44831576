"""An output file is only ever replaced by a complete one, and the process ends as other tools do."""

import os
import signal
import subprocess

import pytest

from tests.support.command import COMMAND, environment, limiting, needs_posix, pyopt

EMPTY_MODULE = b"module {\n}\n\n"
LARGE = b'module attributes {x.y = "' + b"a" * 300_000 + b'"} {}'


@pytest.fixture
def out(tmp_path):
    """An output file that exists already, and beside which nothing may be left."""
    path = tmp_path / "out" / "out.mlir"
    path.parent.mkdir()
    path.write_bytes(b"// old")
    yield path
    assert os.listdir(path.parent) == [path.name]


def plugin(folder, text):
    path = folder / "plugin.py"
    path.write_text(f"import os, signal, pyopt\n{text}\nPASSES = [pyopt.Pass('mine', '', run)]")
    return f"--load-pass-plugin={path}"


def test_one_bad_part_leaves_the_file(out):
    done = pyopt("--split-input-file", "-o", out, stdin=b"module {}\n// -----\nnonsense")
    assert (done.returncode, out.read_bytes()) == (1, b"// old")


@needs_posix
def test_output_may_be_the_input_and_keeps_its_permissions(out):
    out.chmod(0o640)
    assert pyopt(out, "-o", out).returncode == 0
    assert (out.read_bytes(), out.stat().st_mode & 0o777) == (EMPTY_MODULE, 0o640)


def test_a_write_that_fails_half_way_leaves_the_file(out):
    fill_the_disk = limiting("RLIMIT_FSIZE", 100_000)
    done = pyopt("-o", out, stdin=LARGE, preexec_fn=fill_the_disk, env={"PYTHONDONTWRITEBYTECODE": "1"})
    assert (done.returncode, out.read_bytes()) == (1, b"// old")
    assert done.stderr.startswith(b"pyopt: error: cannot write ")


@pytest.mark.parametrize(
    "interruption",
    [
        "def run(*_): signal.raise_signal(signal.SIGINT)",
        "def run(*_): os.replace = lambda *_: signal.raise_signal(signal.SIGINT)",
    ],
    ids=["in a pass", "with the output written but not in place"],
)
@needs_posix
def test_ctrl_c_is_quiet_and_leaves_the_file(tmp_path, out, interruption):
    def listen_for_ctrl_c():  # A job in the background inherits it as ignored.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    done = pyopt(plugin(tmp_path, interruption), "--mine", "-o", out, preexec_fn=listen_for_ctrl_c)
    assert (done.returncode, done.stderr, out.read_bytes()) == (-signal.SIGINT, b"", b"// old")


@needs_posix
def test_symlink_is_written_through(tmp_path, out):
    link = tmp_path / "link.mlir"
    link.symlink_to(out)
    pyopt("-o", link)
    assert link.is_symlink() and out.read_bytes() == EMPTY_MODULE


@needs_posix
def test_fifo_is_written_into(tmp_path):
    os.mkfifo(tmp_path / "fifo")
    with open(os.open(tmp_path / "fifo", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        pyopt("-o", tmp_path / "fifo")
        assert reader.read() == EMPTY_MODULE
    assert (tmp_path / "fifo").is_fifo()


@needs_posix
def test_dev_stdout_adds_to_the_stream_that_is_open(out):
    with out.open("ab") as stream:
        pyopt("-o", "/dev/stdout", stdout=stream)
    assert out.read_bytes() == b"// old" + EMPTY_MODULE


def test_missing_folder(tmp_path):
    done = pyopt("-o", "gone/out.mlir", cwd=tmp_path)
    assert done.stderr == b"pyopt: error: cannot write 'gone/out.mlir': No such file or directory\n"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_failed_write_to_standard_output_is_an_error():
    with open("/dev/full", "wb") as full:
        done = pyopt(stdout=full)
    assert (done.returncode, done.stderr) == (
        1,
        b"pyopt: error: cannot write to standard output: No space left on device\n",
    )


@needs_posix
def test_closed_pipe_is_quiet(tmp_path):
    (tmp_path / "in.mlir").write_bytes(LARGE)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, tmp_path / "in.mlir"], env=environment(), **pipes) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", -signal.SIGPIPE)
