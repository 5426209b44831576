"""Runs the blocks of a script."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.diagnostics import DiagnosticError, Note
from pyopt.transforms.remarks import Remarks
from pyopt.transforms.transform_interpreter.context import ScriptContext
from pyopt.transforms.transform_interpreter.handles import Handles, Item, described, fits
from pyopt.transforms.transform_interpreter.host import Host
from pyopt.transforms.transform_interpreter.script import Script
from pyopt.transforms.transform_interpreter.step import Results, Silenceable, Step
from pyopt.transforms.transform_interpreter.table import HANDLERS


class Interpreter:
    def __init__(
        self, script: Script, payload: Operation, remarks: Remarks, host: Host, takes_operands_as_distinct: bool
    ) -> None:
        self.script = script
        self.payload = payload
        self.host = host
        self.takes_operands_as_distinct = takes_operands_as_distinct
        self.handles = Handles(payload)
        self.context = ScriptContext(remarks, self.handles)
        self.has_changed_payload = False

    def run_block(self, block: Block, arguments: Results, *, suppress: bool = False) -> Results:
        """Gives what the block yields. With `suppress` it goes on after a silenceable failure."""
        self._bind(block.arguments, arguments)
        for op in list(block)[:-1]:
            try:
                self._run_op(op)
            except Silenceable:
                if not suppress:
                    raise
        return [self.handles.read(handle, block.terminator) for handle in block.terminator.operands]

    def _run_op(self, op: Operation) -> None:
        handler = HANDLERS[op.name]
        step = Step(self, op, handler.action)
        consumed = [handle for name in handler.consumes for handle in op.operand_group(name)]
        if not handler.allows_repeats:
            _require_no_repeats(step, consumed)
        for handle in consumed:
            self.handles.consume(handle, op)
        failure = None
        try:
            results = handler.run(step)
        except Silenceable as raised:
            failure, results = raised, raised.results or [[] for _ in op.results]
            failure.results = ()  # They are not those of the op around this one.
        self._bind(op.results, results)
        if handler.action:
            self.has_changed_payload = True
            self.host.step_done(op, assumed_distinct_arguments=step.has_trusted_arguments)
        if failure is not None:
            raise failure

    def _bind(self, handles: Sequence[Value], contents: Results) -> None:
        for handle, items in zip(handles, contents, strict=True):
            for item in items:
                if not fits(item, handle.type):
                    notes = [] if isinstance(item, Attribute) else [Note(item.location, "this is what it would hold")]
                    message = f"{handle.name or 'a handle'} is a {handle.type}, so it cannot hold {described(item)}"
                    raise DiagnosticError(handle.location, message, *notes)
            self.handles.bind(handle, items)


def _require_no_repeats(step: Step, consumed: Sequence[Value]) -> None:
    seen: set[Item] = set()
    for item in [item for handle in consumed for item in step.held_by(handle)]:
        if item in seen and isinstance(item, Operation):
            remedy = "use `transform.merge_handles deduplicate` first"
            raise step.error(f"would consume one op twice; {remedy}", Note(item.location, "this op is repeated"))
        seen.add(item)
