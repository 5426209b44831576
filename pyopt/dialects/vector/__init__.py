"""The vector dialect: computing with n-dimensional vectors, and moving them from and to memrefs and tensors."""
