"""--symbol-dce: erase the private symbols that nothing live refers to.

func.func private @unused() { ... }
func.func private @helper() { ... }       =>      func.func private @helper() { ... }
func.func @main() { call @helper() }              func.func @main() { call @helper() }
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from pyopt.ir.attributes import ArrayAttr, DenseArrayAttr, DictAttr, DistinctAttr, OpaqueAttr, StringAttr, SymbolRefAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.interning import Interned, name_or_quoted
from pyopt.ir.symbols import Symbols, symbol_name, visibility
from pyopt.ir.traits import Trait
from pyopt.transforms.remarks import Remarks

_SPELLED_REFERENCE = re.compile(r'@([\w$.]+|"(?:[^"\\]|\\.)*")')


class Options(NamedTuple):
    pass


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    if not root.has(Trait.SYMBOL_TABLE | Trait.OPAQUE):
        raise DiagnosticError(root.location, f"symbol-dce needs a symbol table, such as a module, not '{root.name}'")
    dead = dead_symbols(root)
    for op in dead:
        op.erase()
    return bool(dead)


def dead_symbols(root: Operation) -> list[Operation]:
    return _Liveness(root).dead_symbols()


class _Liveness:
    def __init__(self, root: Operation) -> None:
        self._symbols = Symbols()
        self._candidates: list[Operation] = []
        self._live: set[Operation] = set()
        self._by_spelling: dict[str, list[Operation]] = {}
        """For names in the attributes of other dialects. Their scope is unknown, so every symbol so named stays."""
        self._pending: list[Operation] = []
        self._open_table(root, is_hidden=root.parent is None)
        while self._pending:
            self._scan(self._pending.pop())

    def dead_symbols(self) -> list[Operation]:
        return [op for op in self._candidates if op not in self._live]

    def _open_table(self, table: Operation, is_hidden: bool) -> None:
        """A table is hidden if nothing outside the root can name its `nested` symbols."""
        for op in [op for region in table.regions for block in region.blocks for op in block]:
            name = symbol_name(op) if op.has(Trait.SYMBOL) else None
            discardable = ("private", "nested") if is_hidden else ("private",)
            if name is None or visibility(op) not in discardable:
                self._keep(op)
            else:
                self._candidates.append(op)
                self._by_spelling.setdefault(name_or_quoted(name), []).append(op)
            if op.has(Trait.SYMBOL_TABLE):
                self._open_table(op, is_hidden or name is None or visibility(op) == "private")

    def _keep(self, op: Operation) -> None:
        if op not in self._live:
            self._live.add(op)
            self._pending.append(op)

    def _scan(self, op: Operation) -> None:
        """Keep what a live op refers to. The members of a table answer for themselves."""
        for user in [op] if op.has(Trait.SYMBOL_TABLE) else op.walk():
            for mention in _mentions(user):
                if isinstance(mention, str):
                    for symbol in self._by_spelling.pop(mention, []):
                        self._keep(symbol)
                    continue
                for depth in range(len(mention.nested) + 1):
                    self._keep_named(user, SymbolRefAttr(mention.root, mention.nested[:depth]))

    def _keep_named(self, user: Operation, reference: SymbolRefAttr) -> None:
        # An op of another dialect may or may not be a table, so the search is repeated from outside it.
        found = self._symbols.lookup(user, reference)
        while found is not None:
            self._keep(found)
            scope = found.parent_op
            goes_on = scope is not None and scope.has(Trait.OPAQUE) and not reference.nested
            found = self._symbols.lookup(scope, reference) if scope and goes_on else None


def _mentions(op: Operation) -> Iterator[SymbolRefAttr | str]:
    """The references in its attributes, and the symbol names in the text of those that pyopt cannot look into."""
    pending: list[Interned | str] = [op.properties, op.attributes]
    while pending:
        match pending.pop():
            case SymbolRefAttr() as reference:
                yield reference
            case DictAttr() as dictionary:
                pending += dictionary.entries.values()
            case ArrayAttr(items):
                pending += items
            case DistinctAttr() as distinct:
                pending.append(distinct.referenced)
            case OpaqueAttr(pieces):
                pending += pieces
            case str(text):
                yield from _SPELLED_REFERENCE.findall(text)
            case StringAttr() | ElementsAttr() | DenseArrayAttr():
                pass
            case Interned() as other:
                yield from _names_in(other)


@functools.cache
def _names_in(item: Interned) -> list[str]:
    """For a type, or an attribute that a dialect defines. Either may have a symbol among its parameters."""
    return _SPELLED_REFERENCE.findall(str(item))
