"""What a dialect's `folds` module is written with: its table of rules, and the Rewriter that edits the IR.

A folder only reads. It names values or constants that already equal the op's results. A pattern may build ops: it
decides first, then edits through the Rewriter, and says whether it did. The driver is `pyopt.transforms.canonicalize`.
The scheduling primitives edit through the same Rewriter.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, TypeVar

from pyopt.dialects.arith import ops as arith
from pyopt.dialects.ub import ops as ub
from pyopt.ir.attributes import Attribute, type_of
from pyopt.ir.builder import Builder, Field
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.locations import Location
from pyopt.ir.types import Type

Folded = Value | Attribute | Sequence[Value | Attribute] | None
Folder = Callable[[Any], Folded]
Pattern = Callable[[Any, "Rewriter"], bool]
Materialize = Callable[[Builder, Attribute, Type], Value]

_F = TypeVar("_F", bound=Folder)
_P = TypeVar("_P", bound=Pattern)
_O = TypeVar("_O", bound=Operation)
_T = TypeVar("_T")


def arith_constant(builder: Builder, value: Attribute, type_: Type) -> Value:
    definition = ub.POISON if type_of(value) is None else arith.CONSTANT
    return builder.build(definition, [type_], value=value).result


class Rules:
    """The folders and patterns of one dialect. For each op they are tried in the order of their definitions."""

    def __init__(self, materialize: Materialize = arith_constant) -> None:
        self.materialize = materialize
        """Makes the op for a constant that a folder gave."""
        self.folders: dict[OpDef, list[Folder]] = {}
        self.patterns: dict[OpDef, list[Pattern]] = {}

    def folder(self, *definitions: OpDef) -> Callable[[_F], _F]:
        def register(function: _F) -> _F:
            for definition in definitions:
                self.folders.setdefault(definition, []).append(function)
            return function

        return register

    def pattern(self, *definitions: OpDef) -> Callable[[_P], _P]:
        def register(function: _P) -> _P:
            for definition in definitions:
                self.patterns.setdefault(definition, []).append(function)
            return function

        return register

    def include(self, *others: Rules) -> Rules:
        """Add the rules of the other modules of a `folds` package."""
        for other in others:
            for definition, folders in other.folders.items():
                self.folders.setdefault(definition, []).extend(folders)
            for definition, patterns in other.patterns.items():
                self.patterns.setdefault(definition, []).extend(patterns)
        return self


def producer(value: Value, *definitions: OpDef) -> Operation | None:
    """The op that defines `value`, if it is of one of those kinds."""
    op = value.op
    return op if op is not None and op.definition in definitions else None


def has_one_use(value: Value) -> bool:
    return len(value.uses) == 1 and sum(value.uses.values()) == 1


def holds_only_terminator(block: Block) -> bool:
    return block.first is block.last


class Listener:
    """Hears of a Rewriter's edits. A subclass overrides what it cares about."""

    def revisit(self, op: Operation) -> None:
        """The op is new or changed, or may have become dead."""

    def inserted(self, op: Operation) -> None:
        """A builder has made the op, or has moved it."""
        self.revisit(op)

    def moved(self, op: Operation) -> None:
        """The op now stands elsewhere, and is otherwise as it was."""
        self.inserted(op)

    def forget(self, op: Operation) -> None:
        """The op has been erased."""

    def replaced(self, old: Value, new: Value) -> None:
        """Some or all users of `old` now use `new`."""

    def succeeded(self, old: Operation, new: Operation) -> None:
        """`new` takes the place of `old`, which is about to be erased."""

    def redefined(self, value: Value) -> None:
        """The value now stands for something else, such as a tile of what it was, so nothing known about it holds."""


class _ReportingBuilder(Builder):
    __slots__ = ("_listener",)

    def __init__(self, listener: Listener, block: Block, anchor: Operation | None, location: Location) -> None:
        super().__init__(block, anchor, location)
        self._listener = listener

    def insert(self, op: _O) -> _O:
        self._listener.inserted(super().insert(op))
        return op


