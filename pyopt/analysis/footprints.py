"""Which elements of a memref or tensor an op touches, and whether they are sure to exist."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.boxes import Box, Range
from pyopt.analysis.facts import Facts
from pyopt.analysis.index_expr import Expr, is_nonnegative
from pyopt.ir.affine_expr import ADD, MUL, Binary, Constant
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import Access, AppliedMap
from pyopt.ir.types import TensorType


class Footprint(NamedTuple):
    """The op touches no element of `whole` outside `box`, and is defined if all of the box exists."""

    whole: Value
    box: Box


def footprint(op: Operation, facts: Facts) -> Footprint | None:
    """None for an op that is no plain access, or whose extent is not known."""
    access = _access_of(op)
    if access is None:
        return None
    of, offsets = facts.values_in(op.parent).of, access.offsets
    starts = facts.evaluate(offsets, op.parent) if isinstance(offsets, AppliedMap) else [*map(of, offsets)]
    ones = [1] * len(starts)
    spans = zip(starts, access.sizes or ones, access.strides or ones, strict=True)
    box = tuple([Range(start, of(size), of(stride)) for start, size, stride in spans if start is not None])
    return Footprint(access.whole, box) if len(box) == len(starts) else None


def _access_of(op: Operation) -> Access | None:
    return None if op.definition.footprint is None else op.definition.footprint(op)


def cannot_trap(op: Operation, known: Sequence[Expr], facts: Facts) -> bool:
    """Whether `known` rules out the only way in which an access can fail, which is to be out of bounds."""
    access = _access_of(op)
    if access is None or "alignment" in op.properties or _has_part_of_unknown_size(op, access.whole):
        return False
    if isinstance(access.offsets, AppliedMap) and _divides_by_variable(access.offsets):
        return False
    found = footprint(op, facts)
    return found is not None and is_in_bounds(found, known, facts)


def _has_part_of_unknown_size(op: Operation, whole: Value) -> bool:
    """An inserted tensor must also have the sizes that the op states, which is evident only if they are static."""
    others = list(op.operands)
    others.remove(whole)
    return any(isinstance(other.type, TensorType) and not other.type.is_static for other in others)


def _divides_by_variable(subscripts: AppliedMap) -> bool:
    parts = [part for result in subscripts.map.results for part in result.walk() if isinstance(part, Binary)]
    return any(part.kind not in (ADD, MUL) and not isinstance(part.rhs, Constant) for part in parts)


def is_in_bounds(found: Footprint, known: Sequence[Expr], facts: Facts) -> bool:
    for dim, (offset, size, stride) in enumerate(found.box):
        if not is_nonnegative(stride - 1) or not facts.proves(offset, known) or not facts.proves(size, known):
            return False
        last = offset + (size - 1) * stride
        end = facts.values_in(found.whole.block).size(found.whole, dim)
        if not facts.proves(end - 1 - last, known) or not facts.proves(end - 1 - offset, known):
            return False
    return True
