"""The complex dialect: arithmetic on complex numbers."""
