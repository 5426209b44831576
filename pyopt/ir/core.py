"""Values, operations, blocks and regions, and the edits that keep their links consistent.

Ops sit in an intrusive doubly linked list, so inserting, moving and erasing one is O(1). Each has a gapped order
number, so asking which of two comes first is O(1) too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from pyopt.ir.attributes import EMPTY, Attribute, DenseArrayAttr, DictAttr
from pyopt.ir.locations import NOWHERE, Location
from pyopt.ir.types import I32, Type

if TYPE_CHECKING:
    from pyopt.ir.definition import OpDef

_A = TypeVar("_A", bound=Attribute)
_T = TypeVar("_T", bound=Type)

SEGMENT_SIZES = "operandSegmentSizes"
_ORDER_GAP = 1 << 24


class Value:
    """A result of `op`, or an argument of the block `argument_of`. The other of the two is None."""

    __slots__ = ("argument_of", "index", "name", "op", "type", "uses", "written_at")

    def __init__(self, type_: Type, op: Operation | None, argument_of: Block | None, index: int) -> None:
        self.type = type_
        self.op = op
        self.argument_of = argument_of
        self.index = index
        self.uses: dict[Operation, int] = {}
        """Each user, with how many of its operands this value is. Read it; change operands through the user."""
        self.name: str | None = None
        """How the input spelled it, for messages."""
        self.written_at: Location | None = None
        """A block argument's own location."""

    @property
    def block(self) -> Block | None:
        """The block in which it is defined."""
        return self.argument_of if self.op is None else self.op.parent

    @property
    def location(self) -> Location:
        return self.op.location if self.op is not None else self.written_at or NOWHERE

    @property
    def users(self) -> list[Operation]:
        return list(self.uses)

    def type_as(self, kind: type[_T]) -> _T:
        """Its type, where the verifier has made sure of the kind."""
        assert isinstance(self.type, kind), f"{self.type} is not a {kind.__name__}"
        return self.type

    def is_defined_inside(self, op: Operation) -> bool:
        """Whether it is defined in one of the regions of `op`, at any depth."""
        block = self.block
        owner = None if block is None else block.parent_op
        return owner is not None and op.encloses(owner)

    def replace_uses_with(self, other: Value, where: Callable[[Operation], bool] | None = None) -> None:
        if other is self:
            return
        for user in [user for user in self.uses if where is None or where(user)]:
            count, at = self.uses.pop(user), -1
            other.uses[user] = other.uses.get(user, 0) + count
            for _ in range(count):
                at = user.operands.index(self, at + 1)
                user.operands[at] = other

    def _drop_use(self, user: Operation) -> None:
        if self.uses[user] == 1:
            del self.uses[user]
        else:
            self.uses[user] -= 1

    def __repr__(self) -> str:
        return f"<Value {self.name or '%?'} : {self.type}>"


