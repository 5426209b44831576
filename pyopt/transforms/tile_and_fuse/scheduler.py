"""What the kernels and the row groups of one run share, and the two steps that both are built from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import prod

from pyopt.dialects.linalg.views import LinalgOp
from pyopt.ir.core import Operation, Value
from pyopt.ir.elements import element_bytes
from pyopt.transforms.fusion import fuse_producer
from pyopt.transforms.remarks import Refusal
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.scheduling.peel import peel
from pyopt.transforms.scheduling.tile import tile
from pyopt.transforms.scheduling.tile_plan import LoopKind
from pyopt.transforms.structured import on_tensors
from pyopt.transforms.target import Target
from pyopt.transforms.vectorize.nest import Access, Nest, read_nest
from pyopt.transforms.vectorize.register_tile import likely_extent


class Scheduler:
    def __init__(self, context: Context, target: Target, reassociate: bool) -> None:
        self.context = context
        self.target = target
        self.reassociate = reassociate
        self.has_changed = False

    def nest_of(self, value: Value, user: Operation) -> Nest | None:
        """The structured op that computes a value, if it stands in the user's block and can run on vectors."""
        op = value.op
        nest = read_nest(self.context, op) if on_tensors(op) and op.parent is user.parent else None
        return nest if isinstance(nest, Nest) else None

    def tile_group(
        self, last: Nest, producers: Sequence[LinalgOp], sizes: Mapping[int, int], kind: LoopKind
    ) -> tuple[list[Operation], list[LinalgOp]]:
        """Tile the last op of a group by `sizes`, in their order, and fuse the others, each after its users.

        Gives the loops, and the producers as they now stand. An op that a primitive refuses stays where it is.
        """
        context = self.context
        cuts = {loop: size for loop, size in sizes.items() if last.most(loop) > size}
        listed = [cuts.get(loop, 0) for loop in range(len(last.extents))]
        tiled = tile(context, last.op, listed, loop=kind, interchange=list(cuts))
        if isinstance(tiled, Refusal):
            context.remarks.missed("scheduled", last.op, tiled)
        if isinstance(tiled, Refusal) or not tiled.loops:
            return [], list(producers)
        self.has_changed = True
        placed = []
        for producer in producers:
            fused = fuse_producer(context, producer, tiled.loops[0])
            if isinstance(fused, Refusal):
                context.remarks.missed("fused", producer, fused)
            placed.append(fused.ops[0] if not isinstance(fused, Refusal) and on_tensors(fused.ops[0]) else producer)
        return [*tiled.loops], placed

    def peel_nest(self, loops: Sequence[Operation]) -> list[Operation]:
        """Peel each dimension of each loop, outermost first, so that full tiles have static sizes.

        Gives the first loop and its copies.
        """
        dims = [(loop, dim) for loop in loops for dim in range(len(getattr(loop, "induction_variables", ())))]
        return self._peel(dims, loops[0]) if dims else []

    def _peel(self, dims: Sequence[tuple[Operation, int]], first: Operation) -> list[Operation]:
        if not dims:
            return [first]
        peeled = peel(self.context, *dims[0])
        versions = self._peel(dims[1:], first)
        if not isinstance(peeled, Refusal):
            rest = [(peeled.copies[loop], dim) for loop, dim in dims[1:]]
            versions += [copy for copy in self._peel(rest, peeled.copies.get(first, first)) if copy is not first]
        return versions


def bytes_of(nest: Nest, access: Access, without: Sequence[int] = ()) -> int:
    """Roughly the size of an operand, for one iteration of the loops in `without`."""
    sizes = [
        max([likely_extent(nest, loop) for loop in subscript.dims() if loop not in without], default=1)
        for subscript in access.indexing.results
    ]
    return prod(sizes) * element_bytes(access.element)


def loops_across(user: Nest, read: Access, producer: Nest, result: int) -> dict[int, int]:
    """For each loop of the user that runs along a dimension of the producer's result, the producer's loop along it."""
    ours, theirs = read.indexing.results, producer.writes[result].indexing.results
    pairs = [(getattr(a, "position", None), getattr(b, "position", None)) for a, b in zip(ours, theirs, strict=True)]
    return {a: b for a, b in pairs if a is not None and b is not None and read.strides[a]}
