"""Moves the elements of one tile of a loop nest between its operands and vectors."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Final, NamedTuple

from pyopt.dialects.affine import build as affine_build
from pyopt.dialects.arith import build as arith_build
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.folds.numbers import constant_with
from pyopt.dialects.memref import ops as memref
from pyopt.dialects.tensor import ops as tensor
from pyopt.dialects.vector import build
from pyopt.ir.affine_expr import AffineExpr, Constant, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.builder import Builder
from pyopt.ir.core import Value
from pyopt.ir.effects import is_buffer
from pyopt.ir.interfaces import Index
from pyopt.ir.types import INDEX, Type, element_of
from pyopt.transforms.vectorize.nest import Access
from pyopt.transforms.vectorize.register_tile import WIDEST_SHUFFLED_STEP

_MOST_BROADCAST_LOADS: Final = 16


class Span(NamedTuple):
    """The iterations of one loop that a tile computes at once."""

    start: Index
    size: int = 1
    valid: Index | None = None
    """If only so many of the lanes are within the loop."""


class Constants:
    """Makes each constant once, at a place above all the loops that are made for an op."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._made: dict[Attribute, Value] = {}

    def of(self, attribute: Attribute) -> Value:
        if attribute not in self._made:
            self._made[attribute] = arith_build.constant(self._builder, attribute)
            self._builder.anchor = self._made[attribute].op
        return self._made[attribute]

    def index(self, index: Index) -> Value:
        return self.of(IntegerAttr(index, INDEX)) if isinstance(index, int) else index

    def zero(self, type_: Type) -> Value:
        attribute = constant_with(type_, [0])
        assert attribute is not None
        return self.of(attribute)


