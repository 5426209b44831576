"""How --canonicalize simplifies vector ops. The driver offers no rule an op that stands in a vector.mask."""

from pyopt.dialects.rewriting import Rules
from pyopt.dialects.vector.folds import elements, masks, rearranging, transfers

RULES = Rules().include(rearranging.RULES, elements.RULES, masks.RULES, transfers.RULES)
