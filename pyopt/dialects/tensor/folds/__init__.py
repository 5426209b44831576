"""How --canonicalize simplifies tensor ops."""

from pyopt.dialects.rewriting import Rules
from pyopt.dialects.tensor.folds import casts, elements, padding, reshapes, sizes, slices

RULES = Rules().include(casts.RULES, sizes.RULES, slices.RULES, reshapes.RULES, elements.RULES, padding.RULES)
