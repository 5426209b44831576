"""Yes-or-no facts about a kind of op."""

from typing import Final


class Trait:
    """Bits to combine with `|`. They are plain integers because every walk tests them, and enum.Flag is slow."""

    PURE: Final = 1 << 0
    """The op itself has no effects, and cannot trap unless its definition gives `may_trap`. Nested ops speak for
    themselves."""
    TERMINATOR: Final = 1 << 1
    CONSTANT: Final = 1 << 2
    """Its result is its property `value`."""
    COMMUTATIVE: Final = 1 << 3
    ELEMENTWISE: Final = 1 << 4
    """On vectors or tensors it acts element by element, and all of them have one shape."""
    ISOLATED: Final = 1 << 5
    """Its regions use no value from outside."""
    NO_TERMINATOR: Final = 1 << 6
    GRAPH_REGIONS: Final = 1 << 7
    """In its regions a use may come before the definition."""
    SYMBOL: Final = 1 << 8
    SYMBOL_TABLE: Final = 1 << 9
    AFFINE_SCOPE: Final = 1 << 10
    """Values defined directly in its regions are valid affine symbols."""
    ALLOCATION_SCOPE: Final = 1 << 11
    """Stack allocations made in it end with it."""
    OPAQUE: Final = 1 << 12
    """It has no definition here, so nothing is known about it."""
