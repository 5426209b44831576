"""The arith dialect: constants, arithmetic, comparisons and casts, on scalars or element by element."""
