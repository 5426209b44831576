"""The values and blocks that are in scope while ops are read, and the block that ops go into."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.diagnostics import DiagnosticError, Note, counted, did_you_mean
from pyopt.ir.limits import MAX_NESTING
from pyopt.ir.locations import Location, Source
from pyopt.ir.types import Type
from pyopt.syntax.draft import Name


class _OpenRegion:
    __slots__ = ("labels", "outer_block", "outer_count", "region")

    def __init__(self, outer_block: Block | None, outer_count: int) -> None:
        self.region = Region()
        self.outer_block = outer_block
        self.outer_count = outer_count
        self.labels: dict[str, tuple[Block, int]] = {}
        """With the offset of the definition, or until there is one, of the first mention."""


class Scope:
    """As in MLIR, a name cannot be defined again while it is visible, and may be used ahead of its definition."""

    def __init__(self, source: Source) -> None:
        self.values: dict[str, Value] = {}
        """In order of definition. `%a#1` is a name of its own, and `%a#0` is found as `%a`."""
        self.awaited: dict[str, Value] = {}
        """Stand-ins for values that were used and are not yet defined."""
        self.block: Block | None = None
        self._source = source
        self._regions: list[_OpenRegion] = []

    def error(self, offset: int, message: str, *notes: Note) -> DiagnosticError:
        return DiagnosticError(Location(self._source, offset), message, *notes)

    # Values

    def use_all(self, names: Sequence[Name], types: Sequence[Type]) -> list[Value]:
        """The values that these names stand for, each of which must have the type at its place."""
        values: list[Value] = []
        for name in names:
            value, type_ = self.values.get(name[0]), types[len(values)]
            values.append(value if value is not None and value.type is type_ else self._use(name, type_))
        return values

    def _use(self, name: Name, type_: Type) -> Value:
        text = name.text.removesuffix("#0")
        value = self.values.get(text) or self.awaited.get(text)
        if value is None:
            if first := self.values.get(text.partition("#")[0]):
                raise self.error(name.offset, f"there is no result '{text}'", Note(first.location, "the op is here"))
            value = self.awaited[text] = Value(type_, None, None, 0)
            value.written_at = Location(self._source, name.offset)
        if value.type is not type_:
            earlier = Note(value.location, "it is defined here" if text in self.values else "it was first used here")
            raise self.error(name.offset, f"'{name.text}' is used as {type_}, but its type is {value.type}", earlier)
        return value

    def define(self, text: str, offset: int, value: Value) -> None:
        if text in self.values:
            first = Note(self.values[text].location, "it was first defined here")
            raise self.error(offset, f"'{text}' is defined twice", first)
        self.values[text], value.name = value, text
        if self.awaited and (stand_in := self.awaited.pop(text, None)):
            if stand_in.type is not value.type:
                message = f"'{text}' is defined as {value.type}, but was used as {stand_in.type}"
                raise self.error(offset, message, Note(stand_in.location, "it was used here"))
            stand_in.replace_uses_with(value)

    def add(self, op: Operation, results: Sequence[tuple[Name, int]]) -> None:
        """Put the op at the end of the current block, and name its results. Each name stands for that many."""
        (self.block or self.current_block()).append(op)
        if len(results) == 1 and len(op.results) == 1:
            (text, _), count = results[0]
            if count == 1 and not self.awaited and text not in self.values:
                value = self.values[text] = op.results[0]
                value.name = text
                return
        if results:
            self._define_results(op, results)

    def _define_results(self, op: Operation, names: Sequence[tuple[Name, int]]) -> None:
        named = sum([count for _, count in names])
        if named != len(op.results):
            message = f"has {counted(len(op.results), 'result')}, but the names before it stand for {named}"
            raise self.error(names[0][0].offset, f"'{op.name}' op {message}")
        results = iter(op.results)
        for (text, offset), count in names:
            self.define(text, offset, next(results))
            if count > 1:
                self.values[f"{text}#0"] = self.values[text]
            for number in range(1, count):
                self.define(f"{text}#{number}", offset, next(results))

    def check_all_defined(self) -> None:
        for text, stand_in in self.awaited.items():
            user = next(iter(stand_in.uses))
            hint = did_you_mean(text, _names_around(user))
            raise DiagnosticError(stand_in.location, f"'{text}' is not defined here{hint}")

    # Regions and blocks

    def open_region(self, offset: int) -> None:
        if len(self._regions) > MAX_NESTING:
            raise self.error(offset, f"regions may be nested {MAX_NESTING} deep at most")
        self._regions.append(_OpenRegion(self.block, len(self.values)))
        self.block = None

    def close_region(self) -> Region:
        closed = self._regions.pop()
        for text, (block, offset) in closed.labels.items():
            if block.parent is None:
                defined = [label for label, (other, _) in closed.labels.items() if other.parent is not None]
                raise self.error(offset, f"block '{text}' is not defined in this region{did_you_mean(text, defined)}")
        for _ in range(len(self.values) - closed.outer_count):
            self.values.popitem()
        self.block = closed.outer_block
        return closed.region

    def current_block(self) -> Block:
        """An entry block needs no label, and exists once something is put in it."""
        if self.block is None:
            self.block = self._regions[-1].region.append(Block())
        return self.block

    def labelled(self, label: Name) -> Block:
        labels = self._regions[-1].labels
        if label.text not in labels:
            labels[label.text] = Block(), label.offset
        return labels[label.text][0]

    def start_block(self, label: Name) -> Block:
        current, block = self._regions[-1], self.labelled(label)
        if self.block is not None and self.block.first is None and len(current.labels) == 1 and block.parent is None:
            raise self.error(label.offset, "the entry block cannot have a label, since the op has named its arguments")
        if block.parent is not None:
            first = Note(Location(self._source, current.labels[label.text][1]), "it was first defined here")
            raise self.error(label.offset, f"block '{label.text}' is defined twice", first)
        current.labels[label.text] = block, label.offset
        self.block = current.region.append(block)
        return block


def _names_around(op: Operation) -> list[str]:
    """The names in the blocks that enclose `op`."""
    blocks = [around.parent for around in (op, *op.ancestors()) if around.parent is not None]
    values = [value for block in blocks for value in (*block.arguments, *(r for each in block for r in each.results))]
    return [value.name for value in values[:2000] if value.name]
