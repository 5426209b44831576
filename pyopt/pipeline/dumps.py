"""The `--mlir-print-ir-*` flags: the IR before and after chosen passes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from pyopt.ir.core import Operation
from pyopt.ir.interning import name_or_quoted
from pyopt.ir.symbols import symbol_name
from pyopt.pipeline.manager import Instrument
from pyopt.pipeline.passes import Step
from pyopt.syntax.printer import PrintOptions, print_text

# mlir-opt's headers give a pass's class name too. Those that do not follow from the flag are here.
_TITLES = {"cse": "CSE", "canonicalize": "Canonicalizer", "symbol-dce": "SymbolDCE"}


class Dumps(Instrument):
    follows_each_op = True

    def __init__(
        self,
        write: Callable[[str], None],
        options: PrintOptions,
        *,
        before: Collection[str],
        after: Collection[str],
        only_changes: bool,
        only_failures: bool,
        module_scope: bool,
    ) -> None:
        """`before` and `after` hold names of passes."""
        self.write = write
        self.options = options
        self.shown_before = before
        self.shown_after = after
        self.only_changes = only_changes
        self.only_failures = only_failures
        self.module_scope = module_scope

    def before(self, step: Step, ops: Sequence[Operation]) -> None:
        if step.name in self.shown_before:
            self._dump("Before", step, ops, self.options)

    def after_script_op(self, step: Step, root: Operation) -> None:
        """A script counts as one pass."""

    def after(self, step: Step, ops: Sequence[Operation], changed: bool) -> None:
        if step.name in self.shown_after and not self.only_failures and (changed or not self.only_changes):
            self._dump("After", step, ops, self.options)

    def failed(self, step: Step, ops: Sequence[Operation]) -> None:
        if self.only_failures or step.name in self.shown_after:
            try:
                # Custom form relies on what the verifier checks.
                self._dump("After", step, ops, self.options._replace(generic=True), " Failed")
            except KeyError:
                self.write("// The IR cannot be printed: it uses a value or a block that is no longer in it.\n")

    def _dump(self, when: str, step: Step, ops: Sequence[Operation], options: PrintOptions, outcome: str = "") -> None:
        title = _TITLES.get(step.name) or step.name.title().replace("-", "")
        for op in ops:
            shown, subject = op, ""
            if self.module_scope:
                symbol = symbol_name(op)
                shown = [op, *op.ancestors()][-1]
                subject = f" ('{op.name}' operation{f': @{name_or_quoted(symbol)}' if symbol else ''})"
            is_local = options.local_scope or shown.parent is not None
            text = print_text(shown, options._replace(local_scope=is_local))
            header = f"// -----// IR Dump {when} {title}{outcome} ({step.name}){subject} //----- //"
            self.write(f"{header}\n{text}\n" if is_local else f"{header}\n{text}\n\n")
