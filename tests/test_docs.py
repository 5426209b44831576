"""The commands in README.md and docs/ work, and print what the pages show.

A page's commands run in order, in a folder with a copy of examples/.

- In a `console` block, `$ ` starts a command, and what follows is its output. `...` stands for any text within a line,
  or alone on a line for any lines. A command must succeed unless the next one is `echo $?`. In a block that shows
  no output at all, that is all that is checked.
- An `mlir` or `sh` block is saved as a file if the text before it says "this `name.mlir`".
- In any other block, a line that runs pyopt must succeed. Each .mlir file that it only names stands for an example.
- A block that runs benchmarks or tests is left out: those take long, and some need other files. So is one whose
  tools are not installed.
"""

import re
import shlex
import shutil
import subprocess
import sys
from ctypes.util import find_library

import pytest

from tests.support import native, upstream
from tests.support.command import COMMAND, ROOT, environment

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = ROOT / "examples" / "matmul-bias-relu.mlir"
TOOLS = f'pyopt() {{ {shlex.join(COMMAND)} "$@"; }}\nmlir-opt() {{ mlir-opt-22 "$@"; }}\nset -o pipefail\n'
TOOLS += f'python() {{ {shlex.quote(sys.executable)} "$@"; }}\n'

BLOCK = re.compile(r"^```(?P<language>\w*)\n(?P<fenced>(?s:.*?))^```$|(?<=\n\n)(?P<indented>(?:    .*\n)+)", re.M)
FILE_NAME = re.compile(r"[Tt]his\s+`([\w-]+\.(?:mlir|sh))`[^`]*\Z")
LEFT_OUT = re.compile(r"benchmarks/|^\$ .*\b(?:pytest|lit|tests\.random)\b", re.M)
NEEDS = {"$ mlir-opt ": upstream.INSTALLED, "/build.sh ": native.INSTALLED, " --threads": bool(find_library("omp"))}
TRANSCRIPT = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
RUNS_PYOPT = re.compile(r"(?:^ *|\.venv/bin/)((?:mlir-opt .*\| )?pyopt (?:.*\\\n)*.*)", re.M)


def run(command, folder, last_status=0):
    script = f"{TOOLS}(exit {last_status})\n{command}"
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(["bash", "-c", script], cwd=folder, env=environment(), text=True, timeout=120, **streams)


def matches(shown, printed):
    def pattern(line):
        return r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r" *\n"

    return re.fullmatch("".join(map(pattern, shown.splitlines())) + r"\n*", printed) is not None


def check_transcripts(block, folder):
    status, transcripts = 0, TRANSCRIPT.findall(block)
    shows_output = any(shown for _, shown in transcripts)
    for command, shown in transcripts:
        assert status == 0 or command == "echo $?", f"the command before this one failed: {command}"
        finished = run(command, folder, status)
        assert not shows_output or matches(shown, finished.stdout), f"$ {command}\n{finished.stdout}"
        status = finished.returncode
    assert status == 0, f"the last command failed:\n{block}"


def check_commands(block, folder):
    for command in RUNS_PYOPT.findall(block):
        if "mlir-opt " in command and not upstream.INSTALLED:
            continue
        for name in re.findall(r"(?<![\w/.-])[\w-]+\.mlir", command):
            if not (folder / name).exists():
                shutil.copy(EXAMPLE, folder / name)
        finished = run(command, folder)
        assert finished.returncode == 0, f"$ {command}\n{finished.stdout}"


def shows_commands(page):
    blocks = [block["fenced"] or block["indented"] or "" for block in BLOCK.finditer(page.read_text("utf-8"))]
    return any(TRANSCRIPT.search(block) or RUNS_PYOPT.search(block) for block in blocks)


@pytest.mark.parametrize("page", list(filter(shows_commands, PAGES)), ids=lambda page: page.name)
def test_the_commands_of_a_page(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    text = page.read_text("utf-8")
    for block in BLOCK.finditer(text):
        name = FILE_NAME.search(text, 0, block.start()) if block["language"] in ("mlir", "sh") else None
        if LEFT_OUT.search(block[0]) or not all(is_there for word, is_there in NEEDS.items() if word in block[0]):
            continue
        if name:
            (tmp_path / name[1]).write_text(block["fenced"], "utf-8")
        elif block["language"] == "console":
            check_transcripts(block["fenced"], tmp_path)
        elif block["language"] in (None, "", "sh"):
            check_commands(block["fenced"] or block["indented"], tmp_path)


def test_the_pages_that_users_start_from_are_among_them():
    assert shows_commands(ROOT / "README.md")
    assert shows_commands(ROOT / "docs" / "tutorial.md")


def test_output_that_differs_is_noticed():
    assert matches("a ... c\n...\nz\n", "a b c\nx\ny\nz\n")
    assert not matches("a ... c\nz\n", "a b\nc\nz\n")
    assert not matches("a\n", "a\nb\n")
