"""The ml_program dialect: the globals and functions of an exported model."""
