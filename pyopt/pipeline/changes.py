"""What each pass changed, as a unified diff for each function.

The usual numbering would make every line after a new op differ. Here a value keeps one name from the input to the
end of the pipeline, and attributes are spelled in place of their numbered aliases.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from pyopt.dialects.builtin.ops import MODULE
from pyopt.ir.core import Operation, Value
from pyopt.ir.interning import name_or_quoted
from pyopt.ir.symbols import symbol_name
from pyopt.ir.traits import Trait
from pyopt.pipeline.line_diff import unified_diff
from pyopt.pipeline.manager import Instrument, ManagingPass
from pyopt.pipeline.passes import Step
from pyopt.syntax.naming import Names
from pyopt.syntax.printer import Printer, PrintOptions

_LARGEST_CONSTANT_SHOWN = 100


class Changes(Instrument):
    reads_ir = True

    def __init__(self, root: Operation, generic: bool, show: Callable[[Step, list[str]], None]) -> None:
        """`show` gets each step with the lines of its diff, which are none if it changed nothing."""
        self._root = root
        self._options = PrintOptions(generic=generic, local_scope=True, elide_elements_above=_LARGEST_CONSTANT_SHOWN)
        self._show = show
        self._names: dict[Value, str] = {}
        self._taken: defaultdict[Operation, Counter[str]] = defaultdict(Counter)
        self._texts = self._print_parts()

    def after(self, step: Step, ops: Sequence[Operation], changed: bool) -> None:
        if isinstance(step.definition, ManagingPass) and changed:
            return  # Each op of its script has been shown.
        before = self._texts
        after = self._texts = self._print_parts() if changed else before
        lines: list[str] = []
        for part in before | after:
            old, new, title = before.get(part, []), after.get(part, []), _title(part)
            if old != new:
                lines += unified_diff(old, new, f"{title} before {step.name}", f"{title} after {step.name}")
        self._show(step, lines)

    def _print_parts(self) -> dict[Operation, list[str]]:
        """The lines of each function. A module's are those of the ops in it that are not parts of their own."""
        names = Names(self._root, self._options)
        printer = Printer(self._options, names)
        members = list(_members(self._root))
        for part, member in members:
            self._give_lasting_names(member, names, self._taken[part])
        texts: dict[Operation, list[str]] = {}
        for part, member in members:
            texts.setdefault(part, []).extend(printer.top_level(member).split("\n"))
        return texts

    def _give_lasting_names(self, member: Operation, names: Names, taken: Counter[str]) -> None:
        for op in member.walk():
            arguments = [value for region in op.regions for block in region.blocks for value in block.arguments]
            for value in (*op.results, *arguments):
                if value not in self._names:
                    self._names[value] = _fresh_name(value.name or _stem(names.values[value]), taken)
                names.values[value] = self._names[value]
            if len(op.results) > 1:
                names.result_lists[op] = ", ".join(self._names[value] for value in op.results)


def _members(op: Operation) -> Iterator[tuple[Operation, Operation]]:
    """The outermost ops that are not modules, each after the part that it is shown in."""
    pending = [op]
    while pending:
        op = pending.pop()
        if op.definition is MODULE:
            pending += reversed(op.regions[0].entry)
        else:
            yield op if op.has(Trait.ISOLATED) else op.parent_op or op, op


def _stem(printed_name: str) -> str:
    """A name for a value that a pass made: the printer's hint, such as `%cst`, without its number."""
    return "%new" if printed_name[1].isdigit() else re.sub(r"_[0-9]+$", "", printed_name)


def _fresh_name(wanted: str, taken: Counter[str]) -> str:
    name = stem = wanted.replace("#", ".")
    while taken[name]:
        name = f"{stem}_{taken[stem]}"
        taken[stem] += 1
    taken[name] = 1
    return name


def _title(part: Operation) -> str:
    symbol = symbol_name(part)
    return part.name if symbol is None else f"@{name_or_quoted(symbol)}"
