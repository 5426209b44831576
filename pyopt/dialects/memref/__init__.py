"""The memref dialect: allocating memory, reading and writing it, and taking views of it."""
