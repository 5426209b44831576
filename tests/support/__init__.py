"""What several test suites share: running real MLIR, and comparing two modules with it."""
