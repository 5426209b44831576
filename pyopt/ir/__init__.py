"""The intermediate representation: types, attributes, operations, their definitions, and the verifier.

Nothing here knows a particular dialect, or how text is parsed.
"""
