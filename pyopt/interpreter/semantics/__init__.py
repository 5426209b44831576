"""What each op does.

table                                   how to write an entry for an op
catalog                                 finds the entry for an op, including one that a plugin defines
arith, scf, vector, ...                 the entries of one dialect each
arithmetic, reduction, iteration_space  what several dialects compute in the same way
"""
