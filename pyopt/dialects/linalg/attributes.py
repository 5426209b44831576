"""The dialect's enum attributes, and the names of the attributes that several of its modules handle."""

from __future__ import annotations

from typing import Final

from pyopt.ir.attributes import Enum

UNARY: Final = (
    *("exp", "log", "abs", "ceil", "floor", "negf", "reciprocal"),
    *("round", "sqrt", "rsqrt", "square", "tanh", "erf"),
)
BINARY: Final = (
    *("add", "sub", "mul", "div", "div_unsigned"),
    *("max_signed", "min_signed", "max_unsigned", "min_unsigned", "powf"),
)
TERNARY: Final = ("select",)

ITERATOR_TYPE: Final = Enum("linalg.iterator_type", ["parallel", "reduction"])
CAST: Final = Enum("linalg.type_fn", ["cast_signed", "cast_unsigned"])
ELEMENTWISE_KIND: Final = Enum("linalg.elementwise_kind", [*UNARY, *BINARY, *TERNARY])

ENUMS: Final = (
    ITERATOR_TYPE,
    CAST,
    ELEMENTWISE_KIND,
    Enum("linalg.unary_fn", UNARY),
    Enum("linalg.binary_fn", BINARY),
    Enum("linalg.ternary_fn", TERNARY),
)

WINOGRAD_VARIANTS: Final = {"F_2_3": (2, 3), "F_4_3": (4, 3), "F_2_5": (2, 5)}
"""The size of an output tile and of the filter, in the order in which the property `fmr` numbers them."""

MEMOIZED_MAPS: Final = "linalg.memoized_indexing_maps"
"""Where mlir-opt caches the maps of a named op. It shows in generic form only."""
