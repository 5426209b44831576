"""The help for options that passes of several topics take."""

NOALIAS_ARGS = {"noalias-args": "Take it on trust that no two memref arguments of a function overlap."}
