"""One run of one op of a script: how its handler reads operands, calls a primitive, and fails."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from pyopt.dialects.transform.properties import sizes_of
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import DiagnosticError, Note, counted
from pyopt.ir.effects import is_buffer
from pyopt.ir.interfaces import Index
from pyopt.ir.types import INDEX
from pyopt.transforms.remarks import Refusal, missed_remark
from pyopt.transforms.transform_interpreter.handles import Item

if TYPE_CHECKING:
    from pyopt.transforms.transform_interpreter.interpreter import Interpreter

Results: TypeAlias = Sequence[Sequence[Item]]
"""What each result of the op is to hold."""

_T = TypeVar("_T")


class Silenceable(Exception):
    """A step did not apply, and the payload is still sound. A script may go on, or take it as a failed match.

    Any other failure is a DiagnosticError, which ends the script.
    """

    def __init__(self, op: Operation, message: str, *notes: Note) -> None:
        super().__init__(message)
        self.op = op
        self.message = message
        self.notes = notes
        self.results: Results = ()
        """What the step did make, where it had several targets."""

    def as_error(self) -> DiagnosticError:
        return DiagnosticError(self.op.location, f"'{self.op.name}' {self.message}", *self.notes)


class Step:
    def __init__(self, interpreter: Interpreter, op: Operation, action: str) -> None:
        """`action` is what it does to the payload, such as "tiled"."""
        self.interpreter = interpreter
        self.op = op
        self.action = action
        self.context = interpreter.context
        self.has_trusted_arguments = False
        self._held = {handle: interpreter.handles.read(handle, op) for handle in op.operands}
        targets = self.ops() if "target" in op.definition.operands else []
        self._positions = {target: at for at, target in enumerate(targets)}

    # Operands

    def held_by(self, handle: Value) -> list[Item]:
        """As it was before the step consumed anything."""
        return self._held[handle]

    def items(self, name: str = "target") -> list[Item]:
        return [item for handle in self.op.operand_group(name) for item in self._held[handle]]

    def ops(self, name: str = "target") -> list[Operation]:
        return [item for item in self.items(name) if isinstance(item, Operation)]

    def values(self) -> list[Value]:
        return [item for item in self.items() if isinstance(item, Value)]

    def parameters(self, name: str) -> list[Attribute]:
        return [item for item in self.items(name) if isinstance(item, Attribute)]

    def one_op(self, name: str = "target") -> Operation:
        [op] = self.one_op_each(name)
        return op

    def one_op_each(self, name: str) -> list[Operation]:
        for handle in self.op.operand_group(name):
            if len(self._held[handle]) != 1:
                raise self.error(f"needs {handle.name} to hold one op, but it holds {len(self._held[handle])}")
        return self.ops(name)

    def sizes(self, name: str, target: Operation) -> list[Index]:
        """A list of sizes, for one of the targets. A handle in it holds one size for them all, or one for each."""
        if f"packed_{name}" in self.op.definition.operands and self.op.operand_group(f"packed_{name}"):
            return [self.size(item) for item in self.items(f"packed_{name}")]
        listed = sizes_of(self.op, name)
        return [size if isinstance(size, int) else self.size(self.item_for(target, size)) for size in listed]

    def item_for(self, target: Operation, handle: Value) -> Item:
        held, targets = self._held[handle], self._held[self.op.operand("target")]
        if len(held) not in (1, len(targets)):
            raise self.failure(f"has {counted(len(targets), 'target')}, but {handle.name} holds {len(held)} items")
        return held[0] if len(held) == 1 else held[self._positions[target]]

    def size(self, item: Item) -> Index:
        if isinstance(item, IntegerAttr):
            return item.value
        values = item.results if isinstance(item, Operation) else [item]
        if len(values) == 1 and isinstance(values[0], Value) and values[0].type is INDEX:
            return values[0]
        if isinstance(item, Attribute):
            raise self.failure(f"needs a size to be an integer, but it is {item}")
        raise self.failure("needs a size to be one value of type index", Note(item.location, "this was given"))

    # Applying a primitive

    def each(self, apply: Callable[[Operation], Results]) -> Results:
        """Apply to each target, also after one has failed, and join what they give for each result."""
        joined: list[list[Item]] = [[] for _ in self.op.results]
        failures = []
        for target in self.ops():
            for present in self.interpreter.handles.current([target]):
                assert isinstance(present, Operation)
                self._positions[present] = self._positions[target]
                try:
                    made = apply(present)
                except Silenceable as failure:
                    failures.append(failure)
                    continue
                if len(made) != len(joined):
                    message = f"has {counted(len(joined), 'result')}, but makes {counted(len(made), 'handle')}"
                    raise self.error(message, self.note(present))
                for items, more in zip(joined, made, strict=True):
                    items += more
        if failures:
            failures[0].results = joined
            raise failures[0]
        return joined

    def apply(self, target: Operation, primitive: Callable[[], _T | Refusal], detail: str = "") -> _T:
        """What the primitive makes, or a failure with its refusal. Either is recorded for --explain."""
        outcome = self.attempt(target, primitive, detail)
        if isinstance(outcome, Refusal):
            raise self.refusal(target, outcome)
        return outcome

    def attempt(self, target: Operation, primitive: Callable[[], _T | Refusal], detail: str = "") -> _T | Refusal:
        outcome = primitive()
        if isinstance(outcome, Refusal) and outcome.code == "may-alias" and self._may_trust_operands(target):
            if self.context.trust_arguments_around(target):
                outcome = primitive()
                self.has_trusted_arguments = True
                detail = f"{detail}, taking it that the function's arguments do not overlap"
            self.context.trust_arguments_around(None)
        if isinstance(outcome, Refusal):
            self.context.remarks.missed(self.action, target, outcome)
        else:
            self.record(target, detail)
        return outcome

    def record(self, target: Operation, detail: str = "") -> None:
        self.context.remarks.applied(self.action, target, lambda: f"'{target.name}' by {self._title}{detail}")

    def _may_trust_operands(self, target: Operation) -> bool:
        """A Linalg op promises no order among its points, so whoever wrote it meant its operands not to overlap."""
        is_linalg = target.name.startswith("linalg.") and any(map(is_buffer, target.operands))
        return is_linalg and self.interpreter.takes_operands_as_distinct

    # Failing

    def failure(self, message: str, *notes: Note) -> Silenceable:
        """The message continues the op's name."""
        return Silenceable(self.op, message, *notes)

    def error(self, message: str, *notes: Note) -> DiagnosticError:
        return self.failure(message, *notes).as_error()

    def refusal(self, target: Operation, refusal: Refusal) -> Silenceable:
        remark = missed_remark(self.action, target, refusal)
        message = f"failed: '{target.name}' is {remark.message} [{remark.code}]"
        return self.failure(message, self.note(target), *remark.notes)

    def note(self, target: Operation) -> Note:
        return Note(target.location, "it was applied to this op")

    @property
    def _title(self) -> str:
        return f"{self.op.name} at {self.op.location}"
