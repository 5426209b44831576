"""`python -m pyopt.syntax.grammar_report` lists the shift/reduce conflicts, which Lark settles by shifting."""

from __future__ import annotations

import importlib

from pyopt.ir.dialect import Registry
from pyopt.syntax.table import analyse


def shift_reduce_conflicts(registry: Registry, dialect: str | None = None) -> list[str]:
    """One line for each in a dialect's table, or the core one. A reduce/reduce conflict raises Lark's GrammarError."""
    analyser, literals, _ = analyse(registry, dialect)
    found = {
        f"on {literals.get(terminal.name, terminal.name)} in place of reducing {rule.origin.name}: "
        + " ".join([literals.get(symbol.name, symbol.name) for symbol in rule.expansion])
        for state in analyser.lr0_itemsets
        for terminal, rules in state.lookaheads.items()
        if terminal in state.transitions
        for rule in rules
    }
    return sorted(line.rstrip() for line in found)


if __name__ == "__main__":
    standard = importlib.import_module("pyopt.dialects").STANDARD
    for name in [None, *sorted(set(standard.names) - set(standard.core))]:
        for conflict in shift_reduce_conflicts(standard, name):
            print(f"{name or 'core'}: {conflict}")
