"""A unified diff in close to linear time.

difflib alone is quadratic where thousands of scattered lines change, as when a long body is hoisted. But nearly every
line of IR is unique, so those lines are matched first, as in patience diff, and difflib gets only the gaps.
"""

from __future__ import annotations

import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher


def unified_diff(old: Sequence[str], new: Sequence[str], old_title: str, new_title: str) -> Iterator[str]:
    yield f"--- {old_title}"
    yield f"+++ {new_title}"
    for hunk in _AnchoredMatcher(old, new).get_grouped_opcodes():
        yield f"@@ -{_span(hunk[0][1], hunk[-1][2])} +{_span(hunk[0][3], hunk[-1][4])} @@"
        for tag, old_start, old_end, new_start, new_end in hunk:
            yield from (f"{' ' if tag == 'equal' else '-'}{line}" for line in old[old_start:old_end])
            if tag != "equal":
                yield from (f"+{line}" for line in new[new_start:new_end])


def _span(start: int, end: int) -> str:
    return f"{start + 1 if end > start else start},{end - start}"


class _AnchoredMatcher(SequenceMatcher[str]):
    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        super().__init__()
        self.old, self.new = old, new

    def get_matching_blocks(self) -> list[Match]:
        blocks: list[Match] = []
        for old_at, new_at in self._matching_lines():
            if blocks and (last := blocks[-1]).a + last.size == old_at and last.b + last.size == new_at:
                blocks[-1] = Match(last.a, last.b, last.size + 1)
            else:
                blocks.append(Match(old_at, new_at, 1))
        return [*blocks, Match(len(self.old), len(self.new), 0)]

    def _matching_lines(self) -> Iterator[tuple[int, int]]:
        old_start = new_start = 0
        for old_end, new_end in [*_anchors(self.old, self.new), (len(self.old), len(self.new))]:
            if old_start < old_end and new_start < new_end:
                gap = SequenceMatcher(None, self.old[old_start:old_end], self.new[new_start:new_end])
                for old_at, new_at, size in gap.get_matching_blocks():
                    yield from ((old_start + old_at + step, new_start + new_at + step) for step in range(size))
            if old_end < len(self.old):
                yield old_end, new_end
            old_start, new_start = old_end + 1, new_end + 1


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The places of a longest run of lines that stand once in each text, and in the same order."""
    in_old, in_new = Counter(old), Counter(new)
    new_places = {line: at for at, line in enumerate(new)}
    pairs = [(at, new_places[line]) for at, line in enumerate(old) if in_old[line] == in_new[line] == 1]
    run_ends: list[tuple[int, int]] = []  # For each length, the end of the run of that length that ends earliest.
    previous: dict[tuple[int, int], tuple[int, int]] = {}
    for pair in pairs:
        length = bisect.bisect(run_ends, pair[1], key=lambda end: end[1])
        run_ends[length : length + 1] = [pair]
        if length:
            previous[pair] = run_ends[length - 1]
    run = run_ends[-1:]
    while run and run[-1] in previous:
        run.append(previous[run[-1]])
    return run[::-1]
