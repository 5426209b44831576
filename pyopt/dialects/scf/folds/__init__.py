"""How --canonicalize simplifies scf ops."""

from pyopt.dialects.rewriting import Rules
from pyopt.dialects.scf.folds import branches, for_loops, parallel_loops, while_loops

RULES = Rules().include(for_loops.RULES, parallel_loops.RULES, while_loops.RULES, branches.RULES)
