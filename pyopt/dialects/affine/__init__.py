"""The affine dialect: loops, branches and memory accesses whose bounds and subscripts are affine maps."""
