"""Which loads and stores move the very same memory, so that a register can stand in for it."""

from __future__ import annotations

from collections.abc import Hashable

from pyopt.analysis.facts import Facts
from pyopt.analysis.footprints import footprint, is_in_bounds
from pyopt.analysis.subsets import SubsetOp
from pyopt.analysis.windows import has_separate_lanes
from pyopt.ir.core import Operation


def location_of(op: Operation, facts: Facts) -> Hashable | None:
    """Equal for two plain loads or stores that move the same elements, arranged alike. None for any other access."""
    if op.definition.subset is None or "alignment" in op.properties:
        return None
    access = SubsetOp(op)
    found, lanes = footprint(op, facts), access.lanes
    if found is None or lanes.mask is not None or not has_separate_lanes(found):
        return None
    if not all(lanes.in_bounds) and not is_in_bounds(found, facts.known(op.parent), facts):
        return None
    return found, access.rule.kind, access.part.type, lanes.order
