"""Proves that the boxes which a loop's iterations write partition a tensor: they cover it, and no two overlap.

The proof takes one counter at a time, and replaces the boxes along it by their union. That works for tilings by size
or by count, ragged or not, reversed, interleaved, or flattened into one loop. Where it fails and all is constant,
`enumeration` settles the question.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.analysis.boxes import Box, Range, Tile
from pyopt.analysis.enumeration import FailureKind, PartitionFailure, enumerate_tiling
from pyopt.analysis.index_expr import (
    FLOORDIV,
    MAX,
    MIN,
    MOD,
    Atom,
    Compound,
    Counter,
    Expr,
    alternatives,
    atoms_in,
    bounds,
    ceildiv,
    divide_exactly,
    is_nonnegative,
    linear_in,
    minimum,
    of_atom,
    recombined,
    same,
    substitute,
)


def partition_failure(
    box: Box,
    extents: Sequence[Expr],
    counters: Sequence[Counter],
    simplify: Callable[[Expr], Expr] | None = None,
    assume_coverage: bool = False,
) -> PartitionFailure | None:
    """What keeps the boxes from being a proved partition of a tensor. `simplify` adds what else is known.

    With `assume_coverage`, tiles that start at 0 and leave no hole are taken to reach the end, unless they cannot.
    """
    if simplify is not None:
        renewed = {old: Counter(old.order, old.value, old.start, old.step, simplify(old.trips)) for old in counters}
        new_atoms: dict[Atom, Expr] = {old: of_atom(new) for old, new in renewed.items()}
        box = tuple(span.rewritten(lambda expr: substitute(simplify(expr), new_atoms.get)) for span in box)
        return partition_failure(
            box, [simplify(extent) for extent in extents], list(renewed.values()), None, assume_coverage
        )
    for counter in counters:
        if not any(span.mentions(counter) for span in box):
            return PartitionFailure(FailureKind.REPEATED, counter=counter)
    merged = union_over(box, counters, extents)
    if merged is None:
        return enumerate_tiling(box, extents, counters)
    # A gap that is certain is worth more to the user than one that is only possible.
    gaps = [gap for dim, span in enumerate(merged) if (gap := _gap(span, extents[dim], dim))]
    if not gaps or (assume_coverage and all(map(_may_only_stop_short, gaps))):
        return None
    certain = next((gap for gap in gaps if gap.kind is FailureKind.UNCOVERED), None)
    counted = certain or enumerate_tiling(box, extents, counters)
    return gaps[0] if counted is not None and counted.kind is FailureKind.IRREGULAR else counted


def _may_only_stop_short(gap: PartitionFailure) -> bool:
    """An inner loop that fills one tile of an outer loop starts at that tile's offset, and so never counts."""
    covered = gap.covered
    return (
        gap.kind is FailureKind.MAYBE_UNCOVERED and covered is not None and covered.offset == 0 and covered.stride == 1
    )


def _gap(covered: Range, extent: Expr, dim: int) -> PartitionFailure | None:
    if covered.is_whole(extent):
        return None
    is_certain = bounds(covered.offset)[0] > 0 or bounds(extent - covered.size)[0] > 0 or bounds(covered.stride)[0] > 1
    return PartitionFailure(
        FailureKind.UNCOVERED if is_certain else FailureKind.MAYBE_UNCOVERED, dim=dim, covered=covered, extent=extent
    )


def moving_part(box: Box, counters: Sequence[Counter]) -> Tile:
    """The tile that a box of a partition is: whole in each dimension along which it does not move."""
    return tuple([span if any(span.mentions(counter) for counter in counters) else None for span in box])


def union_over(box: Box, counters: Sequence[Counter], extents: Sequence[Expr]) -> Box | None:
    """The box that the iterations make up together, if they make one and no two of them overlap."""
    spans, left = _with_digits(list(box), list(counters))
    while left:
        for counter in reversed(left):
            moved = [dim for dim, span in enumerate(spans) if span.mentions(counter)]
            if len(moved) == 1 and (merged := _union_along(spans[moved[0]], counter, extents[moved[0]])):
                spans[moved[0]] = merged
                left.remove(counter)
                break
        else:
            return None
    return tuple(spans)


def _union_along(span: Range, counter: Counter, extent: Expr) -> Range | None:
    if counter in atoms_in(span.stride):
        return None
    if merged := _side_by_side(_unclamped(span, counter), counter) or _interleaved(span, counter, extent):
        return merged
    backwards: dict[Atom, Expr] = {counter: counter.trips - 1 - of_atom(counter)}
    return _side_by_side(span.rewritten(lambda expr: substitute(expr, backwards.get)), counter)


