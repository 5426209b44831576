"""A dialect outside the core is neither imported nor given a parser table until a file needs that."""

import pytest

import pyopt
from pyopt.dialects import STANDARD
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.dialect import Registry
from pyopt.ir.limits import MAX_NESTING
from pyopt.ir.locations import Source
from pyopt.syntax import rows
from pyopt.syntax.parser import parse


@pytest.mark.parametrize(
    ("text", "imported", "tables"),
    [
        ("// tosa.add\nfunc.func private @f() attributes {llvm.emit_c_interface}", set(), [None]),
        ('"gpu.barrier"() {a = #gpu.block<x>} : () -> ()', {"gpu"}, [None]),
        (
            "gpu.module @m { gpu.func @f() { %p = llvm.mlir.zero : i8  gpu.return } }",
            {"gpu", "llvm"},
            [None, "gpu", "llvm"],
        ),
    ],
)
def test_only_what_a_file_uses_is_loaded(monkeypatch, text, imported, tables):
    registry, loaded, load_table = Registry(STANDARD.modules, STANDARD.core), [], rows.load_table
    monkeypatch.setattr(
        rows, "load_table", lambda _, dialect=None: loaded.append(dialect) or load_table(STANDARD, dialect)
    )
    parse(Source("in.mlir", text), registry)
    assert registry._loaded.keys() & set(registry.on_demand) == imported
    assert loaded == tables


def test_a_plugin_may_stand_in_for_such_a_dialect():
    """These names were free before pyopt defined them."""
    mine = pyopt.Dialect("tosa")
    mine.op("add", " nothing")
    assert "tosa.add nothing" in str(pyopt.parse("tosa.add nothing", dialects=[mine]))


def test_the_nesting_of_a_dialects_type_is_limited():
    depth = 50 * MAX_NESTING
    with pytest.raises(DiagnosticError, match="deep at most"):
        pyopt.parse(f"llvm.mlir.undef : !llvm.{'array<1 x ' * depth}i8{'>' * depth}")
