"""The grammar's conflicts are the known ones, and a bad table cache costs only time."""

import os
import subprocess

import pytest

from pyopt.dialects import STANDARD
from pyopt.ir.dialect import Registry
from pyopt.syntax import table_cache
from pyopt.syntax.grammar_report import shift_reduce_conflicts
from pyopt.syntax.table import Table
from tests.support.command import COMMAND, environment, needs_posix

KNOWN_CONFLICTS = {None: ["on DICTIONARY in place of reducing attr_dict:"]}


@pytest.mark.parametrize("dialect", [None, *sorted(set(STANDARD.names) - set(STANDARD.core))])
def test_shift_reduce_conflicts_are_the_known_ones(dialect):
    """Lark settles each by shifting, without a word. A new one needs a look before it is added here."""
    assert shift_reduce_conflicts(STANDARD, dialect) == KNOWN_CONFLICTS.get(dialect, [])


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """Loads a stand-in table through the cache, and says whether it had to be built."""
    table, builds = Table([b"row"], [], {}, {}, {}), []
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(table_cache, "build_table", lambda *_: builds.append(1) or table)

    def was_built():
        builds.clear()
        assert table_cache.load_table(Registry({})) == table
        return bool(builds)

    assert was_built()
    assert not was_built()
    [was_built.file] = (tmp_path / "pyopt").iterdir()
    return was_built


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-1], lambda data: data.replace(b"row", b"cow")]
)
def test_a_corrupt_cache_is_rebuilt(cache, damage):
    cache.file.write_bytes(damage(cache.file.read_bytes()))
    assert cache()
    assert not cache()


def test_a_stale_cache_is_replaced(cache, monkeypatch):
    monkeypatch.setattr(table_cache, "_source_stamps", lambda: [("core.lark", 1, 1)])
    assert cache()
    assert not cache()
    assert list(cache.file.parent.iterdir()) == [cache.file]


def test_a_cache_that_cannot_be_written_is_done_without(cache, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache.file / "below-a-file"))
    assert cache()
    assert cache()


def test_a_relative_cache_home_is_ignored(monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", "here")
    assert table_cache.cache_folder() == os.path.join(os.path.expanduser("~/.cache"), "pyopt")


@needs_posix
@pytest.mark.parametrize("opened", ["file", "folder"])
def test_a_cache_that_others_can_write_is_not_read(cache, opened):
    (cache.file if opened == "file" else cache.file.parent).chmod(0o777)
    assert cache()


@needs_posix
def test_another_users_cache_is_not_read(cache, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: cache.file.stat().st_uid + 1)
    assert cache()


def test_sixteen_first_runs_at_once_all_succeed(tmp_path):
    (tmp_path / "in.mlir").write_text("func.func private @f()")
    env = environment(XDG_CACHE_HOME=str(tmp_path))
    runs = [subprocess.Popen([*COMMAND, tmp_path / "in.mlir"], stdout=subprocess.PIPE, env=env) for _ in range(16)]
    assert {(run.communicate()[0], run.returncode) for run in runs} == {
        (b"module {\n  func.func private @f()\n}\n\n", 0)
    }
    assert len(list((tmp_path / "pyopt").iterdir())) == 1
