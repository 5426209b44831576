"""Start-up time is mostly imports, so a plain run must make none that it does not need."""

from tests.support.command import pyopt

NOT_NEEDED = (
    "rich",
    "numpy",
    "json",
    "difflib",
    "importlib.metadata",
    "pyopt.api",
    "pyopt.analysis",
    "pyopt.interpreter",
)


def test_a_plain_run_imports_little():
    text = b"func.func @f() { return }"
    pyopt(stdin=text)  # The first run may have to build the grammar's table.
    report = pyopt(stdin=text, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.decode()
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "pyopt.syntax.parser" in imported
    assert imported.isdisjoint(NOT_NEEDED), imported.intersection(NOT_NEEDED)
    assert {name for name in imported if name.startswith("pyopt.transforms.")} == {"pyopt.transforms.remarks"}