class Operation:
    """One op. Its class is its definition's `view`, which adds typed accessors and interfaces but no state.

    `operands`, `results` and `regions` are for reading: change them through the methods here.
    """

    __slots__ = (
        "_order",
        "attributes",
        "definition",
        "location",
        "next",
        "operands",
        "parent",
        "previous",
        "properties",
        "regions",
        "results",
        "successors",
    )

    def __init__(
        self,
        definition: OpDef,
        operands: list[Value],
        result_types: Iterable[Type],
        properties: DictAttr = EMPTY,
        attributes: DictAttr = EMPTY,
        location: Location = NOWHERE,
        regions: Sequence[Region] = (),
        successors: Sequence[Block] = (),
    ) -> None:
        """Takes over the list `operands`. Ops are made by calling `definition.view`, or by a Builder."""
        self.definition = definition
        self.operands = operands
        results: list[Value] = []
        self.results = results
        self.properties = properties
        self.attributes = attributes
        self.location = location
        self.regions = regions
        self.successors = successors
        self.parent: Block | None = None
        self.previous: Operation | None = None
        self.next: Operation | None = None
        self._order = 0
        for operand in operands:
            uses = operand.uses
            uses[self] = uses[self] + 1 if self in uses else 1
        for result_type in result_types:
            results.append(Value(result_type, self, None, len(results)))
        for region in regions:
            region.parent = self

    def __repr__(self) -> str:
        return f"<{self.name} at {self.location}>"

    # What it is

    @property
    def name(self) -> str:
        return self.definition.name

    def has(self, trait: int) -> bool:
        return bool(self.definition.traits & trait)

    @property
    def result(self) -> Value:
        """The only result."""
        [result] = self.results
        return result

    @property
    def is_unused(self) -> bool:
        return not any(result.uses for result in self.results)

    def operand(self, name: str) -> Value:
        """The operand that its definition calls `name`."""
        index: int = self.definition.operand_span(self, name).start
        return self.operands[index]

    def optional_operand(self, name: str) -> Value | None:
        group = self.operand_group(name)
        return group[0] if group else None

    def operand_group(self, name: str) -> list[Value]:
        return self.operands[self.definition.operand_span(self, name)]

    def result_group(self, name: str) -> list[Value]:
        return self.results[self.definition.result_span(self, name)]

    def property_as(self, name: str, kind: type[_A]) -> _A:
        """A property that the verifier has made sure is present, and of that kind."""
        found = self.properties.entries[name]
        assert isinstance(found, kind), f"{name} of {self.name} is not a {kind.__name__}"
        return found

    # Where it is

    @property
    def parent_op(self) -> Operation | None:
        block = self.parent
        return None if block is None or block.parent is None else block.parent.parent

    def ancestors(self) -> Iterator[Operation]:
        """The ops around it, innermost first."""
        op = self.parent_op
        while op is not None:
            yield op
            op = op.parent_op

    def encloses(self, other: Operation) -> bool:
        """Whether `other` is this op or is nested in it."""
        op: Operation | None = other
        while op is not None and op is not self:
            op = op.parent_op
        return op is self

    def ancestor_in(self, block: Block) -> Operation | None:
        """The op of `block` that is this op or encloses it."""
        op: Operation | None = self
        while op is not None and op.parent is not block:
            op = op.parent_op
        return op

    def is_before(self, other: Operation) -> bool:
        """Whether it comes before `other`, which is in the same block."""
        assert self.parent is other.parent
        return self._order < other._order

    @property
    def position(self) -> int:
        """A sort key among the ops of its block. It holds until the next insertion there."""
        return self._order

    def walk(self) -> Iterator[Operation]:
        """This op and all nested ones, each before its regions. Take a list first if the loop edits the IR."""
        yield self
        pending = _first_ops(self)
        while pending:
            op = pending.pop()
            while op is not None:
                yield op
                if op.regions:
                    pending.append(op.next)
                    pending += _first_ops(op)
                    break
                op = op.next

    def captured_values(self) -> list[Value]:
        """The values that its regions use and that are defined outside it, in order of first use."""
        if not self.regions:
            return []
        nested = list(self.walk())
        inside = {block for op in nested for region in op.regions for block in region.blocks}
        return list({value: None for op in nested[1:] for value in op.operands if value.block not in inside})

    # Editing operands, results and properties

    def set_operand(self, index: int, value: Value) -> None:
        self.operands[index]._drop_use(self)
        self.operands[index] = value
        value.uses[self] = value.uses.get(self, 0) + 1

    def splice_operands(self, span: slice, values: Iterable[Value]) -> None:
        """Put `values` in place of the operands in `span`. Segment sizes are the caller's to keep right."""
        added = list(values)
        for value in self.operands[span]:
            value._drop_use(self)
        for value in added:
            value.uses[self] = value.uses.get(self, 0) + 1
        self.operands[span] = added

    def set_operands(self, values: Iterable[Value]) -> None:
        self.splice_operands(slice(None), values)

    def set_operand_group(self, name: str, values: Sequence[Value]) -> None:
        span = self.definition.operand_span(self, name)
        self.splice_operands(span, values)
        self._resize_segment(name, len(values))

    def append_to_operand_group(self, name: str, value: Value) -> None:
        span = self.definition.operand_span(self, name)
        self.splice_operands(slice(span.stop, span.stop), [value])
        self._resize_segment(name, span.stop - span.start + 1)

    def _resize_segment(self, name: str, size: int) -> None:
        if self.definition.has_segments:
            sizes = list(self.property_as(SEGMENT_SIZES, DenseArrayAttr).values)
            sizes[list(self.definition.operands).index(name)] = size
            self.set_property(SEGMENT_SIZES, DenseArrayAttr(sizes, I32))

    def add_result(self, type_: Type) -> Value:
        self.results.append(Value(type_, self, None, len(self.results)))
        return self.results[-1]

    def erase_results(self, indices: Iterable[int]) -> None:
        _erase_values(self.results, indices)

    def set_property(self, name: str, value: Attribute | None) -> None:
        """None removes it."""
        self.properties = self.properties.updated({name: value})

    def set_attribute(self, name: str, value: Attribute | None) -> None:
        """None removes it."""
        self.attributes = self.attributes.updated({name: value})

    # Moving, erasing and cloning

    def detach(self) -> None:
        """Take it out of its block. It keeps its operands, and can be inserted elsewhere."""
        block, previous, following = self.parent, self.previous, self.next
        if block is None:
            return
        if previous is None:
            block.first = following
        else:
            previous.next = following
        if following is None:
            block.last = previous
        else:
            following.previous = previous
        self.parent = self.previous = self.next = None

    def move_before(self, anchor: Operation) -> None:
        assert anchor.parent is not None and anchor is not self
        self.detach()
        anchor.parent.insert(self, anchor)

    def move_after(self, anchor: Operation) -> None:
        assert anchor.parent is not None and anchor is not self
        self.detach()
        anchor.parent.insert(self, anchor.next)

    def erase(self) -> None:
        """Remove it with everything in it. Its results must be unused."""
        for op in self.walk():
            for operand in op.operands:
                operand.uses.pop(op, None)
            op.operands = []
        assert self.is_unused, f"{self.name} is erased while it has users"
        self.detach()

    def replace_with(self, values: Sequence[Value]) -> None:
        """Give the users of its results `values` instead, and erase it."""
        for result, value in zip(self.results, values, strict=True):
            result.replace_uses_with(value)
        self.erase()

    def clone(self, mapping: dict[Value, Value] | None = None) -> Operation:
        """A detached deep copy. Operands are looked up in `mapping`, which gains every value that is copied."""
        mapping = {} if mapping is None else mapping
        copy = self._clone(mapping, {})
        # Graph regions, and blocks that stand before their dominators, use values ahead of their definitions.
        for op in copy.walk() if copy.regions else ():
            for index, operand in enumerate(op.operands):
                if operand in mapping and operand.is_defined_inside(self):
                    op.set_operand(index, mapping[operand])
        return copy

    def _clone(self, values: dict[Value, Value], blocks: dict[Block, Block]) -> Operation:
        copy = self.definition.view(
            self.definition,
            [values.get(operand, operand) for operand in self.operands],
            [result.type for result in self.results],
            self.properties,
            self.attributes,
            self.location,
            [region._clone(values, blocks) for region in self.regions] or (),
            [blocks.get(block, block) for block in self.successors] or (),
        )
        for old, new in zip(self.results, copy.results, strict=True):
            values[old], new.name = new, old.name
        return copy


