"""The linalg dialect: structured ops, which are perfect loop nests, and a few ops that transform a whole tensor.

A named op is a loop nest from `named_loops` with a formula from `formulas`. It has a real body like any other
structured op, so passes need not tell the two apart.
"""
