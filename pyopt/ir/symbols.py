"""Finding the op that a symbol such as `@f` names."""

from __future__ import annotations

from pyopt.ir.attributes import StringAttr, SymbolRefAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Invalid, did_you_mean
from pyopt.ir.traits import Trait


def _string(op: Operation, name: str) -> str | None:
    found = op.properties.get(name) or op.attributes.get(name)
    return found.value if isinstance(found, StringAttr) else None


def symbol_name(op: Operation) -> str | None:
    """The symbol that `op` defines. An op of another dialect may define one too."""
    return _string(op, "sym_name")


def visibility(op: Operation) -> str:
    return _string(op, "sym_visibility") or "public"


class Symbols:
    """Looks symbols up, reading each table once. It holds until a symbol is added, renamed or erased."""

    def __init__(self) -> None:
        self._tables: dict[Operation, dict[str, Operation]] = {}

    def table(self, op: Operation) -> dict[str, Operation]:
        """The symbols defined directly in `op`; the first, where a name is repeated."""
        if op not in self._tables:
            members = [member for region in op.regions for block in region.blocks for member in block]
            self._tables[op] = {name: member for member in reversed(members) if (name := symbol_name(member))}
        return self._tables[op]

    def lookup(self, user: Operation, reference: SymbolRefAttr) -> Operation | None:
        """Search the nearest symbol table. Unknown ops on the way may be tables, so each is tried."""
        for scope in user.ancestors():
            if scope.has(Trait.SYMBOL_TABLE | Trait.OPAQUE):
                found = self.table(scope).get(reference.root)
                for name in reference.nested:
                    found = found and self.table(found).get(name)
                if found is not None or scope.has(Trait.SYMBOL_TABLE):
                    return found
        return None

    def require(self, user: Operation, reference: SymbolRefAttr) -> Operation:
        """Like `lookup`, but raises Invalid where there is no such symbol."""
        found = self.lookup(user, reference)
        if found is None:
            scope = next((op for op in user.ancestors() if op.has(Trait.SYMBOL_TABLE)), user)
            hint = did_you_mean(str(reference), [f"@{name}" for name in self.table(scope)])
            raise Invalid(f"refers to {reference}, which is not defined{hint}")
        return found
