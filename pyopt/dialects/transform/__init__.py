"""The transform dialect: scripts that say how to transform a program, which is called their payload.

This package reads, checks and prints scripts. `pyopt.transforms.transform_interpreter` runs them.
"""
