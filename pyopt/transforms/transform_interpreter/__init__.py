"""--transform-interpreter: run a transform script on the rest of the file, which is called its payload.

    %matmuls = transform.structured.match ops{["linalg.matmul"]} in %root
    %tiles, %loop = transform.structured.tile_using_for %matmuls tile_sizes [32]

`script` finds the script and checks it before anything changes. `interpreter` then runs its ops one by one, each as a
`Step`. The modules in `ops` say what each op does, which for one that changes the payload is to call a scheduling
primitive. `handles` keeps the script's values true while the payload changes, and `host` is what the pipeline lends.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from pyopt.ir.attributes import IntegerAttr, StringAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import DiagnosticError, Note, counted
from pyopt.ir.limits import room_to_recurse
from pyopt.transforms.remarks import Remarks
from pyopt.transforms.transform_interpreter.handles import Item, post_order
from pyopt.transforms.transform_interpreter.host import Host
from pyopt.transforms.transform_interpreter.interpreter import Interpreter
from pyopt.transforms.transform_interpreter.script import Script
from pyopt.transforms.transform_interpreter.step import Silenceable

_TAG = "transform.target_tag"


class Options(NamedTuple):
    entry_point: str = "__transform_main"
    distinct_operands: bool = True
    debug_payload_root_tag: str = ""
    debug_bind_trailing_args: tuple[str, ...] = ()
    disable_expensive_checks: bool = False

    def fault(self) -> str | None:
        for binding in self.debug_bind_trailing_args:
            if binding.startswith("#") and not re.fullmatch(r"#-?\d{1,18}(;-?\d{1,18})*", binding, re.ASCII):
                return f"'{binding}' is not a list of integers such as #4 or #4;8"
        return None


def run(root: Operation, options: Options, remarks: Remarks, host: Host) -> bool:
    with room_to_recurse():
        script = Script(root, options.entry_point, host)
        payload = _tagged(root, options.debug_payload_root_tag) if options.debug_payload_root_tag else root
        arguments: list[list[Item]] = [[payload]]
        arguments += [_bound(binding, payload) for binding in options.debug_bind_trailing_args]
        if (wanted := len(script.entry.type.inputs)) != len(arguments):
            message = f"the entry point takes {counted(wanted, 'argument')}, but is given {len(arguments)}"
            remedy = "the first is the payload, and debug-bind-trailing-args gives the others"
            raise DiagnosticError(script.entry.location, f"{message}; {remedy}")
        interpreter = Interpreter(script, payload, remarks, host, options.distinct_operands)
        try:
            interpreter.run_block(script.entry.body.entry, arguments)
        except Silenceable as failure:
            raise failure.as_error() from None
    return interpreter.has_changed_payload


def _tagged(root: Operation, tag: str) -> Operation:
    found = [op for op in root.walk() if op.attributes.get(_TAG) is StringAttr(tag)]
    if len(found) != 1:
        notes = [Note(op.location, "this op has it") for op in found[:2]]
        raise DiagnosticError(root.location, f"one op must have {_TAG} = {StringAttr(tag)}, not {len(found)}", *notes)
    return found[0]


def _bound(binding: str, payload: Operation) -> list[Item]:
    """`#4;8` gives integers, `scf.for` the ops of that name, and `^scf.for` their results."""
    if binding.startswith("#"):
        return [IntegerAttr(int(number)) for number in binding[1:].split(";")]
    ops = [op for op in post_order(payload) if op.name == binding.removeprefix("^")]
    return [result for op in ops for result in op.results] if binding.startswith("^") else [*ops]
