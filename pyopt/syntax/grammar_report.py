"""`python -m pyopt.syntax.grammar_report` lists the shift/reduce conflicts, which Lark settles by shifting."""

from __future__ import annotations

import importlib

from pyopt.ir.dialect import Registry
from pyopt.syntax.table import analyse


def shift_reduce_conflicts(registry: Registry) -> list[str]:
    """One line for each. A reduce/reduce conflict raises Lark's GrammarError."""
    analyser, literals, _ = analyse(registry)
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
    for conflict in shift_reduce_conflicts(importlib.import_module("pyopt.dialects").STANDARD):
        print(conflict)
