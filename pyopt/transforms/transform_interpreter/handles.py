"""What each value of a running script stands for.

A handle follows an op that is replaced, and drops one that is erased. An op of the script that rewrites its targets
*consumes* its handle: that one, and every other that leads to those ops or to anything in them, may not be used again.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from pyopt.dialects.rewriting import Listener
from pyopt.dialects.tensor.views import Cast
from pyopt.dialects.transform.handles import INTEGER_PARAM, MAP_PARAM, NAMED_OP, TYPE_PARAM, kind_of
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, IntegerAttr, StringAttr, TypeAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import DiagnosticError, Note
from pyopt.ir.parametric import ParametricType
from pyopt.ir.types import Type

Item: TypeAlias = Operation | Value | Attribute
"""An op or a value of the payload, or a parameter."""


def post_order(root: Operation) -> list[Operation]:
    """In the order of the text, but each op after those in it. Scripts count on this order."""
    order, pending = [], [root]
    while pending:
        order.append(op := pending.pop())
        pending += [nested for region in op.regions for block in region.blocks for nested in block]
    return order[::-1]


def fits(item: Item, handle_type: Type) -> bool:
    kind = "op" if isinstance(item, Operation) else "value" if isinstance(item, Value) else "parameter"
    if not isinstance(handle_type, ParametricType) or kind_of(handle_type) != kind:
        return kind_of(handle_type) == kind
    definition, parameters = handle_type.definition, handle_type.parameters
    if definition is NAMED_OP:
        return isinstance(item, Operation) and parameters["name"] is StringAttr(item.name)
    if definition is INTEGER_PARAM:
        return isinstance(item, IntegerAttr) and parameters["type"] is TypeAttr(item.type)
    return isinstance(item, AffineMap if definition is MAP_PARAM else TypeAttr if definition is TYPE_PARAM else object)


def described(item: Item) -> str:
    return f"'{item.name}'" if isinstance(item, Operation) else "a value" if isinstance(item, Value) else str(item)


class _Consumption(NamedTuple):
    step: Operation
    target: Operation | None


class _Binding:
    __slots__ = ("consumed", "items")

    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        self.consumed: _Consumption | None = None


class Handles(Listener):
    def __init__(self, payload: Operation) -> None:
        *_, self._outermost = payload, *payload.ancestors()
        self._bindings: dict[Value, _Binding] = {}
        self._holders: defaultdict[Operation, list[_Binding]] = defaultdict(list)
        """The bindings that lead to an op, or to a value that it defines."""
        self._heirs: dict[Operation, Operation] = {}
        self._replacements: dict[Value, Value] = {}

    def bind(self, handle: Value, items: Sequence[Item]) -> None:
        binding = self._bindings[handle] = _Binding(items)
        for item in items:
            if owner := _owner(item):
                self._holders[owner].append(binding)

    def read(self, handle: Value, user: Operation) -> list[Item]:
        binding = self._bindings[handle]
        if binding.consumed is None:
            return self.current(binding.items)
        step, target = binding.consumed
        notes = [Note(step.location, f"'{step.name}' consumed it, or a handle to the same ops or to ops around them")]
        if target is not None:
            notes.append(Note(target.location, f"this '{target.name}' was among the ops that were consumed"))
        message = f"'{user.name}' uses {handle.name or 'a handle'}, which is no longer valid"
        raise DiagnosticError(user.location, f"{message}; use a result of that step, or match again", *notes)

    def current(self, items: Iterable[Item]) -> list[Item]:
        """What has become of them, without those that are gone."""
        return [found for item in items if (found := self._follow(item)) is not None]

    def consume(self, handle: Value, step: Operation) -> None:
        binding = self._bindings[handle]
        for target in self.current(binding.items):
            for op in target.walk() if isinstance(target, Operation) else ():
                for holder in self._holders.pop(op, ()):
                    holder.consumed = holder.consumed or _Consumption(step, _owner(target))
        binding.consumed = binding.consumed or _Consumption(step, None)

    def _follow(self, item: Item) -> Item | None:
        while isinstance(item, Operation) and item in self._heirs:
            item = self._heirs[item]
        while isinstance(item, Value) and item in self._replacements and not self._is_alive(item):
            item = self._replacements[item]
        return item if isinstance(item, Attribute) or self._is_alive(item) else None

    def _is_alive(self, item: Operation | Value) -> bool:
        owner = _owner(item)
        return owner is not None and self._outermost.encloses(owner)

    # What the rewriters report

    def replaced(self, old: Value, new: Value) -> None:
        self._replacements[old] = new

    def succeeded(self, old: Operation, new: Operation) -> None:
        if old is not new:
            self._heirs[old] = new
            self._holders[new] += self._holders.pop(old, ())

    def forget(self, op: Operation) -> None:
        """An op that got sharper types is replaced by a cast of a new op of its kind, which is then its heir."""
        for value in [self._replacements.get(result) for result in op.results if op not in self._heirs]:
            while value is not None and isinstance(value.op, Cast) and not isinstance(op, Cast):
                value = value.op.source
            if value is not None and value.op is not None and value.op.definition is op.definition:
                self.succeeded(op, value.op)
                return


def _owner(item: Item) -> Operation | None:
    if isinstance(item, Value):
        return item.op if item.argument_of is None else item.argument_of.parent_op
    return item if isinstance(item, Operation) else None
