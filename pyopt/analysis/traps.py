"""Whether an op may trap, given the sizes of its tensors and the bounds of the loops around it.

An op's definition judges by types alone, so to it nearly every op on dynamic sizes may trap.
"""

from __future__ import annotations

from math import prod

from pyopt.analysis.facts import Facts
from pyopt.analysis.footprints import cannot_trap, footprint, is_in_bounds
from pyopt.analysis.index_expr import same
from pyopt.analysis.size_ties import sizes_tied_by
from pyopt.dialects.linalg.views import Softmax
from pyopt.dialects.tensor.views import Cast, Empty, ExpandShape, SliceInsertion
from pyopt.ir.affine_expr import Dim
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import Structured
from pyopt.ir.types import TensorType


def may_trap_given(op: Operation, facts: Facts) -> bool:
    """Asks about the ops nested in `op` too. No assertion is among the facts, so the answer holds ahead of one."""
    return any(nested.definition.may_trap(nested) and not _is_proved_safe(nested, facts) for nested in op.walk())


def _is_proved_safe(op: Operation, facts: Facts) -> bool:
    values, known = facts.values_in(op.parent), facts.known(op.parent)
    if isinstance(op, Structured):
        is_plain = all(isinstance(subscript, Dim) for indexing in op.indexing_maps for subscript in indexing.results)
        return bool(op.results) and is_plain and all(same(*pair) for pair in sizes_tied_by(op, values))
    if isinstance(op, Softmax | Cast):
        has_rank = isinstance(op.source.type, TensorType)
        return has_rank and all(same(*pair) for pair in sizes_tied_by(op, values))
    if isinstance(op, Empty):
        return all(facts.proves(values.of(size), known) for size in op.dynamic_sizes)
    if isinstance(op, ExpandShape):
        sizes = [values.of(size) for size in op.output_shape]
        products = [prod([sizes[dim] for dim in group]) for group in op.reassociation]
        pairs = zip([*products, *sizes], [*values.shape(op.source), *values.shape(op.result)], strict=True)
        return bool(products) and all(same(*pair) for pair in pairs) and all(facts.proves(n, known) for n in sizes)
    if isinstance(op, SliceInsertion) and (box := footprint(op, facts)) is not None:
        fits = all(map(same, map(values.of, op.kept_sizes), values.shape(op.source)))
        return fits and is_in_bounds(box, known, facts)
    return cannot_trap(op, known, facts)
