"""MLIR text in and out: the lexer, the parser, the format compiler and the printer.

It is handed a registry and knows no dialect of its own. It is the only importer of Lark.
"""
