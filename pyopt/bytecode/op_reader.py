"""Builds the ops, blocks and regions of a bytecode file.

An operand is the number of a value. A region numbers its own values in order, after those of the regions around it, and
an op that is isolated from above starts again from 0. An op may refer to a value that comes later.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from pyopt.bytecode import layout
from pyopt.bytecode.decoding import AS_TEXT, Decoder
from pyopt.bytecode.layout import Version
from pyopt.bytecode.properties import read_properties
from pyopt.bytecode.stream import Corrupt, Cursor
from pyopt.ir.attributes import DictAttr
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import Invalid
from pyopt.ir.dialect import Registry
from pyopt.ir.limits import MAX_NESTING
from pyopt.ir.locations import Location, LocationAttr
from pyopt.ir.types import NoneType
from pyopt.syntax.op_reader import sort_generic_attributes
from pyopt.syntax.op_starts import definition_named


class OpName(NamedTuple):
    dialect: str
    mnemonic: str
    was_registered: bool
    """Whether the tool that wrote the file knew the op. If not, its properties are stored as a dictionary."""


class _Frame:
    """A region that is being read."""

    def __init__(self, values: dict[int, Value], first: int, value_count: int, block_count: int, depth: int) -> None:
        self.values = values
        """By number, for this region and those around it. One that is not defined yet has a stand-in."""
        self.next = first
        self.end = first + value_count
        self.blocks: dict[int, Block] = defaultdict(Block)
        self.block_count = block_count
        self.depth = depth

    def value(self, number: int) -> Value:
        if number not in self.values:
            if number >= self.end:
                raise Corrupt(f"an op uses value {number}, of {self.end}")
            self.values[number] = Value(NoneType(), None, None, 0)
        return self.values[number]

    def define(self, value: Value) -> None:
        if self.next == self.end:
            raise Corrupt("a region has more values than it says")
        if self.next in self.values:
            self.values[self.next].replace_uses_with(value)
        self.values[self.next] = value
        self.next += 1

    def block(self, number: int) -> Block:
        if number >= self.block_count:
            raise Corrupt(f"an op branches to block {number}, of {self.block_count}")
        return self.blocks[number]


class OpReader:
    def __init__(
        self,
        version: int,
        decoder: Decoder,
        names: Sequence[OpName],
        properties: Sequence[Cursor],
        registry: Registry,
        allow_unknown_ops: bool,
    ) -> None:
        self._version = version
        self._decoder = decoder
        self._names = names
        self._properties = properties
        self._registry = registry
        self._allow_unknown_ops = allow_unknown_ops
        self._definitions: dict[OpName, OpDef] = {}

    def top_level(self, cursor: Cursor) -> Block:
        block = Block()
        self._fill(block, cursor, _Frame({}, 0, 0, 0, 0))
        cursor.finish("the section of ops")
        return block

    def _fill(self, block: Block, cursor: Cursor, frame: _Frame) -> None:
        op_count, has_arguments = cursor.flagged()
        if has_arguments:
            for _ in range(cursor.number()):
                is_flagged = self._version >= Version.OPTIONAL_LOCATIONS
                index, has_location = cursor.flagged() if is_flagged else (cursor.number(), True)
                written = self._decoder.attribute(cursor, LocationAttr) if has_location else None
                frame.define(block.add_argument(self._decoder.type(cursor, index), Location(None, 0, written)))
            if self._version >= Version.USE_ORDERS and cursor.byte():
                _skip_use_orders(cursor, len(block.arguments))
        for _ in range(op_count):
            block.append(self._op(cursor, frame))

    def _op(self, cursor: Cursor, frame: _Frame) -> Operation:
        decoder, name, parts = self._decoder, cursor.pick(self._names, "op name"), cursor.byte()
        definition = self._definitions.get(name) or self._define(name)
        decoder.count(len(definition.name))
        location = Location(None, 0, decoder.attribute(cursor, LocationAttr))
        attributes = decoder.attribute(cursor, DictAttr) if parts & layout.HAS_ATTRIBUTES else None
        properties = self._read_properties(cursor, name, definition) if parts & layout.HAS_PROPERTIES else None
        types = cursor.listed(lambda: decoder.type(cursor)) if parts & layout.HAS_RESULTS else ()
        operands = [*map(frame.value, cursor.listed(cursor.number))] if parts & layout.HAS_OPERANDS else []
        successors = [*map(frame.block, cursor.listed(cursor.number))] if parts & layout.HAS_SUCCESSORS else ()
        if parts & layout.HAS_USE_ORDERS:
            _skip_use_orders(cursor, len(types))
        definition, properties, attributes = sort_generic_attributes(definition, properties, attributes)
        regions = self._regions(cursor, frame) if parts & layout.HAS_REGIONS else ()
        op = definition.view(definition, operands, types, properties, attributes, location, regions, successors)
        for result in op.results:
            frame.define(result)
        return op

    def _define(self, name: OpName) -> OpDef:
        full_name = f"{name.dialect}.{name.mnemonic}" if name.mnemonic else name.dialect
        self._definitions[name] = definition_named(full_name, self._registry, self._allow_unknown_ops)
        return self._definitions[name]

    def _read_properties(self, cursor: Cursor, name: OpName, definition: OpDef) -> DictAttr:
        stored = cursor.pick(self._properties, "set of properties").copy()
        if not name.was_registered:
            return self._decoder.attribute(stored, DictAttr)
        if definition.dialect is None:
            raise Invalid(f"'{definition.name}' stores its properties in a way that only its dialect knows; {AS_TEXT}")
        properties = read_properties(stored, definition, self._version, self._decoder)
        if not stored.is_done:
            raise Invalid(f"'{definition.name}' has other properties than in MLIR 22; {AS_TEXT}")
        return properties

    def _regions(self, cursor: Cursor, outer: _Frame) -> list[Region]:
        count, is_isolated = cursor.flagged()
        if outer.depth > MAX_NESTING:
            raise Invalid(f"regions may be nested {MAX_NESTING} deep at most")
        if is_isolated and self._version >= Version.NESTED_SECTIONS:
            _, cursor = cursor.section()
        values, first = ({}, 0) if is_isolated else (outer.values, outer.end)
        return cursor.repeat(count, lambda: self._region(cursor, values, first, outer.depth + 1))

    def _region(self, cursor: Cursor, values: dict[int, Value], first: int, depth: int) -> Region:
        block_count, region = cursor.number(), Region()
        frame = _Frame(values, first, cursor.number() if block_count else 0, block_count, depth)
        for number in range(block_count):
            self._fill(region.append(frame.blocks[number]), cursor, frame)
        if frame.next != frame.end:
            raise Corrupt("a region has fewer values than it says")
        for number in range(first, frame.end):
            del values[number]
        return region


def _skip_use_orders(cursor: Cursor, value_count: int) -> None:
    """The order of a value's uses is nothing that pyopt keeps."""
    for _ in range(cursor.number() if value_count > 1 else 1):
        if value_count > 1:
            cursor.number()
        cursor.repeat(cursor.flagged()[0], cursor.number)
