"""`python run.py LIBRARY` calls the compiled layer of export.py, and compares its result with NumPy's."""

import sys

import numpy as np
from call import load

forward = load(sys.argv[1], "forward", results=[(2, np.float32)])

random = np.random.default_rng(0)
x, weight, bias = (random.standard_normal(shape, np.float32) for shape in [(64, 256), (512, 256), 512])
[y] = forward(x, weight, bias)

np.testing.assert_allclose(y, np.maximum(x @ weight.T + bias, 0), atol=1e-3)
print(f"a result of shape {y.shape}, as NumPy computes it")
