"""One LALR table as plain data, which Lark builds from the grammar and `table_cache` keeps between runs.

In a row, a literal is keyed by its own text, a named terminal by `$NAME`, and a rule by a space and its name.
"""

from __future__ import annotations

import marshal
import re
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from pyopt.ir.dialect import Registry
    from pyopt.syntax.grammar import DerivedRules

START_RULES = ["file", "type", "attribute", "dictionary", "trailing_location"]

JOINTS = {"$GENERIC_FORM": r"\$FORM_\d", " op": r" form_\d"}
"""Where tables are joined: a key that marks a row, and the keys that every such row of every table must then have."""

Child = int | str | None
"""One item of a rule's value: the symbol at that index, or at ~index if its list is spliced in; a literal; or None."""

Production = tuple[str, int, str | None, bool, tuple[Child, ...]]
"""Its rule's key, its length, its `-> action`, whether it is of a `?rule`, and its children."""


class Table(NamedTuple):
    rows: list[bytes]
    """For each state, a marshalled dict from key to the next state, or to ~index of the production to reduce by."""
    productions: list[Production]
    starts: dict[str, tuple[int, int]]
    """The first and the final state of each start rule, and of the format of each type and attribute, by name."""
    forms: dict[str, str]
    """For each op with a custom form, the terminal that selects its rule."""
    joints: dict[str, dict[str, int]]
    """For each key of JOINTS, what this table adds to the rows that have it."""


def analyse(registry: Registry, dialect: str | None = None) -> tuple[Any, dict[str, str], DerivedRules]:
    """Lark's analysis of the grammar of one dialect, or of the core ones; the text of each literal; and the formats."""
    from lark.common import ParserConf
    from lark.load_grammar import load_grammar
    from lark.parsers.lalr_analysis import LALR_Analyzer

    from pyopt.syntax.grammar import DerivedRules, written_rules

    derived = DerivedRules(
        [found for name in ([dialect] if dialect else registry.core) if (found := registry.dialect(name))]
    )
    written = written_rules(without=set(registry.modules) - {*registry.core, dialect})
    starts = list(dict.fromkeys([*(["file"] if dialect else START_RULES), *derived.starts.values()]))
    # Lark would name the keyword "symbol" SYMBOL, as if it were that terminal. It gives no name to "'symbol".
    text = re.sub(r'"([A-Za-z]\w*)"', r'''"'\1"''', f"{written}\n{derived.text}")
    grammar, _ = load_grammar(text, "<grammar>", [], False)  # type: ignore[no-untyped-call]
    literals, rules, _ = grammar.compile(starts, set())
    analyser = LALR_Analyzer(ParserConf(rules, {}, starts))
    analyser.compute_lalr()  # type: ignore[no-untyped-call]
    return analyser, {literal.name: literal.pattern.value.lstrip("'") for literal in literals}, derived


def build_table(registry: Registry, dialect: str | None = None) -> Table:
    analyser, literals, derived = analyse(registry, dialect)
    built = analyser.parse_table
    numbers: dict[Any, int] = {}

    def key(symbol: str) -> str:
        if symbol in literals:
            return literals[symbol]
        return f"${symbol.lstrip('$')}" if symbol.isupper() else f" {symbol}"

    def target(argument: Any) -> int:
        return argument if isinstance(argument, int) else ~numbers.setdefault(argument, len(numbers))

    rows = [
        {key(symbol): target(argument) for symbol, (_, argument) in built.states[state].items()}
        for state in range(len(built.states))
    ]
    starts = {**({} if dialect else {rule: rule for rule in START_RULES}), **derived.starts}
    return Table(
        [marshal.dumps(row) for row in rows],
        [_production(rule, literals) for rule in numbers],
        {name: (built.start_states[rule], built.end_states[rule]) for name, rule in starts.items()},
        {name: f"${terminal}" for name, terminal in derived.terminals.items()},
        {
            mark: {key: state for row in rows if mark in row for key, state in row.items() if re.match(shared, key)}
            for mark, shared in JOINTS.items()
        },
    )


def _production(rule: Any, literals: dict[str, str]) -> Production:
    """Works out once what grammar/README.md says under "The value of a rule"."""
    options, symbols = rule.options, iter(enumerate(rule.expansion))
    children: list[Child] = []
    for is_absent in options.empty_indices or [False] * len(rule.expansion):
        if is_absent:
            children.append(None)
            continue
        index, symbol = next(symbols)
        if symbol.name not in literals:
            children.append(~index if symbol.name.startswith("_") else index)
        elif options.keep_all_tokens:
            children.append(literals[symbol.name])
    action = None if rule.alias is None else str(rule.alias)
    return f" {rule.origin.name}", len(rule.expansion), action, bool(options.expand1), tuple(children)
