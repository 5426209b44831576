"""How --canonicalize simplifies affine ops."""

from pyopt.dialects.affine.folds import accesses, control_flow, map_ops, mixed_radix
from pyopt.dialects.rewriting import Rules

RULES = Rules().include(map_ops.RULES, accesses.RULES, control_flow.RULES, mixed_radix.RULES)
