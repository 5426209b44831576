"""The diff turns the old text into the new one, and shows a moved line as one removal and one addition."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from pyopt.pipeline.line_diff import unified_diff

LINES = st.lists(st.sampled_from("abcdefghijklmnop"), max_size=30)


def patched(old, diff):
    result, at = [], 0
    for line in diff[2:]:
        if header := re.match(r"@@ -(\d+),(\d+) ", line):
            start = int(header[1]) - (header[2] != "0")
            result, at = result + old[at:start], start
            continue
        if line[0] != "+":
            assert old[at] == line[1:]
            at += 1
        if line[0] != "-":
            result.append(line[1:])
    return result + old[at:]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(LINES, LINES, LINES, LINES)
def test_applying_the_diff_gives_the_new_text(head, old, new, tail):
    old, new = head + old + tail, head + new + tail
    assert patched(old, list(unified_diff(old, new, "old", "new"))) == new


def test_a_moved_line():
    old = [*"abcdefgh", "}", "}", *"ijklmn"]
    diff = list(unified_diff(old, ["n", *old[:-1]], "old", "new"))
    assert diff[2:] == ["@@ -1,3 +1,4 @@", "+n", " a", " b", " c", "@@ -13,4 +14,3 @@", " k", " l", " m", "-n"]
