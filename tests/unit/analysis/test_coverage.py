"""The prover's verdicts on random small tilings agree with counting how often each element is written."""

import collections
import itertools
import random

import pytest

from pyopt.analysis.boxes import Range
from pyopt.analysis.coverage import partition_failure, walks_upwards
from pyopt.analysis.enumeration import FailureKind, enumerate_tiling
from pyopt.analysis.index_expr import Counter, Unknown, ceildiv, floordiv, maximum, minimum, mod, of_atom, substitute

STYLES = ["whole", "stepped", "reversed", "threads", "interleaved"]
ORDERS = itertools.count(10)


def counter(trips):
    return Counter(next(ORDERS), None, 0, 1, trips)


def along(rng, style, extent, slip):
    """The trip count of one dimension, and its range as a function of the counter. `slip()` is 0, or a mistake."""
    tile, threads = rng.randint(1, 4), rng.randint(2, 3)
    shift, growth, shortfall = slip(), slip(), slip()
    if style == "whole":
        return 1, lambda k: Range(abs(shift), extent - abs(growth))
    if style == "interleaved":
        return threads + shortfall, lambda k: Range(k + abs(shift), ceildiv(extent - k, threads), threads + abs(growth))
    if style == "threads":
        share = ceildiv(extent, threads)
        return threads + shortfall, lambda k: Range(k * share, maximum(minimum(share + growth, extent - k * share), 0))
    count = ceildiv(extent, tile)

    def span(k):
        offset = (count - 1 - k if style == "reversed" else k) * tile + abs(shift)
        return Range(offset, minimum(tile + growth, extent - offset))

    return count + shortfall, span


def random_tiling(rng, extents, mistakes):
    def slip():
        return rng.choice([-1, 1]) if rng.random() < mistakes else 0

    dims = [along(rng, rng.choice(STYLES), extent, slip) for extent in extents]
    trips = [count for count, _ in dims]
    if len(dims) == 2 and all(count != 1 and count != 0 for count in trips) and rng.random() < 0.4:
        flat = counter(trips[0] * trips[1])
        is_diagonal = rng.random() < mistakes
        positions = floordiv(of_atom(flat), trips[1]), mod(of_atom(flat), trips[1])
        return tuple(span(positions[0 if is_diagonal else at]) for at, (_, span) in enumerate(dims)), [flat]
    counters = [None if count == 1 else counter(count) for count in trips]
    box = tuple(span(0 if k is None else of_atom(k)) for (_, span), k in zip(dims, counters, strict=True))
    return box, [k for k in counters if k is not None]


def writes(box, counters, known):
    """How often each element is written, or None if a size is negative, which no valid program has."""
    counts = collections.Counter()
    for point in itertools.product(*[range(substitute(k.trips, known.get)) for k in counters]):
        values = {**known, **dict(zip(counters, point, strict=True))}
        spans = [[substitute(expr, values.get) for expr in span] for span in box]
        if any(size < 0 for _, size, _ in spans):
            return None
        counts.update(itertools.product(*[range(start, start + size * step, step) for start, size, step in spans]))
    return counts


def is_partition(counts, sizes):
    return counts == collections.Counter(itertools.product(*map(range, sizes)))


@pytest.mark.parametrize("seed", range(3))
def test_a_constant_tiling_is_accepted_exactly_if_it_is_a_partition(seed):
    rng, verdicts = random.Random(seed), collections.Counter()
    for _ in range(150):
        sizes = [rng.randint(1, 9) for _ in range(rng.randint(1, 2))]
        box, counters = random_tiling(rng, sizes, mistakes=0.12)
        counts = writes(box, counters, {})
        if counts is None:
            continue
        expected, failure = is_partition(counts, sizes), partition_failure(box, sizes, counters)
        verdicts[expected] += 1
        assert (enumerate_tiling(box, sizes, counters) is None) == expected, box
        # A counter that moves nothing is refused outright, even if its loop runs once or writes nothing.
        assert (failure is None) == expected or failure.kind is FailureKind.REPEATED, box
        if failure is not None and failure.element is not None:
            assert counts[failure.element] > 1 if failure.kind is FailureKind.OVERLAP else counts[failure.element] == 0
    assert min(verdicts[True], verdicts[False]) > 20


@pytest.mark.parametrize("seed", range(2))
def test_a_proof_for_unknown_sizes_holds_for_each_size(seed):
    rng, verdicts = random.Random(seed), collections.Counter()
    for _ in range(60):
        unknowns = [Unknown(order, None, 0) for order in range(rng.randint(1, 2))]
        extents = [of_atom(unknown) for unknown in unknowns]
        box, counters = random_tiling(rng, extents, mistakes=0.1)
        is_proved = partition_failure(box, extents, counters) is None
        verdicts[is_proved] += 1
        for sizes in itertools.product((0, 1, 5, 6), repeat=len(unknowns)) if is_proved else ():
            counts = writes(box, counters, dict(zip(unknowns, sizes, strict=True)))
            assert counts is None or is_partition(counts, sizes), (box, sizes)
    assert min(verdicts[True], verdicts[False]) > 10


def test_every_sound_tiling_of_unknown_sizes_is_proved():
    rng = random.Random(0)
    extents = [of_atom(Unknown(order, None, 0)) for order in range(2)]
    for _ in range(100):
        box, counters = random_tiling(rng, extents, mistakes=0)
        assert partition_failure(box, extents, counters) is None, box


def test_a_tiling_too_large_to_enumerate_is_still_proved_or_refused():
    k = counter(10**9)
    assert partition_failure((Range(of_atom(k) * 4, 4),), [4 * 10**9], [k]) is None
    assert partition_failure((Range(of_atom(k) * 4, 5),), [4 * 10**9 + 1], [k]).kind is FailureKind.IRREGULAR


def test_only_rising_offsets_walk_upwards():
    k = counter(6)
    rows, columns = Range(floordiv(of_atom(k), 3) * 2, 2), mod(of_atom(k), 3) * 4
    assert walks_upwards((rows, Range(columns, 4)), 1, [k])
    assert not walks_upwards((rows, Range(8 - columns, 4)), 1, [k])
    assert not walks_upwards((Range(of_atom(k), 2, 6),), 0, [k])
