"""The ways in which memref.atomic_rmw and affine.parallel can combine two values."""

from typing import Final

ATOMIC_KINDS: Final = (
    *("addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu"),
    *("minimumf", "minnumf", "mins", "minu", "mulf", "muli", "ori", "xori"),
)
"""In the order of the numbers that stand for them in generic form."""
