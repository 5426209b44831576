"""What tensors and memrefs have in common: sizes, slices and reshapes. It is no dialect, and defines no op."""
