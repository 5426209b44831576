"""How --canonicalize simplifies linalg ops."""

from pyopt.dialects.linalg.folds import movement, packing, shapes
from pyopt.dialects.rewriting import Rules

RULES = Rules().include(movement.RULES, shapes.RULES, packing.RULES)
