"""Whether two modules compute the same.

calls, args_lines, plans    one call's inputs; those that the file fixes; those that are tried otherwise
program, outcomes           one call on a module; what it leaves behind, and how two such outcomes differ
trials                      the calls on which the original succeeds, and whether they prove anything
reference                   the original module, against which the others are judged
"""
