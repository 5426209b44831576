"""Executes IR on NumPy, and compares what two modules compute. The only package that imports numpy.

errors, budget          why a run stops, and how much it may do
numbers, values, memory how scalars, tensors, vectors and buffers are held
in_place, jitter        which tensors are updated without a copy; deliberate rounding errors
machine, semantics/     blocks compiled to closures; what each op of each dialect does
execute                 one call on the caller's own arrays
comparison/             seeded inputs, ARGS lines, and the judgement of two runs
"""
