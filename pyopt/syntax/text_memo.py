"""Remembers what a piece of text was read as, so that the same text is not read twice."""

from __future__ import annotations

from collections import defaultdict
from typing import Any, Final

_LONGEST_SHARED: Final = 400
_MOST_SHARED: Final = 2048
"""Each input starts with a copy of what is shared, so that must stay small."""

_shared: Final[defaultdict[str, dict[str, Any]]] = defaultdict(dict)


class TextMemo:
    """For one input. A text that means the same in any input is handed on, as to the next part of a split file."""

    __slots__ = ("_shared", "known")

    def __init__(self, topic: str) -> None:
        self._shared = _shared[topic]
        self.known = self._shared.copy()

    def put(self, text: str, value: object) -> None:
        self.known[text] = value
        # Aliases, distinct attributes and resources belong to one input, and a dialect's names to one set of plugins.
        if len(text) > _LONGEST_SHARED or "#" in text or "!" in text or "distinct" in text or "dense_resource" in text:
            return
        if len(self._shared) >= _MOST_SHARED:
            self._shared.clear()
        self._shared[text] = value