class Rewriter:
    """Edits the IR and tells the driver what to look at again. The edits that end a pattern give its answer."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._analyses: dict[Callable[[], Any], Any] = {}

    def analysis(self, make: Callable[[], _T]) -> _T:
        """The one `make()` of this sweep. Its answers must stay safe while the IR is simplified."""
        if make not in self._analyses:
            self._analyses[make] = make()
        found: _T = self._analyses[make]
        return found

    def before(self, op: Operation) -> Builder:
        assert op.parent is not None
        return _ReportingBuilder(self._listener, op.parent, op, op.location)

    def after(self, op: Operation) -> Builder:
        assert op.parent is not None
        return _ReportingBuilder(self._listener, op.parent, op.next, op.location)

    def at_end(self, block: Block, location: Location) -> Builder:
        return _ReportingBuilder(self._listener, block, None, location)

    def changed(self, op: Operation) -> bool:
        """Report an edit that was made in place."""
        self._listener.revisit(op)
        return True

    def redefine(self, value: Value, type_: Type | None = None) -> None:
        """Report that a value has other contents or another shape from now on, and give it the type for that."""
        self._listener.redefined(value)
        value.type = type_ or value.type

    def set_operands(self, op: Operation, values: Iterable[Value]) -> bool:
        """As many as it has now."""
        old = list(op.operands)
        op.set_operands(values)
        self.release(old)
        return self.changed(op)

    def set_operand(self, op: Operation, index: int, value: Value) -> bool:
        old = op.operands[index]
        op.set_operand(index, value)
        self.release([old])
        return self.changed(op)

    def drop_operands(self, op: Operation, positions: Collection[int]) -> None:
        """For an op without segment sizes."""
        dropped = [op.operands[position] for position in positions]
        op.set_operands([operand for position, operand in enumerate(op.operands) if position not in positions])
        self.release(dropped)
        self.changed(op)

    def release(self, values: Iterable[Value]) -> None:
        """Report that these values have lost a user."""
        for value in values:
            if value.op is not None and len(value.uses) <= 1:
                self._listener.revisit(value.op)

    def replace_uses(self, old: Value, new: Value, where: Callable[[Operation], bool] | None = None) -> bool:
        users = [user for user in reversed(old.uses) if where is None or where(user)]
        if old is new or not users:
            return False
        old.replace_uses_with(new, where)
        self._listener.replaced(old, new)
        for user in users:
            self._listener.revisit(user)
        return True

    def replace(self, op: Operation, values: Value | Sequence[Value]) -> bool:
        values = [values] if isinstance(values, Value) else list(values)
        for result, value in zip(op.results, values, strict=True):
            self.replace_uses(result, value)
        heir = values[0].op if values else None
        if heir is not None and heir.definition is op.definition and all(value.op is heir for value in values):
            self.hand_over(op, heir)
        return self.erase(op)

    def hand_over(self, old: Operation, new: Operation) -> None:
        """Make handles to `old`, which is about to be erased, lead to `new`.

        `replace` does this by itself when all the new values come from one op of the same kind.
        """
        self._listener.succeeded(old, new)

    def replace_with_new(self, op: Operation, definition: OpDef, /, **fields: Field) -> bool:
        """Replace it by a new op with the same result types."""
        types = [result.type for result in op.results]
        return self.replace(op, self.before(op).build(definition, types, **fields).results)

    def erase(self, op: Operation) -> bool:
        ops = list(op.walk()) if op.regions else [op]
        operands = [operand for nested in ops for operand in nested.operands]
        op.erase()
        for nested in ops:
            self._listener.forget(nested)
        erased = set(ops)
        self.release([operand for operand in operands if operand.op not in erased])
        return True

    def move_before(self, op: Operation, anchor: Operation) -> None:
        op.move_before(anchor)
        self._listener.moved(op)

    def move_after(self, op: Operation, anchor: Operation) -> None:
        op.move_after(anchor)
        self._listener.moved(op)

    def move_ops(self, source: Block, block: Block, anchor: Operation | None) -> None:
        """Move all ops of `source` before `anchor`, or to the end of `block`."""
        for op in source:
            op.detach()
            block.insert(op, anchor)
            self._listener.revisit(op)

    def inline(self, block: Block, anchor: Operation, arguments: Sequence[Value] = ()) -> list[Value]:
        """Run a block's ops before `anchor`, with `arguments` for its own. Gives what its terminator passed on."""
        assert anchor.parent is not None
        for argument, value in zip(block.arguments, arguments, strict=True):
            self.replace_uses(argument, value)
        terminator = block.terminator
        passed = list(terminator.operands)
        self.erase(terminator)
        self.move_ops(block, anchor.parent, anchor)
        return passed
