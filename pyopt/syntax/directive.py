"""Directive: one piece of an op's custom syntax, which knows both how to read and how to write itself.

A dialect adds its irregular syntax as a subclass, with a rule in grammar/<dialect>.lark:

    class IterArgs(Directive):
        rule = "scf_iter_args"
        def read(self, draft, parsed): ...
        def write(self, op, printer): ...

    DIALECT.directives["iter_args"] = IterArgs      # formats can now say @iter_args(inits)

`parsed` is the value of the rule. grammar/README.md says what values rules and terminals have.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pyopt.ir.definition import OpDef
from pyopt.syntax.draft import Draft

if TYPE_CHECKING:
    from pyopt.syntax.printer import Printer


class Directive:
    rule: str
    """The one grammar symbol that matches it: a rule's name, a terminal's, or a quoted literal."""
    holds_region = False
    """Whether its rule contains `region`. All that precedes the first such piece is read before that region is."""

    def __init__(self, definition: OpDef, *names: str) -> None:
        """`names` are the arguments in the format: `@mixed(sizes, static_sizes)`."""
        self.definition = definition
        self.names = names

    def spelled_properties(self) -> Sequence[str]:
        """What it spells, which `@attrs` must then leave out."""
        return [name for name in self.names if name in self.definition.properties]

    def read(self, draft: Draft, parsed: Any) -> None:
        """Fill in the draft, or raise Invalid."""
        raise NotImplementedError

    def write(self, op: Any, printer: Printer) -> str:
        """Its text for a valid op.

        For an op without regions the text is memoised, so it may depend only on the op's types, properties and
        attributes, and on the names of its operands as `printer.value` gives them.
        """
        raise NotImplementedError

    def is_present(self, op: Any) -> bool:
        """Whether an optional group that starts with this piece is printed."""
        return True