class Block:
    __slots__ = ("arguments", "first", "last", "parent")

    def __init__(self, argument_types: Iterable[Type] = (), location: Location = NOWHERE) -> None:
        self.arguments: list[Value] = []
        self.first: Operation | None = None
        self.last: Operation | None = None
        self.parent: Region | None = None
        for argument_type in argument_types:
            self.add_argument(argument_type, location)

    def __iter__(self) -> Iterator[Operation]:
        """Its ops in order. The loop may move or erase the current op, but not the next."""
        op = self.first
        while op is not None:
            following = op.next
            yield op
            op = following

    def __reversed__(self) -> Iterator[Operation]:
        op = self.last
        while op is not None:
            preceding = op.previous
            yield op
            op = preceding

    @property
    def parent_op(self) -> Operation | None:
        return None if self.parent is None else self.parent.parent

    @property
    def terminator(self) -> Operation:
        """The last op of a block that is known to have one."""
        assert self.last is not None
        return self.last

    @property
    def successors(self) -> Sequence[Block]:
        return () if self.last is None else self.last.successors

    def add_argument(self, type_: Type, location: Location = NOWHERE) -> Value:
        argument = Value(type_, None, self, len(self.arguments))
        argument.written_at = location
        self.arguments.append(argument)
        return argument

    def erase_arguments(self, indices: Iterable[int]) -> None:
        _erase_values(self.arguments, indices)

    def append(self, op: Operation) -> None:
        last = self.last
        op.parent, op.previous, self.last = self, last, op
        if last is None:
            self.first = op
        else:
            last.next, op._order = op, last._order + _ORDER_GAP

    def insert(self, op: Operation, before: Operation | None) -> None:
        """Insert a detached op before an op of this block, or at the end."""
        assert op.parent is None
        if before is None:
            self.append(op)
            return
        previous = before.previous
        op.parent, op.previous, op.next, before.previous = self, previous, before, op
        if previous is None:
            self.first, op._order = op, before._order - _ORDER_GAP
            return
        previous.next, op._order = op, (previous._order + before._order) // 2
        if op._order == previous._order:
            _spread_order(previous)


def _spread_order(start: Operation) -> None:
    """Renumber the shortest run of ops after `start` that leaves a wide gap between each two.

    Asking for more room of a longer run keeps the cost amortised, also when every insertion is at one place.
    """
    run: list[Operation] = []
    op = start.next
    while op is not None and op._order - start._order <= (len(run) + 1) ** 2 * 1024:
        run.append(op)
        op = op.next
    step = _ORDER_GAP * len(run) if op is None else (op._order - start._order) // (len(run) + 1)
    for number, member in enumerate(run, 1):
        member._order = start._order + number * step


class Region:
    __slots__ = ("blocks", "parent")

    def __init__(self, blocks: Iterable[Block] = ()) -> None:
        self.blocks = list(blocks)
        self.parent: Operation | None = None
        for block in self.blocks:
            block.parent = self

    @property
    def entry(self) -> Block:
        return self.blocks[0]

    def append(self, block: Block) -> Block:
        block.parent = self
        self.blocks.append(block)
        return block

    def _clone(self, values: dict[Value, Value], blocks: dict[Block, Block]) -> Region:
        copy = Region()
        for block in self.blocks:
            blocks[block] = copy.append(Block())
            for argument in block.arguments:
                values[argument] = blocks[block].add_argument(argument.type, argument.location)
                values[argument].name = argument.name
        for block in self.blocks:
            for op in block:
                blocks[block].append(op._clone(values, blocks))
        return copy


def _first_ops(op: Operation) -> list[Operation | None]:
    return [block.first for region in reversed(op.regions) for block in reversed(region.blocks)]


def _erase_values(values: list[Value], indices: Iterable[int]) -> None:
    erased = set(indices)
    assert not any(values[index].uses for index in erased), "a value is erased while it has users"
    values[:] = [value for value in values if value.index not in erased]
    for index, value in enumerate(values):
        value.index = index
