"""How --canonicalize simplifies arith ops."""

from pyopt.dialects.arith.folds import casts, comparisons, floats, integers, reassociation
from pyopt.dialects.rewriting import Rules

RULES = Rules().include(integers.RULES, reassociation.RULES, floats.RULES, comparisons.RULES, casts.RULES)
