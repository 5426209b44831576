"""Whether tiles change the order in which a reduction meets its elements, and whether that order matters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pyopt.analysis.index_expr import Expr, is_nonnegative
from pyopt.dialects.arith.families import OVERFLOW
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Structured
from pyopt.transforms.tiling.combiners import COMBINERS


def keeps_order(accumulating: Sequence[int], extents: Sequence[Expr], sizes: Mapping[int, Expr]) -> bool:
    """`sizes` has the tile size of each loop that is cut, in the order of the new loops."""
    running = [dim for dim in accumulating if extents[dim] != 1]
    across_tiles = [dim for dim, size in sizes.items() if dim in running and not is_nonnegative(size - extents[dim])]
    # The order is kept if the new loops are the outermost ones, and all but the last step by single elements.
    return across_tiles == running[: len(across_tiles)] and all(sizes[dim] == 1 for dim in across_tiles[:-1])


def commutes(op: Operation) -> bool:
    """Whether each result is its init, combined with terms that depend on no accumulator."""
    if not isinstance(op, Structured):
        return False
    accumulators, terminator = op.body.arguments[len(op.inputs) :], op.body.terminator
    if len(accumulators) != len(terminator.operands):
        return False
    return all(map(_only_combines, accumulators, terminator.operands))


def _only_combines(accumulator: Value, yielded: Value) -> bool:
    combiner = yielded.op
    if combiner is None or combiner.definition not in COMBINERS:
        return False
    # An op that promises not to overflow could break that promise in another order.
    may_wrap = combiner.properties.get("overflowFlags") in (None, OVERFLOW["none"])
    return may_wrap and accumulator.uses == {combiner: 1} and list(yielded.uses.values()) == [1]
