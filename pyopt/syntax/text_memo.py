"""Remembers what a piece of text was read as, so that the same text is not read twice."""

from __future__ import annotations

from collections import defaultdict
from typing import Any, Final

_LONGEST_SHARED: Final = 400
_MOST_SHARED: Final = 1 << 15

_shared: Final[defaultdict[str, dict[str, Any]]] = defaultdict(dict)


class TextMemo:
    """A text that means the same in any input is remembered for all inputs, such as the parts of a split file."""

    __slots__ = ("own", "shared")

    def __init__(self, topic: str) -> None:
        self.own: dict[str, Any] = {}
        self.shared = _shared[topic]

    def get(self, text: str) -> Any:
        return self.shared.get(text) or self.own.get(text)

    def put(self, text: str, value: object) -> None:
        # Aliases, distinct attributes and resources belong to one input, and a dialect's names to one set of plugins.
        if len(text) > _LONGEST_SHARED or "#" in text or "!" in text or "distinct" in text or "dense_resource" in text:
            self.own[text] = value
            return
        if len(self.shared) >= _MOST_SHARED:
            self.shared.clear()
        self.shared[text] = value
