"""Which passes exist, how a pipeline of them is written, and running one under observation."""
