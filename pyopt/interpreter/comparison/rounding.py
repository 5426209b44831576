"""How far each element of an outcome may move when a pass reorders a float reduction, or fuses a multiply-add.

The room is measured, not derived: the original is run with deliberate rounding errors, and watched.
"""

from __future__ import annotations

import numpy as np

from pyopt.interpreter.comparison.outcomes import Observed, Outcome, distance, magnitude
from pyopt.interpreter.numbers import Array
from pyopt.interpreter.values import data_of

_MARGIN = 4
"""An element may be off by this many times the most that it moved in the disturbed runs."""
_TOO_LOOSE = 0.25
"""Room of this share of the elements' size would let most real faults through."""
_STEADY = 0.01


class Slack:
    """The room for each element of `expected`, which grows with each disturbed run."""

    def __init__(self, expected: Outcome) -> None:
        self._expected = {label: seen for label, seen in expected.items() if isinstance(seen, Observed)}
        self.by_label: dict[str, Array] = {}

    def widen(self, disturbed: Outcome) -> None:
        for label, seen in self._expected.items():
            moved = disturbed.get(label)
            if isinstance(moved, Observed) and seen.value.shape == moved.value.shape:
                with np.errstate(all="ignore"):
                    gap = _MARGIN * distance(data_of(seen.value), data_of(moved.value))
                self.by_label[label] = np.maximum(self.by_label.get(label, 0), gap)

    def trusted(self) -> dict[str, Array]:
        """The room of the values for which it is small enough to mean something."""
        return {
            label: room
            for label, room in self.by_label.items()
            if not room.size or np.median(room) <= _TOO_LOOSE * self._sizes(label).mean()
        }

    def is_steady(self) -> bool:
        """Whether no element moved far. Where one did, so may others that happened to stay in these few runs."""
        return all(
            not room.size or (room <= _STEADY * np.maximum(sizes := self._sizes(label), np.median(sizes))).all()
            for label, room in self.by_label.items()
        )

    def _sizes(self, label: str) -> Array:
        return magnitude(data_of(self._expected[label].value))
