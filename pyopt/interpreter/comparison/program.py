"""A module as the comparison sees it: its public functions and globals, and the outcome of a call."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from pyopt.dialects.func.views import Function
from pyopt.dialects.memref.views import Global
from pyopt.interpreter.budget import MAX_STEPS
from pyopt.interpreter.comparison.calls import Call, make_arguments
from pyopt.interpreter.comparison.coverage import Coverage
from pyopt.interpreter.comparison.hints import Hints, hints_in, reachable_ops
from pyopt.interpreter.comparison.outcomes import Observation, Outcome, observe
from pyopt.interpreter.errors import Stop
from pyopt.interpreter.jitter import Jitter
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory import Buffer
from pyopt.interpreter.semantics.catalog import semantics_of
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.core import Operation
from pyopt.ir.symbols import symbol_name, visibility

_STEPS_PER_CALL = 50


class Program:
    """Functions and globals go by their path from the root, such as `@f` or `@inner::@f`."""

    def __init__(self, root: Operation, jitter: Jitter | None = None) -> None:
        self.root = root
        self.machine = Machine(semantics_of, jitter)
        self.functions: dict[str, Function] = {}
        """The public ones that have a body."""
        self.globals: dict[str, Global] = {}
        for op in _payload(root):
            if isinstance(op, Function) and op.body.blocks and visibility(op) == "public":
                self.functions[self._unique(self._path(op), self.functions)] = op
            elif isinstance(op, Global):
                self.globals[self._unique(self._path(op), self.globals)] = op
        self._global_names: dict[Operation, str] = {op: name for name, op in self.globals.items()}
        self._code: dict[str, tuple[Hints, Coverage]] = {}

    def _path(self, op: Operation) -> str:
        names = [
            name
            for around in [op, *op.ancestors()]
            if (around is op or around is not self.root) and (name := symbol_name(around))
        ]
        return str(SymbolRefAttr(names[-1], names[-2::-1]))

    @staticmethod
    def _unique(path: str, taken: Iterable[str]) -> str:
        """Modules without names may each define the same symbol."""
        name, number = path, 1
        while name in taken:
            number += 1
            name = f"{path} (number {number})"
        return name

    def hints(self, name: str) -> Hints:
        return self._read(name)[0]

    def coverage(self, name: str) -> Coverage:
        return self._read(name)[1]

    def _read(self, name: str) -> tuple[Hints, Coverage]:
        if name not in self._code:
            ops = reachable_ops(self.functions[name], self.machine.symbols)
            self._code[name] = hints_in(ops, self.machine.symbols), Coverage(ops)
        return self._code[name]

    def run(self, name: str, call: Call, steps: int = MAX_STEPS) -> Outcome:
        """The results, buffer arguments, printed values, and the globals that the call used. Raises Stop."""
        function, machine = self.functions[name], self.machine
        machine.start(steps)
        try:
            for earlier, earlier_call in call.after:
                machine.run(self.functions[earlier], make_arguments(earlier_call, self.functions[earlier], machine))
            machine.budget.spend(_STEPS_PER_CALL)
            arguments = make_arguments(call, function, machine)
            results = machine.run(function, arguments)
            outcome: Outcome = {}
            for number, (type_, value) in enumerate(zip(function.type.results, results, strict=True)):
                outcome[f"result {number}"] = observe(machine, type_, value, is_result=True)
            for number, (type_, value) in enumerate(zip(function.type.inputs, arguments, strict=True)):
                if isinstance(value, Buffer):
                    outcome[f"argument {number}"] = observe(machine, type_, value)
            for number, item in enumerate(machine.printed):
                outcome[f"printed item {number}"] = item if isinstance(item, str) else observe(machine, *item)
            for definition, buffer in machine.globals.items():
                outcome[global_label(self._global_names[definition])] = observe(machine, definition.type, buffer)
        except Stop as stop:
            stop.op = stop.op or function
            raise
        return outcome

    def initial_state(self, name: str) -> Observation:
        """What a global holds after a call that does not use it."""
        machine, definition = Machine(semantics_of), self.globals[name]
        try:
            return observe(machine, definition.type, machine.global_buffer(definition))
        except Stop as stop:
            stop.op = definition
            raise


def _payload(root: Operation) -> Iterator[Operation]:
    """The functions and globals of a module. Any inside a transform script belong to the script, and are left out."""
    for op in root.walk():
        if isinstance(op, Function | Global) and not any(
            outer.name.startswith("transform.") for outer in op.ancestors()
        ):
            yield op


def global_label(name: str) -> str:
    return f"global {name}"
