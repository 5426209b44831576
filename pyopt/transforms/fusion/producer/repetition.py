"""Whether computing a tile in each iteration of some loops computes an element twice. Only the cost depends on it."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.boxes import Range, Tile, as_box
from pyopt.analysis.coverage import partition_failure, union_over
from pyopt.analysis.index_expr import (
    MAX,
    MIN,
    Atom,
    Counter,
    Expr,
    alternatives,
    atoms_in,
    is_nonnegative,
    linear_in,
    values_in,
)
from pyopt.analysis.index_values import IndexValues
from pyopt.ir.interfaces import AffineLoop, CountedLoop, LoopLike


def repeating_loop(
    tile: Tile, shape: Sequence[Expr], loops: Sequence[LoopLike], values: IndexValues
) -> LoopLike | None:
    """One of the nested `loops` whose iterations are not proved to have tiles that lie apart."""
    box = as_box(tile, shape)
    steps: dict[Atom, int] = {}
    owners: dict[Atom, LoopLike] = {}
    for loop in loops:
        found = _steps_of(loop, values)
        if found is None or not all(any(span.mentions(atom) for span in box) for atom in found):
            return loop
        steps |= found
        owners |= dict.fromkeys(found, loop)
    variables = {variable for loop in loops for variable in loop.induction_variables}
    for value in [value for span in box for value in values_in(span.offset)]:
        if value not in variables and value.is_defined_inside(loops[0]):
            return loops[0]
    left = _not_apart(list(box), steps)
    if left is None:
        return None
    counters = [atom for atom in steps if isinstance(atom, Counter)]
    if len(counters) == len(steps) and (
        union_over(box, counters, shape) or not partition_failure(box, shape, counters)
    ):
        return None
    return owners[left]


def _steps_of(loop: LoopLike, values: IndexValues) -> dict[Atom, int] | None:
    """The atoms that tell its iterations apart, each with how much it grows at a time."""
    if isinstance(loop, CountedLoop):
        counters = values.counters(loop)
        return None if counters is None else dict.fromkeys(counters, 1)
    if isinstance(loop, AffineLoop):
        pairs = zip(loop.induction_variables, loop.steps, strict=True)
        return {atom: step for variable, step in pairs for atom in atoms_in(values.of(variable))}
    return None


def _not_apart(spans: list[Range], steps: dict[Atom, int]) -> Atom | None:
    """An atom for which no dimension is found where one step moves the tile by at least its own length."""
    for atom, step in reversed(steps.items()):
        if not any(_steps_over(span, atom, step, steps) for span in spans):
            return atom
    return None


def _steps_over(span: Range, atom: Atom, step: int, steps: dict[Atom, int]) -> bool:
    span = _before_clamping(span, atom)
    line = linear_in(span.offset, atom)
    if line is None or any(other in steps for part in line for other in atoms_in(part)):
        return False
    lengths = [(size - 1) * span.stride + 1 for size in alternatives(span.size, MIN)]
    return any(is_nonnegative(line[1] * step * sign - length) for length in lengths for sign in (1, -1))


def _before_clamping(span: Range, atom: Atom) -> Range:
    """Ranges that lie apart still do when their ends are clamped to a tensor, as those of a pad's input are."""
    start = _unclamped(span.offset, atom)
    return span if start == span.offset else Range(start, _unclamped(span.offset + span.size, atom) - start)


def _unclamped(expr: Expr, atom: Atom) -> Expr:
    for kind in (MIN, MAX):
        options = alternatives(expr, kind)
        moving = [option for option in options if atom in atoms_in(option)]
        if len(options) > 1 and len(moving) == 1:
            return _unclamped(moving[0], atom)
    return expr
