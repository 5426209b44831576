"""How --canonicalize simplifies memref ops."""

from pyopt.dialects.memref.folds import casts, memory, views
from pyopt.dialects.rewriting import Rules

RULES = Rules().include(casts.RULES, memory.RULES, views.RULES)
