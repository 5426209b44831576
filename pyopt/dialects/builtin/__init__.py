"""The builtin dialect's two ops. Its types and attributes are part of `pyopt.ir`."""