def _unclamped(span: Range, counter: Counter) -> Range:
    """The same positions. An offset that is held at the end only while the range is empty may as well run on."""
    offsets = alternatives(span.offset, MIN)
    for start, end in (offsets, offsets[::-1]) if len(offsets) == 2 else ():
        line = None if counter in atoms_in(end) else linear_in(start, counter)
        if line is not None and span.same_as(Range(start, line[1]).cut_off_at(end)):
            return Range(start, span.size)
    return span


def _side_by_side(span: Range, counter: Counter) -> Range | None:
    """Tile k starts k full tiles in, and is full or is cut off at a fixed end."""
    line = linear_in(span.offset, counter)
    if line is None:
        return None
    start, advance = line
    stride = advance if span.size == 1 and bounds(advance)[0] > 0 else span.stride
    full = divide_exactly(advance, stride)
    if full is None or not (_is_forward(full, counter) or (same(span.size, full) and is_nonnegative(counter.trips))):
        return None
    if same(span.size, full):
        return Range(start, counter.trips * full, stride)
    clamped = alternatives(span.size, MAX)
    size = next(option for option in clamped if option != 0) if len(clamped) == 2 and 0 in clamped else span.size
    limits = [limit for limit in alternatives(size, MIN) if counter in atoms_in(limit)]
    ends = [limit + full * of_atom(counter) for limit in limits]
    if not same(size, minimum(full, *limits)) or any(counter in atoms_in(end) for end in ends):
        return None
    return Range(start, minimum(*ends, *[trips * full for trips in alternatives(counter.trips, MIN)]), stride)


def _interleaved(span: Range, counter: Counter, extent: Expr) -> Range | None:
    """Tile k holds the positions k, k + n, k + 2n and so on, where n is the number of tiles."""
    line = linear_in(span.offset, counter)
    if line is None or line[1] != 1 or not same(span.stride, counter.trips) or bounds(span.stride)[0] <= 0:
        return None
    if counter not in atoms_in(span.size):
        return Range(line[0], span.size * counter.trips)
    return Range(line[0], extent) if same(span.size, ceildiv(extent - of_atom(counter), span.stride)) else None


def _is_forward(advance: Expr, counter: Counter) -> bool:
    """Whether `advance` is not negative. A loop's step is positive, whatever else is known of it."""
    if is_nonnegative(advance):
        return True
    steps = divide_exactly(advance, counter.step)
    if steps is not None and is_nonnegative(steps):
        return True
    # So is a divisor, such as the tile size in a trip count of ceildiv(N, T).
    return any(
        isinstance(atom, Compound) and atom.kind == FLOORDIV and atom.operands[1] == advance
        for atom in atoms_in(counter.trips)
    )


def _with_digits(spans: list[Range], counters: list[Counter]) -> tuple[list[Range], list[Counter]]:
    """Split each counter that is used as `k floordiv m` and `k mod m` into two, as if there were two loops."""
    for atom in [atom for span in spans for expr in span for atom in atoms_in(expr)]:
        if not isinstance(atom, Compound) or atom.kind not in (FLOORDIV, MOD):
            continue
        dividend, base = atom.operands
        counter = next((counter for counter in counters if dividend == of_atom(counter)), None)
        if counter is None or any(other in atoms_in(base) for other in counters):
            continue
        rounds = divide_exactly(counter.trips, base)
        if rounds is None:
            continue
        major = Counter(hash((counter.order, 0)), counter.value, 0, 1, rounds)
        minor = Counter(hash((counter.order, 1)), counter.value, 0, 1, base)
        quotient = 0 if rounds == 1 else of_atom(major)
        digits: dict[Atom, Expr] = {
            counter: quotient * base + of_atom(minor),
            Compound(FLOORDIV, atom.operands, 0, 0): quotient,
            Compound(MOD, atom.operands, 0, 0): of_atom(minor),
        }
        split = [Range(*[recombined(substitute(expr, digits.get)) for expr in span]) for span in spans]
        others = [other for other in counters if other is not counter]
        return _with_digits(split, [*others, minor] if rounds == 1 else [*others, major, minor])
    return spans, counters


def walks_upwards(tile: Tile, dim: int, counters: Sequence[Counter]) -> bool:
    """Whether the tiles of a partition that differ only along `dim` are visited from its start to its end."""
    spans, digits = _with_digits([span or Range(0, 0) for span in tile], list(counters))
    walked = spans.pop(dim)
    along = [digit for digit in digits if walked.mentions(digit)]
    if len(along) != 1 or walked.stride != 1 or any(span.mentions(along[0]) for span in spans):
        return False
    line = linear_in(walked.offset, along[0])
    return line is not None and _is_forward(line[1], along[0])
