"""Shrinks a local buffer to the part of it that is in use at one time.

Say that all accesses stand in one loop, and that in some dimension their subscripts differ only by constants and move
steadily with that loop. They then lie in a window that slides along the dimension and never returns, so subscripts
modulo the window's width tell apart all elements that are still needed. If the windows of two iterations do not meet,
each iteration has its own part of the buffer, and the same argument holds for the next loop within.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyopt.analysis.facts import Facts
from pyopt.analysis.index_expr import Counter, Expr, atoms_in, linear_in, values_in
from pyopt.dialects.affine import ops as affine
from pyopt.dialects.affine.folds.accesses import normalize_subscripts
from pyopt.dialects.affine.views import For, Subscripted
from pyopt.dialects.memref import ops as memref
from pyopt.dialects.memref.views import Allocation
from pyopt.dialects.rewriting import Rewriter
from pyopt.ir.affine_expr import Constant
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import Branch
from pyopt.ir.types import DYNAMIC, MemRefType
from pyopt.transforms.overlap import name_of
from pyopt.transforms.remarks import Refusal


class Contraction(NamedTuple):
    allocation: Allocation
    widths: dict[int, int]
    """The new size of each dimension that shrinks."""

    def shrunk_type(self, space: Attribute | None = None) -> MemRefType:
        old = self.allocation.result.type_as(MemRefType)
        shape = [self.widths.get(dim, size) for dim, size in enumerate(old.shape)]
        return MemRefType(shape, old.element, None, space or old.space)


def plan_contraction(allocation: Allocation) -> Contraction | Refusal:
    buffer = allocation.result
    type_, accesses = buffer.type_as(MemRefType), []
    for user in buffer.uses:
        if isinstance(user, Subscripted) and user.definition in (affine.LOAD, affine.STORE) and user.memref is buffer:
            accesses.append(user)
        elif user.definition is not memref.DEALLOC:
            return Refusal("other-use", f"{name_of(buffer)} is used by more than affine loads and stores", user)
    facts, widths = Facts(), {}
    subscripts = [facts.evaluate(access.subscripts, access.parent) for access in accesses]
    for loop in _common_loops(allocation, accesses) if type_.layout is None else ():
        windows = {
            dim: found for dim, each in enumerate(zip(*subscripts, strict=True)) if (found := _window(each, loop))
        }
        for dim, window in windows.items():
            if type_.shape[dim] == DYNAMIC or window.width < type_.shape[dim]:
                widths[dim] = window.width
        if not any(window.width <= window.pace for window in windows.values()):
            break
    if not widths:
        return Refusal("still-needed", f"any element of {name_of(buffer)} may be needed by a later iteration or loop")
    return Contraction(allocation, widths)


def _common_loops(allocation: Allocation, accesses: Sequence[Operation]) -> Iterator[For]:
    """The loops around all accesses and not around the allocation, outermost first, up to one of another kind."""
    around = list(accesses[0].ancestors()) if accesses else []
    inside = next((count for count, op in enumerate(around) if op.parent is allocation.parent), -1) + 1
    for op in reversed(around[:inside]):
        if not isinstance(op, For | Branch) or not all(map(op.encloses, accesses)):
            return
        if isinstance(op, For):
            yield op


class _Window(NamedTuple):
    width: int
    pace: int
    """How far it moves in each iteration."""


def _window(subscripts: Sequence[Expr | None], loop: For) -> _Window | None:
    first = subscripts[0]
    if first is None:
        return None
    offsets = [offset for each in subscripts if each is not None and isinstance(offset := each - first, int)]
    counters = [atom for atom in atoms_in(first) if isinstance(atom, Counter) and atom.value is loop.induction_variable]
    line = linear_in(first, counters[0]) if counters else None
    if line is None or len(offsets) < len(subscripts):
        return None
    start, pace = line
    if not isinstance(pace, int) or any(value.is_defined_inside(loop) for value in values_in(start)):
        return None
    return _Window(max(offsets) - min(offsets) + 1, abs(pace))


def contract(plan: Contraction, type_: MemRefType, rewriter: Rewriter) -> None:
    allocation, widths = plan
    kept = [size for dim, size in enumerate(allocation.sizes) if dim not in widths and not isinstance(size, int)]
    rewriter.release(allocation.dynamic_sizes)
    allocation.set_operand_group("dynamic_sizes", kept)
    rewriter.redefine(allocation.result, type_)
    for access in allocation.result.users:
        if isinstance(access, Subscripted):
            old = access.subscripts.map
            results = list(old.results)
            for dim, width in widths.items():
                results[dim] = Constant(0) if width == 1 else results[dim] % width
            access.set_property("map", AffineMap(old.dim_count, old.symbol_count, results))
            if set(widths.values()) == {1}:  # It would spell a `mod` out, which is harder to read.
                normalize_subscripts(access, rewriter)
