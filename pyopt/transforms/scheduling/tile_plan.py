"""Decides whether an op can be tiled as asked. Nothing here changes the IR. docs/tiling.md lists the refusals."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from pyopt.analysis.boxes import Range, Tile
from pyopt.analysis.index_expr import (
    Counter,
    Expr,
    bounds,
    ceildiv,
    divide_exactly,
    is_nonnegative,
    minimum,
    of_atom,
    spell,
)
from pyopt.analysis.index_values import IndexValues
from pyopt.dialects.cf import ops as cf
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.builder import Builder
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import counted
from pyopt.ir.effects import EffectKind
from pyopt.ir.interfaces import Index, Structured
from pyopt.ir.types import INDEX
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.buffer_safety import unsafe_overlap
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.tiling.indices import IndexBuilder
from pyopt.transforms.tiling.reductions import commutes, keeps_order
from pyopt.transforms.tiling.tilable import Tilable

LoopKind: TypeAlias = Literal["for", "forall"]


class Cut(NamedTuple):
    """One of an op's loops, divided into tiles."""

    dim: int
    extent: Expr
    size: Expr
    """Of a full tile."""
    tiles: Expr | None = None
    """Their number, if that was given. The new loop then counts tiles, and otherwise it steps through elements."""

    @property
    def upper_bound(self) -> Expr:
        return self.extent if self.tiles is None else self.tiles

    @property
    def step(self) -> Expr:
        return self.size if self.tiles is None else 1

    def future_variable(self) -> Expr:
        """The induction variable of the new loop, as the analyses will read it once the loop exists."""
        trips = ceildiv(self.upper_bound, self.step)
        counter = Counter(-1 - self.dim, Value(INDEX, None, None, 0), 0, self.step, trips, self.upper_bound)
        return 0 if trips == 1 else self.step * of_atom(counter)

    def span(self, variable: Expr) -> Range:
        """The tile for one value of the new loop's induction variable."""
        if self.tiles is None:
            is_even = divide_exactly(self.extent, self.size) is not None
            return Range(variable, self.size if is_even else minimum(self.extent - variable, self.size))
        start = variable * self.size
        if self.size * self.tiles == self.extent:
            return Range(start, self.size)
        # The last tiles may be empty. MLIR's bounds checks reject even an empty slice that starts beyond the end.
        return Range(start, self.size).cut_off_at(self.extent, not is_nonnegative(self.extent - start))


class TilePlan(NamedTuple):
    tilable: Tilable
    cuts: list[Cut]
    """Outermost first."""
    loop: LoopKind
    mapping: ArrayAttr | None
    reorders_reduction: bool

    def work(self, variables: Sequence[Expr]) -> Tile:
        """What one iteration does, given an induction variable for each cut."""
        return _work(self.tilable, self.cuts, variables)

    def describe(self) -> str:
        steps = ", ".join([f"d{cut.dim} by {spell(cut.size)}" for cut in self.cuts])
        order = "; its reduction now combines the elements in another order" if self.reorders_reduction else ""
        return f"'{self.tilable.op.name}' with scf.{self.loop}: {steps}{order}"


def _work(tilable: Tilable, cuts: Sequence[Cut], variables: Sequence[Expr]) -> Tile:
    spans = {cut.dim: cut.span(variable) for cut, variable in zip(cuts, variables, strict=True)}
    return tuple([spans.get(dim) for dim in range(len(tilable.extents()))])


def plan_tiling(
    context: Context,
    op: Operation | Tilable,
    sizes: Sequence[Index] = (),
    *,
    loop: LoopKind = "for",
    interchange: Sequence[int] = (),
    num_threads: Sequence[Index] = (),
    mapping: ArrayAttr | None = None,
) -> TilePlan | Refusal:
    """The arguments are those of `tile`. The plan has no cuts if every size is 0."""
    tilable = op if isinstance(op, Tilable) else sliceable(op, context.values)
    if isinstance(tilable, Refusal):
        return tilable
    cuts = cuts_of(tilable, sizes, num_threads, interchange)
    if isinstance(cuts, Refusal):
        return cuts
    if not cuts:
        return TilePlan(tilable, [], loop, None, False)
    extents, size_of = tilable.extents(), {cut.dim: cut.size for cut in cuts}
    is_in_order = loop == "for" and keeps_order(range(len(extents)), extents, size_of)
    refusal = unfit_mapping(mapping, loop, cuts) or unfit_for_tiles(tilable, cuts, is_in_order)
    refusal = refusal or (_races(tilable, cuts) if loop == "forall" else None)
    if refusal := refusal or (None if tilable.op.results else unsafe_overlap(tilable, context.aliasing)):
        return refusal
    reorders = not keeps_order(tilable.accumulating_loops(), extents, size_of)
    if reorders and not commutes(tilable.op):
        return Refusal(
            "reduction-order",
            "the tiles would combine its elements in another order, and its body is no plain sum, product, minimum, "
            "maximum or bitwise reduction",
            remedy="tile only the outermost reduced dimension",
        )
    return TilePlan(tilable, cuts, loop, mapping, reorders)


