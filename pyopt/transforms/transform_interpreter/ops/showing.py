"""The ops that show or mark what a handle holds."""

from __future__ import annotations

from pyopt.dialects.transform.properties import is_set, string_of
from pyopt.ir.attributes import UNIT, Attribute
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import Diagnostic, DiagnosticError, Note
from pyopt.ir.locations import Location
from pyopt.ir.verifier import verify
from pyopt.transforms.transform_interpreter.step import Results, Step
from pyopt.transforms.transform_interpreter.table import runs


def _remark(step: Step, location: Location, message: str, *notes: Note) -> None:
    step.context.remarks.warnings.append(Diagnostic("remark", location, message, notes))


@runs("debug.emit_remark_at")
def _emit_remark_at(step: Step) -> Results:
    message = string_of(step.op, "message") or ""
    for op in step.ops():
        _remark(step, op.location, message)
    for value in step.values():
        _remark(step, value.location, message, Note(value.location, f"the handle holds {_place_of(value)}"))
    return []


def _place_of(value: Value) -> str:
    return f"result {value.index} of this op" if value.op else f"argument {value.index} of this block"


@runs("debug.emit_param_as_remark")
def _emit_param_as_remark(step: Step) -> Results:
    words = [string_of(step.op, "message"), ", ".join(map(str, step.parameters("target")))]
    for op in step.ops("anchor") if step.op.operand_group("anchor") else [step.op]:
        _remark(step, op.location, " ".join(filter(None, words)))
    return []


@runs("print")
def _print(step: Step) -> Results:
    interpreter, is_given = step.interpreter, bool(step.op.operands)
    title = " ".join(filter(None, [string_of(step.op, "name"), None if is_given else "top-level"]))
    ops = step.ops() if is_given else [interpreter.payload]
    interpreter.host.print(title, ops, skip_regions=is_set(step.op, "skip_regions"))
    return []


@runs("annotate", "annotated")
def _annotate(step: Step) -> Results:
    name, handle = string_of(step.op, "name") or "", step.op.optional_operand("param")

    def annotate(op: Operation) -> Results:
        value = UNIT if handle is None else step.item_for(op, handle)
        assert isinstance(value, Attribute)
        if name in op.definition.properties or not name:
            raise step.failure(f"cannot set '{name}', which is part of what '{op.name}' means", step.note(op))
        before = op.attributes
        op.set_attribute(name, value)
        try:
            verify(op)
        except DiagnosticError as error:
            op.attributes = before
            raise step.failure(
                f"would leave an op that is not valid: {error.diagnostic.message}", step.note(op)
            ) from None
        step.record(op)
        return []

    return step.each(annotate)
