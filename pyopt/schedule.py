"""The scheduling primitives, as the Python API offers them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any, SupportsIndex, TypeVar

from pyopt.analysis.index_values import fits
from pyopt.api import Module
from pyopt.ir.attributes import ArrayAttr, Attribute
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.limits import room_to_recurse
from pyopt.ir.types import INDEX
from pyopt.transforms.fusion import fuse_consumer, fuse_producer
from pyopt.transforms.fusion.loops import Fused
from pyopt.transforms.fusion.merging.primitive import fuse_loops
from pyopt.transforms.hoisting_log import Hoisted
from pyopt.transforms.licm.hoist import hoist
from pyopt.transforms.remarks import Refusal, Remarks
from pyopt.transforms.scheduling.context import Context
from pyopt.transforms.scheduling.peel import Peeled, peel
from pyopt.transforms.scheduling.tile import Tiled, tile
from pyopt.transforms.scheduling.tile_plan import LoopKind
from pyopt.transforms.scheduling.tile_reduction import TiledReduction, tile_reduction
from pyopt.transforms.scheduling.unroll import Unrolled, unroll
from pyopt.transforms.subset_hoisting.hoist import hoist_subsets

_T = TypeVar("_T")


class Refused(DiagnosticError):
    """A step of a schedule was not proved to keep the program's results. The module is as it was before that step."""

    def __init__(self, action: str, op: Operation, refusal: Refusal) -> None:
        remarks = Remarks(enabled=True)
        remarks.missed(action, op, refusal)
        [self.remark] = remarks.collected
        super().__init__(op.location, self.remark.message, *self.remark.notes)


class Schedule:
    """Transforms a module in place, op by op. Each step gives the new ops, or raises Refused.

    An op that an earlier step replaced still serves as an argument, and stands for what replaced it.
    """

    def __init__(self, module: Module | Operation, *, noalias_args: bool = False) -> None:
        """A pass gives its root. `noalias_args` promises that no two memref arguments of a function overlap."""
        self._module = module if isinstance(module, Module) else Module(module)
        self._module.verify()
        self._context = Context(noalias_args=noalias_args)

    def find(self, name: str, *, where: str | None = None) -> list[Operation]:
        """The ops of that name, in order. With `where`, only those that have that attribute."""
        return [op for op in self._module.walk(name) if where is None or where in op.attributes]

    def tile(
        self,
        op: Operation,
        sizes: Sequence[int | Value] = (),
        *,
        loop: LoopKind = "for",
        interchange: Sequence[int] = (),
        num_threads: Sequence[int | Value] = (),
        mapping: Attribute | None = None,
    ) -> Tiled:
        """Put loops around an op. A size of 0 leaves a loop of the op whole."""
        return self._step("tiled", tile, [op], **_tiling_options(sizes, loop, interchange, num_threads, mapping))

    def tile_reduction(
        self,
        op: Operation,
        sizes: Sequence[int | Value] = (),
        *,
        loop: LoopKind = "for",
        interchange: Sequence[int] = (),
        num_threads: Sequence[int | Value] = (),
        mapping: Attribute | None = None,
    ) -> TiledReduction:
        """Like `tile`, but a reduction gets partial results and a merge. Floats may then round differently."""
        options = _tiling_options(sizes, loop, interchange, num_threads, mapping)
        return self._step("tiled", tile_reduction, [op], **options)

    def fuse_consumer(self, op: Operation, loop: Operation) -> Fused:
        """Move a user of the loop's results into it, as deep as is legal."""
        return self._step("fused", fuse_consumer, [op, loop])

    def fuse_producer(self, op: Operation, loop: Operation, *, recompute: bool = False) -> Fused:
        """Compute in the loop the slices that it takes of an op's results."""
        return self._step("fused", fuse_producer, [op, loop], recompute=recompute)

    def fuse_loops(self, first: Operation, second: Operation) -> Operation:
        """Merge two loops with equal ranges, and give the merged one."""
        merged: Operation = self._step("fused", fuse_loops, [first, second])
        return merged

    def peel(self, loop: Operation, dim: int = 0, *, front: bool = False) -> Peeled:
        """Split the last, partial step off a loop, or with `front` the first step."""
        return self._step("peeled", peel, [loop], dim=_integer("dim", dim), front=front)

    def unroll(self, loop: Operation, factor: int | None = None) -> Unrolled:
        """Do `factor` iterations in each, or with None all of them without a loop."""
        return self._step("unrolled", unroll, [loop], factor=None if factor is None else _integer("factor", factor))

    def hoist(self, loop: Operation) -> Hoisted:
        """Move invariant ops out of a loop and the loops in it."""
        return self._step("hoisted", hoist, [loop])

    def hoist_subsets(self, loop: Operation) -> Hoisted:
        """Let a loop carry the slice or vector that it updates, in place of the whole tensor."""
        return self._step("hoisted", hoist_subsets, [loop])

    def _step(
        self, action: str, primitive: Callable[..., _T | Refusal], ops: Sequence[Operation], **options: Any
    ) -> _T:
        current = [self._current(action, op) for op in ops]
        self._context.invalidate()  # The caller may have edited the module since the last step.
        with room_to_recurse():
            outcome = primitive(self._context, *current, **options)
        if isinstance(outcome, Refusal):
            raise Refused(action, current[0], outcome)
        return outcome

    def _current(self, action: str, op: Operation) -> Operation:
        if not isinstance(op, Operation):
            raise TypeError(f"a step of a schedule takes an Operation, not {type(op).__name__}")
        found = self._context.current(op)
        if found is None or not self._module.op.encloses(found):
            raise Refused(action, op, Refusal("erased", f"this '{op.name}' is not in the module, or no longer"))
        return found


def _integer(name: str, number: Any) -> int:
    """Takes NumPy's integers too."""
    if not isinstance(number, SupportsIndex):
        raise TypeError(f"'{name}' takes integers, not {number!r}")
    if not fits(whole := operator.index(number), INDEX):
        raise ValueError(f"'{name}' takes 64-bit integers, not {whole}")
    return whole


def _indices(name: str, items: Iterable[int | Value]) -> list[int | Value]:
    if not isinstance(items, Iterable):
        raise TypeError(f"'{name}' is a list with an entry for each loop, not {items!r}")
    return [item if isinstance(item, Value) else _integer(name, item) for item in items]


def _tiling_options(
    sizes: Sequence[int | Value],
    loop: str,
    interchange: Sequence[int],
    num_threads: Sequence[int | Value],
    mapping: Attribute | None,
) -> dict[str, Any]:
    if loop not in ("for", "forall"):
        raise ValueError(f"'loop' is 'for' or 'forall', not {loop!r}")
    if mapping is not None and not isinstance(mapping, ArrayAttr):
        raise TypeError(f"'mapping' is an array attribute, not {mapping}")
    return {
        "sizes": _indices("sizes", sizes),
        "loop": loop,
        "interchange": [_integer("interchange", dim) for dim in interchange],
        "num_threads": _indices("num_threads", num_threads),
        "mapping": mapping,
    }
