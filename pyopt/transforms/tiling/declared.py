"""The tiling of an op that only says which of its dimensions go together. This is what plugins use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pyopt.analysis.boxes import Range, Tile
from pyopt.analysis.index_expr import Expr
from pyopt.analysis.index_values import IndexValues
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import DYNAMIC, TensorType
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.tiling.emit import TileBuilder
from pyopt.transforms.tiling.tilable import Tilable, operand_name


class Tiling:
    """Declares that an op on tensors can be done in independent parts: `Tiling(input="row _", output="row _")`.

    Each keyword names an operand, and has a word for each of its dimensions. A name is a loop: the op, run on one
    range of it in all operands, gives that range of its results. `_` is a dimension that it needs whole. The op's last
    operands are its inits, one for each result, and each of those has every loop once. Other operands are passed whole.
    """

    def __init__(self, *, reads_inits: bool = True, **dimensions: str) -> None:
        """Without `reads_inits`, the op promises to overwrite every element of its inits unread."""
        self.reads_inits = reads_inits
        self.dimensions: Mapping[str, Sequence[str]] = {name: words.split() for name, words in dimensions.items()}
        self.loops = list({word: None for words in self.dimensions.values() for word in words if word != "_"})
        """In the order in which they first appear."""

    def __call__(self, op: Operation, values: IndexValues) -> Tilable:
        return _DeclaredTiling(op, values)


class _DeclaredTiling(Tilable):
    def __init__(self, op: Operation, values: IndexValues) -> None:
        super().__init__(op, values)
        declared = op.definition.tiling
        assert isinstance(declared, Tiling)
        self._declared = declared
        self._subscripts: list[Sequence[int | None] | None] = [None] * len(op.operands)
        """For each operand that was declared, the loop along each of its dimensions."""
        for name in op.definition.operands:
            if (words := declared.dimensions.get(name)) is not None:
                loops = [None if word == "_" else declared.loops.index(word) for word in words]
                for at in range(len(op.operands))[op.definition.operand_span(op, name)]:
                    self._subscripts[at] = loops

    def unsliceable(self) -> Refusal | None:
        op, every_loop = self.op, list(range(len(self._declared.loops)))
        if unknown := self._declared.dimensions.keys() - op.definition.operands.keys():
            return Refusal("not-tilable", f"its tiling names '{min(unknown)}', which is none of its operands")
        if not op.results or [init.type for init in self.inits] != [result.type for result in op.results]:
            return Refusal("not-tilable", "its last operands do not have the types of its results")
        for at, loops in enumerate(self._subscripts):
            name, type_ = operand_name(op, at), op.operands[at].type
            if loops is not None and not (isinstance(type_, TensorType) and type_.rank == len(loops)):
                return Refusal("not-tilable", f"its tiling takes {name} for a tensor of rank {len(loops)}")
            if at >= self.first_init and sorted([loop for loop in loops or () if loop is not None]) != every_loop:
                return Refusal("not-tilable", f"its tiling does not give the init {name} each loop once")
        return super().unsliceable()

    def extents(self) -> Sequence[Expr]:
        loops = self._subscripts[self.first_init] or ()
        return [self.values.size(self.inits[0], loops.index(loop)) for loop in range(len(self._declared.loops))]

    def loops_for(self, operand: int, tile: Tile) -> Tile | Refusal:
        work: list[Range | None] = [None] * len(self._declared.loops)
        for dim, (span, loop) in enumerate(zip(tile, self._subscripts[operand] or [None] * len(tile), strict=True)):
            if span is None:
                continue
            if loop is None or work[loop] is not None:
                reason = f"it needs dimension {dim} of {operand_name(self.op, operand)} whole, and that is tiled"
                return Refusal("needs-whole-dimension", reason, remedy=f"leave dimension {dim} whole")
            work[loop] = span
        return tuple(work)

    def operand_tiles(self, loops: Tile) -> list[Tile] | Refusal:
        ranks = [value.type.rank if isinstance(value.type, TensorType) else 0 for value in self.op.operands]
        return [
            tuple([None if loop is None else loops[loop] for loop in subscripts or [None] * rank])
            for subscripts, rank in zip(self._subscripts, ranks, strict=True)
        ]

    def overwrites(self, result: int) -> bool:
        return not self._declared.reads_inits

    def become_tile(self, loops: Tile, operands: Sequence[Value], tiles: TileBuilder) -> Sequence[Value]:
        """The op's checks may want its operands to have one type, so what was equally static before stays so."""
        before = [value.type for value in self.op.operands]
        retyped = list(operands)
        for at, subscripts in enumerate(self._subscripts):
            if subscripts is not None:
                alike = [
                    other.type_as(TensorType).shape
                    for other, type_, its_subscripts in zip(operands, before, self._subscripts, strict=True)
                    if type_ is before[at] and its_subscripts == subscripts
                ]
                shape = [
                    next((size for size in sizes if size != DYNAMIC), DYNAMIC) for sizes in zip(*alike, strict=True)
                ]
                retyped[at] = tiles.cast(operands[at], shape)
        return super().become_tile(loops, retyped, tiles)
