"""Measures pyopt and the code that it makes, beside its peers. docs/performance.md says how to run each part."""
