"""The tensor dialect: making, slicing and reshaping immutable arrays.

No op here has effects, but each one that takes a subscript or a size is undefined for some values of it.
"""