class Vectors:
    """Builds at one place, for one tile. A value of the tile is a vector of `shape`, or a scalar if all lanes agree."""

    def __init__(
        self, builder: Builder, constants: Constants, spans: Mapping[int, Span], order: Sequence[int], is_whole: bool
    ) -> None:
        """`order` lists the loops that vectors may run along.

        `is_whole` says that a script has asked for the whole op as one tile. All the lanes may then be masked off.
        """
        self.builder = builder
        self.constants = constants
        self.spans = spans
        self.loops = [loop for loop in order if loop in spans and (spans[loop].size > 1 or spans[loop].valid)]
        self.shape = self.shape_along(self.loops)
        self._is_whole = is_whole
        self._subscripts: dict[tuple[AffineExpr, tuple[Value, ...]], Value] = {}
        self._clamped: dict[tuple[int, int], Value] = {}

    def shape_along(self, loops: Sequence[int]) -> list[int]:
        return [self.spans[loop].size for loop in loops]

    def points(self, loops: Sequence[int]) -> Iterator[dict[int, int]]:
        """Each lane of a vector along those loops, in row-major order."""
        for lanes in product(*map(range, self.shape_along(loops))):
            yield dict(zip(loops, lanes, strict=True))

    # Shapes

    def full(self, value: Value) -> Value:
        return build.broadcast(self.builder, value, self.shape)

    def spread(self, value: Value, loops: Sequence[int]) -> Value:
        """The tile's value for a vector that runs along only those loops, in that order."""
        if not loops:
            return value
        own = [loop for loop in self.loops if loop in loops]
        value = build.transpose(self.builder, value, [loops.index(loop) for loop in own])
        trailing = self.loops[self.loops.index(own[0]) :]
        padded = [self.spans[loop].size if loop in loops else 1 for loop in trailing]
        return self.full(build.shape_cast(self.builder, value, padded))

    def mask(self, loops: Sequence[int | None]) -> Value | None:
        """None stands for a dimension of size 1."""
        spans = [Span(0) if loop is None else self.spans[loop] for loop in loops]
        if not any(span.valid for span in spans):
            return None
        sizes = [self.constants.index(span.valid or span.size) for span in spans]
        return build.create_mask(self.builder, sizes, [span.size for span in spans])

    def index(self, loop: int) -> Value:
        """The value of linalg.index."""
        span = self.spans[loop]
        start = self.constants.index(span.start)
        if loop not in self.loops:
            return start
        lanes = build.step(self.builder, span.size)
        if span.start != 0:
            starts = build.broadcast(self.builder, start, [span.size])
            lanes = self.builder.build(arith.ADDI, lhs=starts, rhs=lanes).result
        return self.spread(lanes, [loop])

    # Reading

    def read(self, source: Value, access: Access) -> Value:
        loops = [loop for loop in self.loops if loop in access.strides]
        dims = self._dims_of_box(access, loops)
        # An element that all lanes of a row share is best loaded straight into them.
        is_broadcast = self.loops[-1:] != loops[-1:] and len(loops) == 1 and not self._is_whole
        is_by_elements = is_broadcast and self.spans[loops[0]].size <= _MOST_BROADCAST_LOADS
        if dims and not is_by_elements and (box := self._box(source, access, dims)):
            return self.spread(box, list(dims))
        step = access.step_in_memory(loops[-1]) if loops and not is_broadcast else None
        if step is None or step > WIDEST_SHUFFLED_STEP or (step > 1 and isinstance(self.spans[loops[-1]].valid, Value)):
            elements = [self._element(source, self._indices(access, point)) for point in self.points(loops)]
            return self.spread(build.from_elements(self.builder, elements, self.shape_along(loops)), loops)
        return self.spread(self._rows(source, access, loops, step), loops)

    def _box(self, source: Value, access: Access, dims: Mapping[int, int]) -> Value | None:
        """None if the lanes have to be read one by one.

        MLIR 22's --fold-memref-alias-ops miscompiles a read of the last several dimensions of an expand_shape. Which
        tensors end up as views of one is decided only by bufferization, so such a box is always read row by row. A
        script that asks for one vector gets one read, as it does upstream.
        """
        if self._is_whole:
            return self._transfer(source, access, dims, {})
        if max(dims.values()) == len(access.indexing.results) - 1:
            return self._rows(source, access, list(dims), 1)
        return None if any(self.spans[loop].valid for loop in dims) else self._transfer(source, access, dims, {})

    def _rows(self, source: Value, access: Access, loops: Sequence[int], step: int) -> Value:
        if len(loops) == 1:
            return self._row(source, access, loops[0], step, {})
        value = self.constants.zero(build.vector_type(self.shape_along(loops), access.element))
        for point in self.points(loops[:-1]):
            row = self._row(source, access, loops[-1], step, point)
            value = build.insert(self.builder, row, value, list(point.values()))
        return value

    def _dims_of_box(self, access: Access, loops: Sequence[int]) -> dict[int, int] | None:
        """If the lanes are a box of the operand: the dimension that each loop runs along, in the operand's order."""
        strides = {loop: access.strides[loop] for loop in loops}
        dims = {loop: stride.dim for loop, stride in strides.items() if stride and stride.step == 1}
        is_box = len(set(dims.values())) == len(loops) and access.is_transferable
        return dict(sorted(dims.items(), key=lambda item: item[1])) if is_box else None

    def _transfer(self, source: Value, access: Access, dims: Mapping[int, int], point: Mapping[int, int]) -> Value:
        indices, padding = self._indices(access, point), self.constants.zero(access.element)
        along, shape, mask = self._transferred(access, dims)
        value = build.transfer_read(self.builder, source, indices, along, shape, padding, mask)
        return build.shape_cast(self.builder, value, self.shape_along(list(dims)))

    def _transferred(self, access: Access, dims: Mapping[int, int]) -> tuple[list[int], list[int], Value | None]:
        """The dimensions, shape and mask of a transfer. MLIR cannot lower a masked one that skips a dimension."""
        loops: dict[int, int | None] = {dim: loop for loop, dim in dims.items()}
        if any(self.spans[loop].valid for loop in dims):
            loops = {dim: loops.get(dim) for dim in range(min(loops), len(access.indexing.results))}
        shape = [1 if loop is None else self.spans[loop].size for loop in loops.values()]
        return list(loops), shape, self.mask(list(loops.values()))

    def _row(self, source: Value, access: Access, loop: int, step: int, point: Mapping[int, int]) -> Value:
        last, (_, size, valid) = len(access.indexing.results) - 1, self.spans[loop]
        if step == 1:
            return self._transfer(source, access, {loop: last}, point)
        # Two overlapping reads, so that each is a whole number of registers and neither goes past the last lane.
        reach = ((valid if isinstance(valid, int) else size) - 1) * step + 1
        width = min(1 << (reach - 1).bit_length() - 1, reach)
        padding, halves = self.constants.zero(access.element), []
        for skipped in (0, reach - width):
            indices = self._indices(access, point, skipped)
            halves.append(build.transfer_read(self.builder, source, indices, [last], [width], padding, None))
        picks = [at if at < width else at + 2 * width - reach for at in range(0, reach, step)]
        return build.shuffle(self.builder, halves[0], halves[1], picks + picks[-1:] * (size - len(picks)))

    def _element(self, source: Value, indices: Sequence[Value]) -> Value:
        if is_buffer(source):
            return self.builder.build(memref.LOAD, memref=source, indices=indices).result
        return self.builder.build(tensor.EXTRACT, source=source, indices=indices).result

    # Writing

    def write(self, value: Value, dest: Value, access: Access) -> Value:
        """Gives the new tensor, or `dest` if that is a memref."""
        dims, value = self._dims_of_box(access, self.loops), self.full(value)
        if dims:
            value = build.transpose(self.builder, value, [self.loops.index(loop) for loop in dims])
            indices, (along, shape, mask) = self._indices(access, {}), self._transferred(access, dims)
            value = build.shape_cast(self.builder, value, shape)
            return build.transfer_write(self.builder, value, dest, indices, along, mask)
        for point in self.points(self.loops):
            element, indices = build.extract(self.builder, value, list(point.values())), self._indices(access, point)
            if is_buffer(dest):
                self.builder.build(memref.STORE, value=element, memref=dest, indices=indices)
            else:
                dest = self.builder.build(tensor.INSERT, scalar=element, dest=dest, indices=indices).result
        return dest

    def gather(self, source: Value, indices: Sequence[Value]) -> Value:
        """The lanes of one row of `source`, from that element on."""
        padding = self.constants.zero(element_of(source.type))
        return build.transfer_read(self.builder, source, indices, [len(indices) - 1], self.shape, padding, None)

    # Subscripts

    def _indices(self, access: Access, point: Mapping[int, int], skipped: int = 0) -> list[Value]:
        """The subscripts of one lane. `skipped` is added to the last."""
        subscripts = list(access.indexing.results)
        if skipped:
            subscripts[-1] += skipped
        return [self._subscript(subscript, point) for subscript in subscripts]

    def _subscript(self, subscript: AffineExpr, point: Mapping[int, int]) -> Value:
        operands: list[Value] = []
        mentioned = subscript.dims()
        positions: list[AffineExpr] = [Constant(0)] * (max(mentioned, default=-1) + 1)
        for loop in sorted(mentioned):
            start, lane = self._position(loop, point.get(loop, 0))
            positions[loop] = Constant(start + lane) if isinstance(start, int) else Dim(len(operands)) + lane
            operands += [] if isinstance(start, int) else [start]
        expr = subscript.replace(positions)
        if isinstance(expr, Constant | Dim):
            return self.constants.index(expr.value if isinstance(expr, Constant) else operands[expr.position])
        key = (expr, tuple(operands))
        if key not in self._subscripts:
            self._subscripts[key] = affine_build.apply(self.builder, AffineMap(len(operands), 0, [expr]), operands)
        return self._subscripts[key]

    def _position(self, loop: int, lane: int) -> tuple[Index, int]:
        """Two terms whose sum is the iteration of that lane. A lane that is masked off repeats the last valid one."""
        start, _, valid = self.spans[loop]
        if valid is None or lane == 0:
            return start, lane
        if isinstance(valid, int):
            return start, min(lane, valid - 1)
        if (loop, lane) not in self._clamped:
            limits = AffineMap(2, 0, [Dim(0) + lane, Dim(0) + Dim(1) - 1])
            self._clamped[loop, lane] = affine_build.minimum(self.builder, limits, [self.constants.index(start), valid])
        return self._clamped[loop, lane], 0
