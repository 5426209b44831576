"""`--split-input-file`: the stretches of one input that are each a module."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from pyopt.ir.locations import Source


class Part(NamedTuple):
    """It is not cut out of the text, so its lines keep their numbers and nothing is copied."""

    source: Source
    start: int
    end: int

    @classmethod
    def whole(cls, source: Source) -> Part:
        return cls(source, 0, len(source.text))


def split(source: Source, marker: str | None) -> Iterator[Part]:
    """As in mlir-opt, a marker counts wherever it stands, and the next part starts right after it."""
    start = 0
    while marker and (end := source.text.find(marker, start)) >= 0:
        yield Part(source, start, end)
        start = end + len(marker)
    yield Part(source, start, len(source.text))
