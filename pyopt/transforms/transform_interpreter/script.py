"""Finds the named sequences of a script, and checks all that its entry point can reach before any of it runs."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.func.views import FunctionLike
from pyopt.dialects.transform.ops import NAMED_SEQUENCE
from pyopt.dialects.transform.properties import items_of, string_of
from pyopt.ir.attributes import Attribute, SymbolRefAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import DiagnosticError, Note, did_you_mean
from pyopt.ir.symbols import Symbols, visibility
from pyopt.ir.traits import Trait
from pyopt.transforms.transform_interpreter.host import Host
from pyopt.transforms.transform_interpreter.ops import tidying
from pyopt.transforms.transform_interpreter.table import HANDLERS


class Script:
    def __init__(self, root: Operation, entry_point: str, host: Host) -> None:
        """Raises DiagnosticError if there is no such entry point, or if it could reach an op that cannot be run."""
        self._host = host
        self._symbols = Symbols()
        self._preloaded = [found for library in host.libraries for found in _definitions(library)]
        self._changers: dict[Operation, Operation | None] = {}
        """For each sequence that was checked, an op that it reaches and that changes the payload."""
        self._being_checked: list[Operation] = []
        known = [*_definitions(root), *self._preloaded]
        entry = next((sequence for sequence in known if sequence.symbol == entry_point), None)
        if entry is None:
            hint = did_you_mean(f"@{entry_point}", [f"@{sequence.symbol}" for sequence in known])
            hint = hint or "; name another with entry-point=, or load one with --transform-preload-library"
            raise DiagnosticError(root.location, f"there is no transform.named_sequence @{entry_point}{hint}")
        self.entry = entry
        self._check(entry)

    def callee(self, user: Operation, reference: Attribute) -> FunctionLike:
        """The sequence that a symbol names, or, if that is only declared, its definition in a library."""
        assert isinstance(reference, SymbolRefAttr)
        declared = self._symbols.require(user, reference)
        assert isinstance(declared, FunctionLike)
        if declared.body.blocks:
            return declared
        found = [each for each in self._preloaded if each.symbol == declared.symbol and visibility(each) == "public"]
        here = Note(declared.location, "it is declared here")
        if len(found) != 1:
            fault = "several libraries define" if found else "has no body; load one with --transform-preload-library"
            notes = [Note(each.location, "it is defined here") for each in found]
            raise DiagnosticError(user.location, f"'{user.name}' refers to {reference}, which {fault}", here, *notes)
        if found[0].type is not declared.type:
            message = f"{reference} is defined as {found[0].type}, but declared as {declared.type}"
            raise DiagnosticError(found[0].location, message, here)
        return found[0]

    def _check(self, sequence: FunctionLike) -> Operation | None:
        if sequence not in self._changers:
            self._being_checked.append(sequence)
            self._changers[sequence] = self._check_ops_in(sequence)
            self._being_checked.pop()
        return self._changers[sequence]

    def _check_ops_in(self, owner: Operation) -> Operation | None:
        changers = [self._check_op(op) for op in owner.regions[0].entry if not op.has(Trait.TERMINATOR)]
        return next(filter(None, changers), None)

    def _check_op(self, op: Operation) -> Operation | None:
        if op.name not in HANDLERS or op.has(Trait.OPAQUE):
            raise _unsupported(op)
        if op.name == "transform.apply_patterns":
            for patterns in [each for block in op.regions[0].blocks for each in block]:
                if patterns.name not in tidying.PATTERN_SETS:
                    raise _unsupported(patterns)
        elif op.name == "transform.apply_registered_pass":
            options = None if op.operand_group("parameters") else tidying.pass_options(op, [])
            self._host.check_pass(op, string_of(op, "pass_name") or "", options)
        elif op.regions:
            return self._check_ops_in(op)
        for matcher in _references(op, "matcher", "matchers"):
            if changer := self._check_call(op, matcher):
                note = Note(op.location, f"{matcher} is used as a matcher here")
                raise DiagnosticError(changer.location, f"a matcher may only look, but '{changer.name}' edits", note)
        changers = [self._check_call(op, reference) for reference in _references(op, "target", "actions")]
        return op if HANDLERS[op.name].action else next(filter(None, changers), None)

    def _check_call(self, op: Operation, reference: Attribute) -> Operation | None:
        callee = self.callee(op, reference)
        if callee in self._being_checked:
            raise DiagnosticError(op.location, f"'{op.name}' makes {reference} call itself, which would never end")
        return self._check(callee)


def _definitions(root: Operation) -> list[FunctionLike]:
    sequences = [op for op in root.walk() if op.definition is NAMED_SEQUENCE and isinstance(op, FunctionLike)]
    return [sequence for sequence in sequences if sequence.body.blocks]


def _references(op: Operation, single: str, listed: str) -> Sequence[Attribute]:
    return [op.properties[single]] if single in op.properties else items_of(op, listed)


def _unsupported(op: Operation) -> DiagnosticError:
    remedy = "docs/transform.md lists the ops that it runs, and mlir-opt can run this part of the script"
    return DiagnosticError(op.location, f"pyopt cannot run '{op.name}', so it has changed nothing; {remedy}")
