"""Whether two modules compute the same.

calls, fillings     the inputs of one call, and the elements in them
args_lines          the calls that the file fixes
hints, plans        what the code suggests trying, and the calls that are made of that
program, outcomes   one call on a module; what it leaves behind, and how two such outcomes differ
trials              the calls on which the original succeeds, and whether they prove anything
coverage            the parts of a function that no call reached
rounding            how far the results may move when a pass rounds differently
reference           the original module, against which the others are judged
"""
