"""The gpu dialect, without its sparse ops: kernels, their launches, and what threads do together."""
