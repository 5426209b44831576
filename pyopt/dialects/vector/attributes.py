"""The enum attributes of the vector dialect."""

from __future__ import annotations

from typing import Final

from pyopt.ir.attributes import Enum

INTEGER_KINDS: Final = ("minui", "minsi", "maxui", "maxsi", "and", "or", "xor")
FLOAT_KINDS: Final = ("minnumf", "maxnumf", "minimumf", "maximumf")

KIND: Final = Enum("vector.kind", ("add", "mul", *INTEGER_KINDS, *FLOAT_KINDS))
"""How a reduction combines two elements."""
ITERATOR_TYPE: Final = Enum("vector.iterator_type", ("parallel", "reduction"))
PUNCTUATION: Final = Enum("vector.punctuation", ("no_punctuation", "newline", "comma", "open", "close"))
