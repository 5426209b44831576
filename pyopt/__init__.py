"""pyopt: an MLIR optimizer in Python."""
