"""Whether two modules compute the same.

calls, args_lines, plans    one call's inputs; those that the file fixes; those that are tried otherwise
outcomes                    what a call leaves behind, and how two such outcomes differ
reference                   the original module, against which the others are judged
"""