def sliceable(op: Operation, values: IndexValues) -> Tilable | Refusal:
    if op.definition.tiling is None:
        return Refusal("not-tilable", f"pyopt does not know the tiles of '{op.name}'")
    tilable: Tilable = op.definition.tiling(op, values)
    return tilable.unsliceable() or tilable


def cuts_of(
    tilable: Tilable, sizes: Sequence[Index], counts: Sequence[Index], interchange: Sequence[int]
) -> list[Cut] | Refusal:
    """A cut for each loop of the op that has a size, or else a count, other than 0."""
    values, extents = tilable.values, tilable.result_extents()
    place = IndexBuilder(Builder.before(tilable.op), values)
    cuts = []
    for dim in dict.fromkeys([*interchange, *range(len(extents))]):
        if not 0 <= dim < len(extents):
            continue
        size, count = (numbers[dim] if dim < len(numbers) else 0 for numbers in (sizes, counts))
        is_counted = values.of(size) == 0
        given = count if is_counted else size
        if isinstance(given, Value) and (given.type is not INDEX or not place.is_available(given)):
            return Refusal("bad-size", f"the tile size for d{dim} is no index that is defined before the op", given.op)
        number = values.of(given)
        if bounds(number)[1] < 0:
            return Refusal("bad-size", f"the tile size for d{dim} is negative")
        if number != 0:
            extent = extents[dim]
            cuts.append(Cut(dim, extent, ceildiv(extent, number), number) if is_counted else Cut(dim, extent, number))
    return cuts


def unfit_mapping(mapping: ArrayAttr | None, loop: LoopKind, cuts: Sequence[Cut]) -> Refusal | None:
    if mapping is None or not mapping.items or (loop == "forall" and len(mapping.items) == len(cuts)):
        return None
    made = counted(len(cuts), "dimension") if loop == "forall" else "no scf.forall"
    return Refusal("bad-mapping", f"the mapping has {counted(len(mapping.items), 'item')}, but the tiling has {made}")


def unfit_for_tiles(tilable: Tilable, cuts: Sequence[Cut], is_in_order: bool = False) -> Refusal | None:
    """Why the op's work cannot be done in those pieces. `is_in_order` says that its points keep their order."""
    if refusal := None if is_in_order else _effects(tilable.op):
        return refusal
    sliced = tilable.operand_tiles(_work(tilable, cuts, [cut.future_variable() for cut in cuts]))
    return sliced if isinstance(sliced, Refusal) else None


def _effects(op: Operation) -> Refusal | None:
    """Reads see the same memory in any order, and the same assertions are made."""
    for nested in list(op.walk())[0 if op.results else 1 :]:  # `unsafe_overlap` judges an op's own buffers.
        effects = nested.definition.effects(nested)
        if nested.definition is not cf.ASSERT and any(effect.kind is not EffectKind.READ for effect in effects):
            reason = f"its body has '{nested.name}', whose effects would happen in another order"
            return Refusal("body-has-effects", reason, nested, "this op has effects", "move that op out of the body")
    return None


def _races(tilable: Tilable, cuts: Sequence[Cut]) -> Refusal | None:
    op, accumulating = tilable.op, tilable.accumulating_loops()
    for cut in cuts:
        if cut.dim in accumulating or (isinstance(op, Structured) and op.reduces[cut.dim]):
            reason = f"its loop d{cut.dim} is a reduction, and the iterations of scf.forall would race on one result"
            return Refusal("parallel-reduction", reason, remedy=f"give d{cut.dim} the size 0, or use loop=for")
    return None
