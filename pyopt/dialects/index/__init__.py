"""The index dialect: arithmetic on scalars of type index."""
